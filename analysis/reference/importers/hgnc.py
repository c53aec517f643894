"""HGNC's complete set: gene ids, symbols and names."""

import csv

import numpy as np
import pandas as pd

from analysis.reference.build import Job
from analysis.reference.genes import GeneNames, Genes
from analysis.reference.importers.reading import read_frame
from analysis.reference.storage import save

COLUMNS = ["hgnc_id", "symbol", "name", "prev_symbol", "entrez_id", "ensembl_gene_id"]
MIN_GENE_SLOTS = 1 << 16
"""Above every id so far, so that parts built with a newer HGNC still fit."""


def build(job: Job) -> int:
    table = read_frame(job.source.file("table"), COLUMNS, quoting=csv.QUOTE_MINIMAL)
    table.index = pd.Index(table.hgnc_id.str.removeprefix("HGNC:").astype(int))
    dense = table.reindex(range(max(table.index.max() + 1, MIN_GENE_SLOTS)), fill_value="")
    entrez = pd.to_numeric(dense.entrez_id, errors="coerce").fillna(0).to_numpy(np.int64)
    save(job.out, Genes(dense.symbol.to_numpy(object), dense["name"].to_numpy(object), entrez))

    former = table.prev_symbol.str.split("|").explode().drop_duplicates(keep=False)
    names = pd.concat([table.symbol, former, table.ensembl_gene_id]).drop_duplicates()
    names = names[names != ""]
    save(job.out, GeneNames(names.to_numpy(object), names.index.to_numpy(np.int32)))
    return len(table)

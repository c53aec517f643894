"""From a source's own names for genes to HGNC numbers, and per-gene notes keyed by those."""

import numpy as np
import pandas as pd

from analysis.columns import objects
from analysis.reference.build import Job
from analysis.reference.genes import NO_GENE, GeneNames, GeneNotes, Genes
from analysis.reference.storage import load, save


def genes_named(job: Job, names: pd.Series) -> pd.Series:
    """The gene for each symbol, Ensembl id or HGNC id; `NO_GENE` if unknown."""
    by_id = pd.to_numeric(names.str.extract(r"^HGNC:(\d+)$")[0])
    gene = by_id.fillna(names.map(load(GeneNames, job.built["hgnc"]).lookup)).fillna(NO_GENE).astype(np.int64)
    return gene.where(gene < len(load(Genes, job.built["hgnc"])), NO_GENE)


def genes_with_entrez(job: Job, ids: pd.Series) -> pd.Series:
    known = {str(entrez): gene for gene, entrez in enumerate(load(Genes, job.built["hgnc"]).entrez.tolist()) if entrez}
    return ids.map(known).fillna(NO_GENE).astype(np.int64)


def save_gene_notes(job: Job, notes: pd.Series) -> int:
    """From a series of JSON values, indexed by gene."""
    notes = notes[notes.index != NO_GENE]
    save(job.out, GeneNotes(notes.index.to_numpy(np.int64), objects(notes)))
    return len(notes)

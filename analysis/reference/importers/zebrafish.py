"""Zebrafish models from ZFIN's phenotypes of fish with one altered gene."""

import csv
import re
from functools import reduce

import pandas as pd

from analysis.reference.build import Job
from analysis.reference.importers.gene_ids import genes_named
from analysis.reference.importers.organism import write_organism
from analysis.reference.importers.reading import naming, read_frame

_GENE, _TAG, _FISH_NAME = 2, 11, 19
_PHENOTYPE = (3, 5, 7, 9, 12, 14, 16)
"""The structures and the quality whose ids, joined, name a ZP term in id_map_zfin."""
_ORTHOLOG_HGNC = 7


def build(job: Job) -> int:
    term_of = read_frame(job.source.file("ids"), ["iri", "id"]).drop_duplicates("id").set_index("id").iri
    path = job.source.file("orthologs")
    with naming(path):
        table = read_frame(path, skip=(b"Date", b"ZFIN ID"))
        orthologs = pd.DataFrame({"zfin": table[0], "gene": genes_named(job, "HGNC:" + table[_ORTHOLOG_HGNC])})
    path = job.source.file("annotations")
    with naming(path):
        table = read_frame(path, skip=(b"Date", b"ID\t"))
        table = table[table[_TAG] == "abnormal"]
        key = reduce(lambda a, b: a + "-" + b, (table[column].replace("", "0") for column in _PHENOTYPE))
        model = table[_FISH_NAME].str.replace("<sup>", "<").str.replace("</sup>", ">")
        rows = pd.DataFrame({"zfin": table[_GENE], "model": model, "term": key.map(term_of)}).dropna()
    labels: dict[str, str] = {}
    for path in job.source.files.get("labels", []):
        named = read_frame(path, sep=",", quoting=csv.QUOTE_MINIMAL)
        labels |= {re.sub(r".*/ZP_", "ZP:", iri): label for iri, label in zip(named[0], named[1], strict=True)}
    return write_organism(job, "ZP:", rows.merge(orthologs.drop_duplicates())[["gene", "model", "term"]], labels)

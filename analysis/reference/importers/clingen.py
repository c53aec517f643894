"""ClinGen's gene-disease validity curations."""

import csv

from analysis.reference.build import Job
from analysis.reference.importers.gene_ids import genes_named, save_gene_notes
from analysis.reference.importers.reading import read_frame

_COLUMNS = {"DISEASE LABEL": "disease", "MOI": "inheritance", "CLASSIFICATION": "validity"}


def build(job: Job) -> int:
    banner = (b'"CLINGEN', b'"FILE CREATED', b'"WEBPAGE', b'"+++')
    table = read_frame(
        job.source.file("validity"), ["GENE ID (HGNC)", *_COLUMNS], skip=banner, sep=",", quoting=csv.QUOTE_MINIMAL
    )
    curations = table[list(_COLUMNS)].rename(columns=_COLUMNS).groupby(genes_named(job, table["GENE ID (HGNC)"]))
    return save_gene_notes(job, curations.apply(lambda rows: rows.to_dict("records")))

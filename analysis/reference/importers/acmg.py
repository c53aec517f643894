"""The ACMG's list of genes for secondary findings, as a tab-separated table with a column named Gene."""

import csv

from analysis.reference.build import Job
from analysis.reference.importers.gene_ids import genes_named, save_gene_notes
from analysis.reference.importers.reading import read_frame


def build(job: Job) -> int:
    table = read_frame(job.source.file("table"), ["Gene"], optional=["Variants to Report"], quoting=csv.QUOTE_MINIMAL)
    rules = table["Variants to Report"].str.split().str.join(" ").groupby(genes_named(job, table.Gene.str.strip()))
    return save_gene_notes(job, rules.agg(lambda each: "; ".join(sorted(set(each))) or "All P and LP"))

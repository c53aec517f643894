"""Mouse models from MGI and IMPC. Only genotypes that alter a single gene say something about that gene."""

import csv
from pathlib import Path

import pandas as pd

from analysis.reference.build import Job
from analysis.reference.importers.gene_ids import genes_with_entrez
from analysis.reference.importers.organism import write_organism
from analysis.reference.importers.reading import first_line, naming, read_frame

_IMPC_COLUMNS = ["marker_accession_id", "zygosity", "allele_symbol", "mp_term_id"]
_IMPC_PLACES = [0, 5, 7, 21]


def build(job: Job) -> int:
    found = [_mgi(path) for path in job.source.files["annotations"]] + [
        _impc(p) for p in job.source.files.get("impc", [])
    ]
    annotations = pd.concat(found).merge(_orthologs(job), on="marker")
    return write_organism(job, "MP:", annotations[["gene", "model", "term"]], {})


def _mgi(path: Path) -> pd.DataFrame:
    """MGI_GenePheno.rpt, or MGI_PhenoGenoMP.rpt, which lacks its third column."""
    table = read_frame(path, skip=(b"#",))
    with naming(path):
        at = 4 if table[4].str.startswith("MP:").any() else 3
        return pd.DataFrame({"marker": table[at + 2], "model": table[0] + " on " + table[at - 1], "term": table[at]})


def _impc(path: Path) -> pd.DataFrame:
    named = _IMPC_COLUMNS[0] in first_line(path)
    table = read_frame(path, _IMPC_COLUMNS if named else (), sep=",", quoting=csv.QUOTE_MINIMAL)
    with naming(path):
        marker, zygosity, allele, term = (table[column] for column in (_IMPC_COLUMNS if named else _IMPC_PLACES))
    return pd.DataFrame({"marker": marker, "model": allele + " " + zygosity + " (IMPC)", "term": term})[term != ""]


def _orthologs(job: Job) -> pd.DataFrame:
    """HMD_HumanPhenotype.rpt. The column of the mouse gene's id has moved over the years."""
    path = job.source.file("orthologs")
    table = read_frame(path)
    with naming(path):
        marker = [table[c].str.strip() for c in table.columns if table[c].str.contains("MGI:").any()][0]  # noqa: RUF015
        return pd.DataFrame({"marker": marker, "gene": genes_with_entrez(job, table[1])}).drop_duplicates()

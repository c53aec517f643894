"""The MANE summary: each gene's preferred transcripts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.columns import Array
from analysis.reference.build import Job
from analysis.reference.importers.reading import read_frame
from analysis.reference.storage import save

COLUMNS = ["HGNC_ID", "RefSeq_nuc", "Ensembl_nuc", "MANE_status"]
_STATUS = {"MANE Select": 1, "MANE Plus Clinical": 2}


@dataclass(frozen=True)
class Mane:
    accession: Array
    """Without its version, so that it also serves GRCh37."""
    gene: Array
    status: Array


def build(job: Job) -> int:
    table = read_frame(job.source.file("summary"), COLUMNS)
    both = pd.concat([table.assign(accession=table[column]) for column in ("RefSeq_nuc", "Ensembl_nuc")])
    gene = pd.to_numeric(both.HGNC_ID.str.removeprefix("HGNC:"), errors="coerce").fillna(0)
    accession, status = both.accession.str.split(".").str[0], both.MANE_status.map(_STATUS).fillna(0)
    save(job.out, Mane(accession.to_numpy(object), gene.to_numpy(np.int32), status.to_numpy(np.uint8)))
    return len(table)

"""REVEL's comma-separated table, in the zip that it is published in or unpacked."""

from collections.abc import Iterator
from typing import Literal
from zipfile import is_zipfile

import numpy as np
import pandas as pd

from analysis.columns import Array
from analysis.reference.build import Job
from analysis.reference.importers.predictor import write_scores
from analysis.reference.importers.reading import contig_codes, naming
from analysis.variants.alleles import keys_of
from analysis.variants.genome import Assembly, locus_of
from analysis.variants.measures import Measure


def build(job: Job) -> int:
    path, position = job.source.file("scores"), "hg19_pos" if job.source.assembly == Assembly.GRCH37 else "grch38_pos"
    columns = {"chr": str, position: float, "ref": str, "alt": str, "REVEL": float}

    def batches() -> Iterator[tuple[Array, Array]]:
        compression: Literal["zip", "infer"] = "zip" if is_zipfile(path) else "infer"
        for chunk in pd.read_csv(
            path, usecols=list(columns), dtype=columns, na_values=".", compression=compression, chunksize=500_000
        ):
            rows = chunk[chunk[position].notna() & (contig_codes(chunk.chr) > 0)]
            locus = locus_of(contig_codes(rows.chr), rows[position].to_numpy(np.int64))
            yield keys_of(locus, rows.ref, rows.alt), rows.REVEL.to_numpy()

    with naming(path):
        return write_scores(job, Measure.REVEL, batches())

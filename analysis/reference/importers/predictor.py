"""What the importers of single predictors share."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from analysis.columns import Array
from analysis.reference.allele_table import make_rows, write_allele_table
from analysis.reference.build import Job
from analysis.reference.importers.reading import refuse_other_assembly
from analysis.reference.scores import encode, score_columns
from analysis.variants.alleles import HASH_BITS, Alleles, read_loci, split_alleles
from analysis.variants.genome import locus_of
from analysis.variants.lines import Lines
from analysis.variants.measures import Measure


def leading_alleles(lines: Lines) -> Alleles:
    """Of a table whose first columns are chromosome, position, REF and ALT."""
    return split_alleles(locus_of(*read_loci(lines)), lines.column(2), lines.column(3)).sequences()


def write_scores(job: Job, measure: Measure, batches: Iterable[tuple[Array, Array]]) -> int:
    """Each batch is (allele keys, scores). An allele that has several keeps its highest."""
    dtype: np.dtype[Any] = np.dtype([("key", "<i8"), *score_columns([measure])])

    def rows(key: Array, score: Array) -> Array:
        refuse_other_assembly(key >> HASH_BITS, job.source.assembly)
        return make_rows(dtype, key=key, **{measure.name: encode(measure, score)})[~np.isnan(score)]

    return write_allele_table(
        job.out, dtype, (rows(*batch) for batch in batches), lambda r: -r[measure.name].astype(int)
    )

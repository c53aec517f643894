"""Limits that a user puts on where to look: a gene panel and intervals."""

import numpy as np

from analysis.columns import Array
from analysis.errors import InputError, listed
from analysis.inputs.settings import parse_interval
from analysis.reference.intervals import Intervals
from analysis.reference.release import Release
from analysis.variants.genome import locus_of

_COLUMN_TITLES = {"GENE", "GENES", "SYMBOL", "GENE_SYMBOL", "HGNC_SYMBOL", "HGNC_ID"}


def panel_of(release: Release, names: tuple[str, ...]) -> Array:
    """Whether each gene is in the panel; all are, if there is none. A name that is no gene's is refused."""
    included = np.full(len(release.genes), not names)
    if not names:
        return included
    known = {name.upper(): gene for name, gene in reversed(release.gene_names.lookup.items())}
    known |= {f"HGNC:{gene}": gene for gene in set(known.values())}
    genes = {name: known.get(name.upper()) for name in names if name.upper() not in _COLUMN_TITLES}
    if unknown := [name for name, gene in genes.items() if gene is None] or ([] if genes else list(names)):
        raise InputError(
            f"The gene panel has names that HGNC doesn't know, or gives to several genes: {listed(unknown)}."
        )
    included[[gene for gene in genes.values() if gene]] = True
    return included


def within_intervals(intervals: tuple[str, ...], start0: Array, end: Array) -> Array:
    if not intervals:
        return np.ones(len(start0), bool)
    contig, first, last = np.array([parse_interval(text) for text in intervals]).T
    return Intervals.of(locus_of(contig, first - 1), locus_of(contig, last)).overlaps(start0, end)

"""Each variant's population frequency. "Not seen" is zero; "no source covers this" is unknown."""

from dataclasses import dataclass

import numpy as np

from analysis.columns import Array, Columns
from analysis.reference.frequencies import UNKNOWN_COUNT
from analysis.reference.release import AssemblyData
from analysis.variants.genome import CONTIG_NAMES, MT, contig_of
from analysis.variants.measures import Measure
from analysis.variants.scan import Scan, Variants

MIN_KNOWN_SHARE = 0.5
"""gnomAD knows well over 90% of anyone's variants wherever it has data."""
_ENOUGH_OVERALL, _ENOUGH_ON_CONTIG = 50, 200


@dataclass(frozen=True)
class Population(Columns):
    frequency: Array
    """A fraction; NaN if unknown."""
    from_vcf: Array
    group: Array
    """Index into `POPULATIONS`."""
    homozygotes: Array
    """-1 if unknown."""


def population_of(variants: Variants, near_exon: Array, scan: Scan, reference: AssemblyData) -> Population:
    in_release, rows = reference.frequencies.lookup(variants.key)
    own = variants.embedded.values[:, Measure.FREQUENCY]
    known = in_release | ~np.isnan(own)
    contig = contig_of(variants.locus)

    has_contig = reference.frequencies.has_contig
    release_covers = has_contig[contig]
    if Measure.FREQUENCY in scan.embedded_measures:
        has_contig = has_contig | (np.arange(len(CONTIG_NAMES)) != MT) | known[contig == MT].any()
    covered = (has_contig[:, None] & _knows_enough(contig, near_exon, known, scan.tally.common))[
        contig, near_exon.astype(int)
    ]

    frequency = np.select([in_release, known, covered], [rows["frequency"], own, 0], np.nan).astype(np.float32)
    from_vcf = ~in_release & (known | (covered & ~release_covers))
    homozygotes = np.where(
        in_release & (rows["homozygotes"] != UNKNOWN_COUNT), rows["homozygotes"].astype(np.int32), -1
    )
    return Population(frequency, from_vcf, rows["population"], homozygotes)


def _knows_enough(contig: Array, near_exon: Array, known: Array, common: Array) -> Array:
    """By contig and by nearness to exons, so an exome source or a missing chromosome earns no credit for rarity."""
    cell = 2 * contig + near_exon
    total, seen = (common + np.bincount(cells, minlength=common.size).reshape(-1, 2) for cells in (cell, cell[known]))
    verdict = np.ones(common.shape, bool)
    levels = [(None, _ENOUGH_OVERALL), (0, _ENOUGH_OVERALL), ((), _ENOUGH_ON_CONTIG)]
    for axis, enough in levels:  # the finest level with enough variants decides
        here, known_here = total.sum(axis=axis), seen.sum(axis=axis)
        verdict = np.where(here >= enough, known_here >= MIN_KNOWN_SHARE * here, verdict)
    return verdict

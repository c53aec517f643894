"""Step 3: everything about a sample's variants that doesn't depend on the phenotype."""

from dataclasses import dataclass

import numpy as np

from analysis.columns import Array
from analysis.reference import clinvar as clinvar_table
from analysis.reference.release import AssemblyData
from analysis.reference.scores import decode, measures_in
from analysis.variants.consequence import Hits, consequences
from analysis.variants.effects import is_coding
from analysis.variants.embedded import Measure
from analysis.variants.fates import Fate
from analysis.variants.overlap import Changes, changes_of
from analysis.variants.population import Population, population_of
from analysis.variants.scan import Scan, Variants, without_duplicates


@dataclass(frozen=True)
class Annotated:
    """Every array but `hits` has a row for each variant."""

    variants: Variants
    change: Changes
    near_exon: Array
    population: Population
    clinvar: Array
    scores: Array
    """A column for each `Measure`."""
    score_from_vcf: Array
    in_enhancer: Array
    fate: Array
    """RANKED for a variant that no step has removed yet."""
    hits: Hits

    @property
    def known_pathogenic(self) -> Array:
        return clinvar_table.is_known_pathogenic(self.clinvar)


def annotate(scan: Scan, reference: AssemblyData, max_frequency: float) -> Annotated:
    variants = without_duplicates(scan.variants)
    change = changes_of(variants.locus, variants.ref, variants.alt)
    near_exon = reference.near_exons.overlaps(variants.locus - 1, change.end)
    clinvar = (
        reference.clinvar.lookup(variants.key)[1] if reference.clinvar else np.zeros(len(variants), clinvar_table.ROW)
    )
    population = population_of(variants, near_exon, scan, reference)

    # A known pathogenic variant stays whatever its frequency or its caller's verdict.
    removed = [population.frequency > np.float32(max_frequency), variants.caller_filter != ""]
    fate = np.select(removed, [Fate.COMMON, Fate.FAILED_CALLER_FILTER], Fate.RANKED).astype(np.uint8)
    fate[clinvar_table.is_known_pathogenic(clinvar)] = Fate.RANKED
    alive = np.flatnonzero(fate == Fate.RANKED)
    hits = consequences(variants, alive, clinvar, reference)

    scores = np.full(variants.embedded.values.shape, np.nan, np.float32)
    if reference.remm:
        scores[alive, Measure.REMM] = reference.remm.highest(*remm_span(change[alive]))
    if reference.dbnsfp:
        coding = np.unique(hits.variant[is_coding(hits.effect)])
        found, rows = reference.dbnsfp.lookup(variants.key[coding])
        for measure in measures_in(rows.dtype):
            scores[coding, measure] = decode(measure, rows, found)
    from_vcf = np.isnan(scores) & ~np.isnan(variants.embedded.values)
    scores[from_vcf] = variants.embedded.values[from_vcf]

    in_enhancer = np.zeros(len(variants), bool)
    for elements in reference.enhancers:
        in_enhancer |= elements.overlaps(change.start0, change.end)
    return Annotated(variants, change, near_exon, population, clinvar, scores, from_vcf, in_enhancer, fate, hits)


def remm_span(change: Changes) -> tuple[Array, Array]:
    """First and last locus to score: the bases replaced or deleted, or the two that flank an insertion."""
    insertion = change.start0 == change.end
    return change.start0 + 1 - insertion, change.end + insertion

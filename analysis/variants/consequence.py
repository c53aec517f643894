"""One consequence for each variant and each gene that it lies in or near."""

from dataclasses import replace

import numpy as np

from analysis.columns import Array, best_of_groups, expand
from analysis.reference.release import AssemblyData
from analysis.variants.changes import Changes
from analysis.variants.effects import Effect, is_coding
from analysis.variants.genome import MT, contig_of
from analysis.variants.hits import Hits, hits_on
from analysis.variants.overlap import UPSTREAM_BASES
from analysis.variants.reported import fill_reported_effects
from analysis.variants.scan import Variants
from analysis.variants.sequence_effects import fill_protein_effects

NEAR_GENE_BASES = 20_000
_VARIANTS_AT_ONCE = 100_000

# Effects in one tier count as equally severe, and the gene's main transcript wins among them.
_TIER_STARTS = [Effect.INFRAME_INSERTION, Effect.SPLICE_REGION_VARIANT, Effect.CODING_SEQUENCE_VARIANT,
                Effect.STOP_RETAINED_VARIANT, Effect.FIVE_PRIME_UTR_VARIANT, Effect.INTRON_VARIANT,
                Effect.REGULATORY_REGION_VARIANT, Effect.INTERGENIC_VARIANT]  # fmt: skip
_TIER = np.searchsorted(_TIER_STARTS, np.arange(len(Effect)), "right")


def consequences(variants: Variants, change: Changes, rows: Array, clinvar: Array, reference: AssemblyData) -> Hits:
    """For the given rows of variants in genome order. Sorted by variant, then gene."""
    chunks = np.array_split(rows, len(rows) // _VARIANTS_AT_ONCE + 1)
    return Hits.concat([_chunk(variants, change[chunk], chunk, clinvar, reference) for chunk in chunks])


def effects_on(
    transcript: Array, variant: Array, change: Changes, variants: Variants, clinvar: Array, reference: AssemblyData
) -> Hits:
    """A hit for each transcript, with the variant and the change that go with it."""
    transcripts = reference.transcripts
    placed = change.slid(transcripts.forward[transcript])
    pairs = hits_on(transcripts, variant, transcript, placed)
    fill_protein_effects(pairs, placed, reference)
    fill_reported_effects(pairs, variants, clinvar, reference)
    pairs.effect[pairs.splice_region & (pairs.effect > Effect.SPLICE_REGION_VARIANT)] = Effect.SPLICE_REGION_VARIANT
    return pairs


def _chunk(variants: Variants, change: Changes, rows: Array, clinvar: Array, reference: AssemblyData) -> Hits:
    transcripts = reference.transcripts
    # Mitochondrial genes lie end to end, so every variant there would be near all of them.
    reach = np.where(contig_of(transcripts.start0) == MT, 0, NEAR_GENE_BASES)
    first = np.searchsorted(np.maximum.accumulate(change.end + change.slack), transcripts.start0 - reach, "right")
    transcript, which = expand(first, np.searchsorted(variants.locus[rows] - 1, transcripts.end + reach))
    pairs = effects_on(transcript, rows[which], change[which], variants, clinvar, reference)

    coding, in_coding_gene = np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    coding[which[is_coding(pairs.effect)]] = True
    in_coding_gene[which[(pairs.distance == 0) & transcripts.coding[transcript]]] = True
    limit = np.select([coding, in_coding_gene], [0, UPSTREAM_BASES], NEAR_GENE_BASES)
    within = np.flatnonzero(pairs.distance <= np.minimum(limit[which], reach[transcript]))

    group = pairs.variant[within] * len(reference.release.genes) + pairs.gene[within]
    preference = transcripts.preference[transcript[within]]
    worst = within[best_of_groups(group, (_TIER[pairs.effect[within]] << 8) + preference)]
    main = within[best_of_groups(group, preference)]
    return replace(
        pairs[worst], main_transcript=transcript[main], main_effect=pairs.effect[main], main_protein=pairs.protein[main]
    )

"""What a variant does to one transcript, as far as its position alone can tell."""

import numpy as np

from analysis.columns import Array
from analysis.reference.genes import Transcripts
from analysis.variants.changes import Changes
from analysis.variants.effects import Effect
from analysis.variants.genome import position_of

UPSTREAM_BASES = 5000
SPLICE_SITE_BASES, SPLICE_REGION_INTRONIC, SPLICE_REGION_EXONIC = 2, 8, 3


def classify(transcripts: Transcripts, transcript: Array, change: Changes) -> tuple[Array, Array, Array]:
    """(effect, in a splice region, distance from the transcript) for each pair of a transcript and a change."""
    is_left, is_right = change.end <= transcripts.start0[transcript], change.start0 >= transcripts.end[transcript]
    gap = np.maximum(transcripts.start0[transcript] - change.end, change.start0 - transcripts.end[transcript])
    distance = np.where(is_left | is_right, gap + 1, 0)
    flank = np.where(
        is_left == transcripts.forward[transcript], Effect.UPSTREAM_GENE_VARIANT, Effect.DOWNSTREAM_GENE_VARIANT
    )
    effect = np.where(distance > UPSTREAM_BASES, Effect.INTERGENIC_VARIANT, flank).astype(np.uint8)
    splice_region = np.zeros(len(effect), bool)

    inside = np.flatnonzero(distance == 0)
    effect[inside] = Effect.INTRON_VARIANT
    exon = transcripts.exon_at(transcript[inside], change.end[inside] + SPLICE_REGION_INTRONIC)
    near = inside[transcripts.exon_bounds(exon)[1] + SPLICE_REGION_INTRONIC > position_of(change.start0[inside])]
    site, splice_region[near] = _splicing(transcripts, transcript[near], change[near])
    effect[near] = np.minimum(_within_exons(transcripts, transcript[near], change[near]), site)
    ablated = (change.start0 <= transcripts.start0[transcript]) & (change.end >= transcripts.end[transcript])
    effect[ablated & (change.growth < 0)] = Effect.TRANSCRIPT_ABLATION
    return effect, splice_region, distance


def _splicing(transcripts: Transcripts, transcript: Array, change: Changes) -> tuple[Array, Array]:
    """(splice-site effect or else intron, in a splice region), from the edges of the exons around each change."""
    start0, end = position_of(change.start0), position_of(change.end)
    first, last = transcripts.first_exon[transcript], transcripts.first_exon[transcript + 1] - 1
    here = transcripts.exon_at(transcript, change.start0)
    at_left_site, at_right_site, region = (np.zeros(len(transcript), bool) for _ in range(3))

    def touches(low: Array, high: Array) -> Array:
        return (low < end) & (high > start0)

    for before in (here - 1, here, here + 1):  # the exon on each intron's left
        exists = (before >= first) & (before < last)
        intron_start = transcripts.exon_bounds(np.clip(before, first, last))[1]
        intron_end = transcripts.exon_bounds(np.clip(before + 1, first, last))[0]
        # RefSeq marks a small difference from the genome as an "intron" of a base or two. It isn't spliced.
        exists &= intron_end - intron_start > 2 * SPLICE_SITE_BASES
        at_left_site |= exists & touches(intron_start, intron_start + SPLICE_SITE_BASES)
        at_right_site |= exists & touches(intron_end - SPLICE_SITE_BASES, intron_end)
        region |= exists & touches(intron_start - SPLICE_REGION_EXONIC, intron_start + SPLICE_REGION_INTRONIC)
        region |= exists & touches(intron_end - SPLICE_REGION_INTRONIC, intron_end + SPLICE_REGION_EXONIC)
    forward = transcripts.forward[transcript]
    acceptor, donor = np.where(forward, at_right_site, at_left_site), np.where(forward, at_left_site, at_right_site)
    effects = [Effect.SPLICE_ACCEPTOR_VARIANT, Effect.SPLICE_DONOR_VARIANT]
    return np.select([acceptor, donor], effects, Effect.INTRON_VARIANT), region


def _within_exons(transcripts: Transcripts, transcript: Array, change: Changes) -> Array:
    low, high = transcripts.offset_at(transcript, change.start0), transcripts.offset_at(transcript, change.end)
    # An insertion counts as exonic if either neighbouring base is.
    beside = transcripts.offset_at(transcript, change.end + 1) > transcripts.offset_at(transcript, change.start0 - 1)
    exonic = np.where(change.start0 == change.end, beside, high > low)

    # From here on, offsets run along the transcript's strand.
    forward, length = transcripts.forward[transcript], transcripts.length[transcript]
    left, right = transcripts.cds_start_offset[transcript], transcripts.cds_end_offset[transcript]
    low, high = np.where(forward, low, length - high), np.where(forward, high, length - low)
    cds_start, cds_end = np.where(forward, left, length - right), np.where(forward, right, length - left)
    rules = [
        (~exonic, Effect.INTRON_VARIANT),
        (cds_start == cds_end, Effect.NON_CODING_TRANSCRIPT_EXON_VARIANT),
        (high <= cds_start, Effect.FIVE_PRIME_UTR_VARIANT),
        (low >= cds_end, Effect.THREE_PRIME_UTR_VARIANT),
        (low < cds_start + 3, Effect.START_LOST),
        (change.growth == 0, Effect.CODING_SEQUENCE_VARIANT),
        (low >= cds_end - 3, Effect.STOP_LOST),
        (change.growth % 3 != 0, Effect.FRAMESHIFT_VARIANT),
        (high > cds_end - 3, Effect.STOP_LOST),
        (change.growth > 0, Effect.INFRAME_INSERTION),
    ]
    return np.select([test for test, _ in rules], [effect for _, effect in rules], Effect.INFRAME_DELETION)

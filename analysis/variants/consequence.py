"""One consequence for each variant and each gene that it lies in or near."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from analysis.columns import Array, Columns, best_of_groups, expand, run_starts
from analysis.reference.genes import NO_GENE, Transcripts
from analysis.reference.release import AssemblyData
from analysis.variants.effects import NO_EFFECT, Effect, is_coding
from analysis.variants.genome import MT, contig_of
from analysis.variants.hgvs import THREE_LETTERS
from analysis.variants.overlap import UPSTREAM_BASES, Changes, changes_of, classify
from analysis.variants.scan import Variants

NEAR_GENE_BASES = 20_000
_VARIANTS_AT_ONCE = 100_000

# Effects in one tier count as equally severe, and the gene's main transcript wins among them.
_TIER_STARTS = [Effect.INFRAME_INSERTION, Effect.SPLICE_REGION_VARIANT, Effect.CODING_SEQUENCE_VARIANT,
                Effect.STOP_RETAINED_VARIANT, Effect.FIVE_PRIME_UTR_VARIANT, Effect.INTRON_VARIANT,
                Effect.REGULATORY_REGION_VARIANT, Effect.INTERGENIC_VARIANT]  # fmt: skip
_TIER = np.searchsorted(_TIER_STARTS, np.arange(len(Effect)), "right")


class Basis(IntEnum):
    """What a consequence rests on."""

    POSITION = 0
    DBNSFP = 1
    VCF = 2
    CLINVAR = 3


@dataclass(frozen=True)
class Hits(Columns):
    variant: Array
    gene: Array
    transcript: Array
    effect: Array
    basis: Array
    amino_acids: Array
    """Two letters, from and to, for a substitution; otherwise empty."""
    distance: Array
    main_transcript: Array
    """The gene's preferred transcript within reach, when the most severe effect is on another."""
    main_effect: Array


def consequences(variants: Variants, rows: Array, clinvar: Array, reference: AssemblyData) -> Hits:
    """For the given rows of variants in genome order. Sorted by variant, then gene."""
    chunks = np.array_split(rows, len(rows) // _VARIANTS_AT_ONCE + 1)
    return Hits.concat([_chunk(variants, chunk, clinvar, reference) for chunk in chunks])


def hits_on(transcripts: Transcripts, variant: Array, transcript: Array, change: Changes) -> tuple[Hits, Array]:
    """A hit for each pair, and whether it lies in a splice region."""
    effect, splice_region, distance = classify(transcripts, transcript, change)
    basis, amino_acids = np.zeros(len(effect), np.uint8), np.full(len(effect), "", object)
    gene = transcripts.gene[transcript]
    return Hits(variant, gene, transcript, effect, basis, amino_acids, distance, transcript, effect), splice_region


def _chunk(variants: Variants, rows: Array, clinvar: Array, reference: AssemblyData) -> Hits:
    transcripts = reference.transcripts
    locus = variants.locus[rows]
    change = changes_of(locus, variants.ref[rows], variants.alt[rows])
    # Mitochondrial genes lie end to end, so every variant there would be near all of them.
    reach = np.where(contig_of(transcripts.start0) == MT, 0, NEAR_GENE_BASES)
    first = np.searchsorted(np.maximum.accumulate(change.end), transcripts.start0 - reach, "right")
    transcript, which = expand(first, np.searchsorted(locus - 1, transcripts.end + reach))
    pairs, splice_region = hits_on(transcripts, rows[which], transcript, change[which])
    _determine_substitutions(pairs, variants, clinvar, reference)
    pairs.effect[splice_region & (pairs.effect > Effect.SPLICE_REGION_VARIANT)] = Effect.SPLICE_REGION_VARIANT

    coding, in_coding_gene = np.zeros(len(rows), bool), np.zeros(len(rows), bool)
    coding[which[is_coding(pairs.effect)]] = True
    in_coding_gene[which[(pairs.distance == 0) & transcripts.coding[transcript]]] = True
    limit = np.select([coding, in_coding_gene], [0, UPSTREAM_BASES], NEAR_GENE_BASES)
    within = np.flatnonzero(pairs.distance <= np.minimum(limit[which], reach[transcript]))

    group = (pairs.variant[within] * len(reference.release.genes) + pairs.gene[within]) << 12
    preference = transcripts.preference[transcript[within]]
    order = within[np.argsort(group + (_TIER[pairs.effect[within]] << 8) + preference, kind="stable")]
    worst = order[run_starts(pairs.variant[order], pairs.gene[order])]
    main = within[best_of_groups(group, preference)]
    return replace(pairs[worst], main_transcript=transcript[main], main_effect=pairs.effect[main])


def _determine_substitutions(pairs: Hits, variants: Variants, clinvar: Array, reference: AssemblyData) -> None:
    """Fill in what coding substitutions do to the protein: from dbNSFP, else the VCF, else ClinVar."""
    open_rows = np.flatnonzero(pairs.effect == Effect.CODING_SEQUENCE_VARIANT)
    variant_of, gene_of = pairs.variant[open_rows].tolist(), pairs.gene[open_rows].tolist()
    coding_in = set(zip(variant_of, gene_of, strict=True))
    claims: dict[int, list[tuple[int, int, str, Basis]]] = {variant: [] for variant in sorted(variant_of)}
    if reference.dbnsfp:
        asked = np.array(list(claims), np.int64)
        found, rows = reference.dbnsfp.lookup(variants.key[asked])
        for variant, (gene, *letters) in zip(
            asked[found].tolist(), rows[found][["gene", "aa_ref", "aa_alt"]].tolist(), strict=True
        ):
            change = bytes(letters).decode(errors="replace").replace("X", "*")
            if set(change) <= THREE_LETTERS.keys():
                claims[variant].append((gene, effect_of_change(change), change, Basis.DBNSFP))
    for variant, own in claims.items():
        for claim in sorted(variants.embedded.claims[variant] or [], key=lambda claim: claim.effect):
            own.append(
                (
                    reference.release.gene_names.lookup.get(claim.symbol, NO_GENE),
                    claim.effect,
                    claim.amino_acids,
                    Basis.VCF,
                )
            )
        if clinvar["key"][variant] and clinvar["effect"][variant] != NO_EFFECT:
            own.append((NO_GENE, clinvar["effect"][variant], "", Basis.CLINVAR))
    for row, variant, gene in zip(open_rows.tolist(), variant_of, gene_of, strict=True):
        # A claim about another gene that also codes here is about another reading frame.
        fitting = [claim for claim in claims[variant] if claim[0] == gene or (variant, claim[0]) not in coding_in]
        if fitting:
            _, pairs.effect[row], pairs.amino_acids[row], pairs.basis[row] = fitting[0]


def effect_of_change(amino_acids: str) -> Effect:
    before, after = amino_acids[0], amino_acids[1]
    if before == after:
        return Effect.STOP_RETAINED_VARIANT if before == "*" else Effect.SYNONYMOUS_VARIANT
    return Effect.STOP_GAINED if after == "*" else Effect.STOP_LOST if before == "*" else Effect.MISSENSE_VARIANT

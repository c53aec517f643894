"""Consequences, as Sequence Ontology terms in order of severity."""

from enum import IntEnum

import numpy as np

from analysis.columns import Array


class Effect(IntEnum):
    TRANSCRIPT_ABLATION = 0
    SPLICE_ACCEPTOR_VARIANT = 1
    SPLICE_DONOR_VARIANT = 2
    STOP_GAINED = 3
    FRAMESHIFT_VARIANT = 4
    STOP_LOST = 5
    START_LOST = 6
    INFRAME_INSERTION = 7
    INFRAME_DELETION = 8
    MISSENSE_VARIANT = 9
    SPLICE_REGION_VARIANT = 10
    CODING_SEQUENCE_VARIANT = 11
    """A substitution whose effect on the protein could not be determined."""
    STOP_RETAINED_VARIANT = 12
    SYNONYMOUS_VARIANT = 13
    FIVE_PRIME_UTR_VARIANT = 14
    THREE_PRIME_UTR_VARIANT = 15
    NON_CODING_TRANSCRIPT_EXON_VARIANT = 16
    INTRON_VARIANT = 17
    REGULATORY_REGION_VARIANT = 18
    UPSTREAM_GENE_VARIANT = 19
    DOWNSTREAM_GENE_VARIANT = 20
    INTERGENIC_VARIANT = 21

    @property
    def term(self) -> str:
        return self.name.lower().replace("five_prime_utr", "5_prime_UTR").replace("three_prime_utr", "3_prime_UTR")


NO_EFFECT = 255
TERMS = np.array([effect.term for effect in Effect], dtype=object)

# What VEP, SnpEff, bcftools csq and ClinVar call the effects of a coding substitution.
_SUBSTITUTION_NAMES = {
    "stop_gained": Effect.STOP_GAINED,
    "nonsense": Effect.STOP_GAINED,
    "stop_lost": Effect.STOP_LOST,
    "start_lost": Effect.START_LOST,
    "missense": Effect.MISSENSE_VARIANT,
    "stop_retained": Effect.STOP_RETAINED_VARIANT,
    "synonymous": Effect.SYNONYMOUS_VARIANT,
}


def is_coding(effect: Array) -> Array:
    """Coding or splicing: the variants that rules and missense predictors score, rather than ReMM."""
    return effect <= Effect.SYNONYMOUS_VARIANT


def substitution_effect(names: list[str]) -> int:
    """The most severe effect on the protein among another tool's terms."""
    stems = (name.lstrip("*").removesuffix("_variant") for name in names)
    return min((_SUBSTITUTION_NAMES.get(stem, NO_EFFECT) for stem in stems), default=NO_EFFECT)

"""The clinic's words for what a result holds."""

from typing import Any

import numpy as np
from django import template

from analysis.variants.measures import Measure

register = template.Library()

_CONSEQUENCES = {
    "5_prime_UTR_variant": "5′ UTR",
    "3_prime_UTR_variant": "3′ UTR",
    "coding_sequence_variant": "Coding, effect not determined",
    "non_coding_transcript_exon_variant": "Non-coding RNA",
    "regulatory_region_variant": "Regulatory element",
    "upstream_gene_variant": "Upstream",
    "downstream_gene_variant": "Downstream",
    "inframe_insertion": "In-frame insertion",
    "inframe_deletion": "In-frame deletion",
}
_MODES = {
    "AD": "autosomal dominant",
    "AR": "autosomal recessive",
    "XD": "X-linked dominant",
    "XR": "X-linked recessive",
    "Y": "Y-linked",
    "MT": "mitochondrial",
}
_MATCHES = {
    "exact": "Exact",
    "more_specific": "More specific",
    "close": "Closely related",
    "distant": "Distantly related",
    "unexplained": "Unexplained",
}
_SPECIES = {"human": "human disease", "mouse": "mouse model", "fish": "zebrafish model", "ppi": "interaction network"}
_SOURCE_NAMES = "HGNC MANE HPO ClinVar TADs STRING ClinGen ACMG gnomAD ReMM CADD dbNSFP REVEL AlphaMissense SpliceAI"
_SHOWN_BASES = 8


@register.filter
def consequence(term: str) -> str:
    return _CONSEQUENCES.get(term) or term.removesuffix("_variant").replace("_", " ").capitalize()


@register.filter
def mode(code: str) -> str:
    return _MODES[code]


@register.filter
def pattern(name: str) -> str:
    code, _, genotype = name.partition("_")
    return ", ".join(filter(None, [_MODES[code], genotype]))


@register.filter
def species(name: str) -> str:
    return _SPECIES[name]


@register.filter
def source_name(kind: str) -> str:
    return next((name for name in _SOURCE_NAMES.split() if name.lower() == kind), kind.capitalize())


@register.filter
def predictor(name: str) -> str:
    return Measure[name.upper()].label.removesuffix(" (inverted)")


@register.filter
def mechanism(kinds: str) -> str:
    return kinds.replace(",", "; ").replace("_", " ").capitalize()


@register.filter
def entry(mapping: dict[str, Any], key: str) -> Any:
    return mapping.get(key, "")


@register.filter
def match(kind: str) -> str:
    return _MATCHES[kind]


@register.filter
def frequency(fraction: float | None) -> str:
    if fraction is None:
        return "No data"
    return np.format_float_positional(100 * fraction, 2, fractional=False, trim="-") + "%" if fraction else "Not seen"


@register.filter
def site(variant: dict[str, Any]) -> str:
    ref, alt = (b if len(b) <= _SHOWN_BASES else f"{b[:4]}…({len(b)})" for b in (variant["ref"], variant["alt"]))
    return f"{variant['chrom']}:{variant['pos']} {ref}>{alt}"


@register.filter
def bases(distance: int) -> str:
    return f"{distance} bp" if distance < 1000 else f"{distance / 1000:,.{int(distance < 10_000)}f} kb"


@register.filter
def percent(share: float | None) -> int:
    return round(100 * (share or 0))

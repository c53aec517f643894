"""ClinVar's VCF. Terms are matched whole: "Conflicting classifications of pathogenicity" is not "pathogenic"."""

import re
from functools import cache

import numpy as np

from analysis.columns import Array
from analysis.errors import InputError
from analysis.reference.allele_table import make_rows, write_allele_table
from analysis.reference.build import Job
from analysis.reference.clinvar import PATHOGENIC_KEYS, ROW, Significance, is_known_pathogenic
from analysis.reference.importers.reading import map_vcfs, refuse_other_assembly
from analysis.variants.alleles import vcf_alleles
from analysis.variants.effects import substitution_effect
from analysis.variants.header import ID, INFO, Header
from analysis.variants.info import Info
from analysis.variants.lines import Lines

_TERMS = {
    "pathogenic": Significance.PATHOGENIC,
    "likely_pathogenic": Significance.LIKELY_PATHOGENIC,
    "likely_benign": Significance.LIKELY_BENIGN,
    "benign": Significance.BENIGN,
    **dict.fromkeys(["uncertain_significance", "vus-high", "vus-mid", "vus-low"], Significance.UNCERTAIN),
    **dict.fromkeys(
        ["conflicting_interpretations_of_pathogenicity", "conflicting_classifications_of_pathogenicity",
         "conflicting_data_from_submitters"], Significance.CONFLICTING),
    **dict.fromkeys(
        ["risk_factor", "established_risk_allele", "likely_risk_allele", "uncertain_risk_allele"],
        Significance.RISK_ALLELE),
    **dict.fromkeys(
        ["", ".", "drug_response", "association", "association_not_found", "protective", "affects", "other",
         "not_provided", "confers_sensitivity", "no_classification_for_the_single_variant",
         "no_classifications_from_unflagged_records", "no_interpretation_for_the_single_variant"], Significance.OTHER),
}  # fmt: skip
_STARS = {"practice_guideline": 4, "reviewed_by_expert_panel": 3, "criteria_provided,_multiple_submitters": 2,
          "criteria_provided": 1}  # fmt: skip


def build(job: Job) -> int:
    def read(_: Header, lines: Lines) -> Array:
        alleles = vcf_alleles(lines).sequences()
        refuse_other_assembly(alleles.locus, job.source.assembly)
        info = Info(lines.column(INFO))
        labels, conflicts, reviews, effects = (
            info.text(name)[alleles.line].strings() for name in ("CLNSIG", "CLNSIGCONF", "CLNREVSTAT", "MC")
        )
        return make_rows(
            ROW,
            key=alleles.key,
            id=np.maximum(lines.column(ID).integers(), 0)[alleles.line],
            significance=np.array(list(map(significance_of, labels, conflicts))),
            stars=np.array([stars_of(review) for review in reviews]),
            low_penetrance=np.array(["low_penetrance" in label for label in labels]),
            effect=np.array([_effect_of(text) for text in effects]),
        )

    with (job.out / PATHOGENIC_KEYS).open("wb") as pathogenic:
        return write_allele_table(
            job.out,
            ROW,
            map_vcfs(job.source.files["vcf"], job.source.assembly, read),
            prefer=lambda rows: rows["significance"],
            on_sorted=lambda rows: pathogenic.write(rows["key"][is_known_pathogenic(rows)].tobytes()),
        )


@cache
def significance_of(label: str, conflicts: str = "") -> Significance:
    terms = re.split(r"[/|]|,_", label.lower().replace(",_low_penetrance", ""))
    if unknown := [term for term in terms if term not in _TERMS]:
        raise InputError(f"The ClinVar class {unknown[0]!r} is not one that this version knows.")
    found = {_TERMS[term] for term in terms}
    if {Significance.PATHOGENIC, Significance.LIKELY_PATHOGENIC} <= found:
        return Significance.PATHOGENIC_OR_LIKELY
    if {Significance.BENIGN, Significance.LIKELY_BENIGN} <= found:
        return Significance.BENIGN_OR_LIKELY
    primary = min(found - {Significance.RISK_ALLELE, Significance.OTHER} or found)
    if primary == Significance.CONFLICTING and "pathogenic" in conflicts.lower():
        return Significance.CONFLICTING_WITH_PATHOGENIC
    return primary


@cache
def stars_of(review: str) -> int:
    return next((stars for prefix, stars in _STARS.items() if review.startswith(prefix)), 0)


@cache
def _effect_of(consequences: str) -> int:
    return substitution_effect([entry.partition("|")[2] for entry in consequences.split(",")])

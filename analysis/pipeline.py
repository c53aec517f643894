"""The path of a genome, from a request to a result."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from typing import Any

import numpy as np

from analysis import __version__
from analysis.columns import Array
from analysis.errors import InputError, Level, Notice, counted
from analysis.inputs.request import Request
from analysis.inputs.settings import Settings
from analysis.inputs.subject import family_of
from analysis.phenotype.profile import read_profile
from analysis.ranking.genomiser import rank
from analysis.ranking.phenotype_score import score_genes
from analysis.ranking.restrictions import panel_of
from analysis.reference.release import Release
from analysis.results.result import SCHEMA_VERSION, Result
from analysis.variants.annotate import annotate
from analysis.variants.fates import Fate
from analysis.variants.gaps import gaps
from analysis.variants.genome import CONTIG_NAMES
from analysis.variants.preview import preview
from analysis.variants.scan import Scan, scan

# Everyone carries a few pathogenic alleles that have nothing to do with their symptoms, so the gate's are no alarm.
_LOST_PATHOGENIC = [
    ([Fate.LOW_QUALITY, Fate.DROPPED_TYPE], Level.WARNING, "The quality limit or the dropped types"),
    ([Fate.INHERITANCE], Level.INFO, "The inheritance filter, which assumes full penetrance,"),
    ([Fate.PHENOTYPE_GATE], Level.INFO, "The lowest phenotype score, which can be set to 0,"),
]


class Stage(StrEnum):
    SCAN = "Reading the VCF"
    ANNOTATE = "Annotating variants"
    RANK = "Matching the phenotype and ranking"
    EXPLAIN = "Explaining the candidates"


def analyse(
    request: Request, release: Release, settings: Settings, progress: Callable[[Stage, float], None] = lambda *_: None
) -> Result:
    if request.vcf is None:
        raise InputError("The Phenopacket names no VCF in `files`. Add one, or give it with --vcf.")
    if not request.vcf.is_file():
        raise InputError(
            f"The VCF {request.vcf} {'is not a regular file' if request.vcf.exists() else 'does not exist'}."
        )
    progress(Stage.SCAN, 0)
    profile = read_profile(release.ontology, request.present, request.absent)
    panel_of(release, settings.genes)  # a mistyped gene is refused before the long part
    start = preview(request.vcf, release)
    reference = release.on(start.choose_assembly(request.assembly))
    family, family_notices = family_of(request, start.samples)
    scanned = scan(request.vcf, reference, family.samples, settings, partial(progress, Stage.SCAN))
    _refuse_if_nothing_to_rank(scanned, family.proband.id)

    progress(Stage.ANNOTATE, 0)
    annotated = annotate(scanned, reference, settings)

    progress(Stage.RANK, 0)
    phenotype = score_genes(release, profile.present, settings.species)
    ranking = rank(annotated, phenotype, family, reference, settings)

    progress(Stage.EXPLAIN, 0)
    notices: list[Notice] = [
        *gaps(scanned, annotated, reference, settings),
        *ranking.notices,
        *family_notices,
        *profile.notices,
    ]
    notices += _about_settings(request, settings, annotated.known_pathogenic, ranking.fate)
    notices.sort(key=lambda notice: list(Level).index(notice.level))
    ontology = release.ontology
    summary = {
        "schema_version": SCHEMA_VERSION,
        "id": request.id,
        "preliminary": any(notice.level == Level.PRELIMINARY for notice in notices),
        "simulated": scanned.header.simulated,
        "notices": [asdict(notice) for notice in notices],
        "software_version": __version__,
        "assembly": reference.assembly,
        "settings": asdict(settings),
        "release": release.id,
        "sources": [asdict(part) for part in release.parts_for(reference.assembly)],
        "present": [{"id": ontology.id[term], "label": ontology.name[term]} for term in profile.present],
        "absent": [{"id": ontology.id[term], "label": ontology.name[term]} for term in profile.absent],
        "proband": family.proband.id,
        "family": [asdict(person) | {"relation": family.relation(person)} for person in family.people],
        "counts": _counts(scanned, ranking.fate) | {"genes": len(ranking.genes)},
    }
    return Result(summary, annotated, phenotype, profile, ranking, family, reference)


def _about_settings(request: Request, settings: Settings, known_pathogenic: Array, fate: Array) -> Iterator[Notice]:
    if request.unsupported:
        text = f"Unsupported parts of the Exomiser analysis were skipped: {', '.join(request.unsupported)}."
        yield Notice(Level.WARNING, text)
    if changed := ", ".join(name.replace("_", " ") for name in settings.differences()):
        yield Notice(Level.INFO, f"Settings that differ from the {settings.preset} preset: {changed}.")
    for fates, level, cause in _LOST_PATHOGENIC:
        if count := int((known_pathogenic & np.isin(fate, fates)).sum()):
            yield Notice(level, f"{cause} removed {counted(count, 'variant')} that ClinVar calls pathogenic.")


def _refuse_if_nothing_to_rank(scanned: Scan, proband: str) -> None:
    """An empty ranking would read as a normal result."""
    fates = scanned.tally.fates
    if not scanned.tally.by_contig.any():
        found = ", ".join(f"{fate.label.lower()}: {fates[fate]:,}" for fate in Fate if fates[fate])
        raise InputError(f"The VCF has no small variants on chromosomes 1-22, X, Y or MT. It holds only {found}.")
    if not len(scanned.variants):
        if fates[Fate.NOT_CALLED] and not fates[Fate.NOT_CARRIED]:
            raise InputError(f"The VCF has no genotypes for {proband!r}: the calls are missing (./.).")
        if not fates[Fate.COMMON]:
            raise InputError(f"{proband!r} carries none of the VCF's variants. Is it the right sample?")


def _counts(scanned: Scan, fate: Array) -> dict[str, Any]:
    fates = scanned.tally.fates + np.bincount(fate, minlength=len(Fate))
    fates[Fate.DUPLICATE] = len(scanned.variants) - len(fate)
    by_contig = zip(CONTIG_NAMES, scanned.tally.by_contig.tolist(), strict=True)
    return {
        "records": scanned.tally.records,
        "alleles": int(fates.sum()),
        "steps": [
            {"step": each.name.lower(), "label": each.label, "outcome": each.outcome.value, "alleles": int(fates[each])}
            for each in Fate
        ],
        "by_chromosome": {name: count for name, count in by_contig if count},
    }

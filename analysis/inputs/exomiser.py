"""The common parts of Exomiser's analysis and sample files. Whatever has no counterpart here is named, not dropped."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.inputs.ped import parse_ped
from analysis.inputs.request import Request
from analysis.inputs.settings import CODING_SCORES, SPECIES
from analysis.inputs.text import read_file
from analysis.phenotype.ontology import ids_in
from analysis.variants.effects import TERMS
from analysis.variants.genome import Assembly

_PATTERNS = {
    "AUTOSOMAL_DOMINANT": "AD",
    "AUTOSOMAL_RECESSIVE_HOM_ALT": "AR_homozygous",
    "AUTOSOMAL_RECESSIVE_COMP_HET": "AR_compound",
    "X_DOMINANT": "XD",
    "X_RECESSIVE_HOM_ALT": "XR_homozygous",
    "X_RECESSIVE_COMP_HET": "XR_compound",
    "MITOCHONDRIAL": "MT",
}
_EFFECTS = {term.upper(): term for term in TERMS} | {
    "FIVE_PRIME_UTR_EXON_VARIANT": "5_prime_UTR_variant",
    "THREE_PRIME_UTR_EXON_VARIANT": "3_prime_UTR_variant",
    "CODING_TRANSCRIPT_INTRON_VARIANT": "intron_variant",
}
_OTHER_INTRONS = {f"{where}_INTRON_VARIANT" for where in ("FIVE_PRIME_UTR", "THREE_PRIME_UTR", "NON_CODING_TRANSCRIPT")}
_SCORES = {name.replace("_", ""): name for name in CODING_SCORES}
_ALWAYS_APPLIED = {"failedVariantFilter", "inheritanceFilter", "omimPrioritiser", "regulatoryFeatureFilter"}
_SAMPLE_KEYS = {"vcf", "ped", "proband", "hpoIds", "genomeAssembly"}
_READ_KEYS = {*_SAMPLE_KEYS, "steps", "inheritanceModes", "pathogenicitySources", "analysisMode", "frequencySources"}


@dataclass
class Analysis:
    sample: dict[str, Any]
    """Any of vcf, ped, proband, hpoIds and genomeAssembly."""
    settings: dict[str, Any] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)

    def filling(self, request: Request, folder: Path) -> Request:
        """The request, with this file's sample wherever it has none of its own. Paths are taken from `folder`."""
        vcf, ped, proband, assembly = (
            str(self.sample.get(key, "")) for key in ("vcf", "ped", "proband", "genomeAssembly")
        )
        request = replace(request, unsupported=tuple(self.unsupported))
        if request.subject:  # a Phenopacket describes the patient; this file's sample is someone else
            return request
        return replace(
            request,
            vcf=folder / vcf if vcf else None,
            present=tuple(ids_in(str(self.sample.get("hpoIds", "")))),
            people=tuple(parse_ped(read_file(folder / ped, "PED file"))) if ped else (),
            proband=proband,
            assembly=Assembly.named(assembly) if assembly else None,
        )


def is_analysis(document: dict[str, Any]) -> bool:
    return bool({"analysis", "steps", "hpoIds", "inheritanceModes"} & set(document))


def read_analysis(document: dict[str, Any], folder: Path | None) -> Analysis:
    """`folder` is where the files that it names lie. An uploaded analysis has none, and may open no file."""
    if not is_analysis(document):
        raise InputError("The file is not an Exomiser analysis: it has none of `analysis`, `steps` and `hpoIds`.")
    try:
        body = document.get("analysis", document)
        analysis = Analysis({key: body[key] for key in _SAMPLE_KEYS if body.get(key)})
        analysis.unsupported += sorted(set(body) - _READ_KEYS - {"outputOptions"})
        if body.get("steps"):
            analysis.settings |= {"min_phenotype_score": 0, "max_frequency_percent": 100}
        for step in body.get("steps") or []:
            for name, options in (step if isinstance(step, dict) else {step: None}).items():
                _read_step(name, options or {}, analysis, folder)
        _read_modes(body.get("inheritanceModes") or {}, analysis)
        _read_scores(body.get("pathogenicitySources") or [], analysis)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"The Exomiser analysis doesn't have the expected form ({error}).") from None
    return analysis


def _read_step(name: str, options: dict[str, Any], analysis: Analysis, folder: Path | None) -> None:
    settings, unsupported = analysis.settings, analysis.unsupported
    if name == "frequencyFilter":
        settings["max_frequency_percent"] = options["maxFrequency"]
    elif name == "genePanelFilter":
        settings["genes"] = options["geneSymbols"]
    elif name == "intervalFilter":
        if "bed" in options and not folder:
            raise InputError("The analysis names a BED file. Remove that step, and paste the file under Intervals.")
        bed = read_file(folder / options["bed"], "BED file") if folder and "bed" in options else None
        settings["intervals"] = bed or options.get("intervals") or options["interval"]
    elif name == "priorityScoreFilter":
        settings["min_phenotype_score"] = options["minPriorityScore"]
    elif name == "variantEffectFilter":
        settings["drop"] = [_EFFECTS[effect] for effect in options["remove"] if effect in _EFFECTS]
        covered = _EFFECTS.keys() | (_OTHER_INTRONS if "intron_variant" in settings["drop"] else set())
        unsupported += [f"{name} {effect}" for effect in options["remove"] if effect not in covered]
    elif name == "hiPhivePrioritiser":
        settings["species"] = options.get("runParams") or SPECIES
        unsupported += [f"{name} {option}" for option in options if option != "runParams"]
    elif name == "pathogenicityFilter":
        unsupported += [f"{name} keepNonPathogenic: false"] * (str(options.get("keepNonPathogenic")).lower() == "false")
    elif name not in _ALWAYS_APPLIED:
        unsupported.append(name)


def _read_modes(modes: dict[str, Any], analysis: Analysis) -> None:
    analysis.unsupported += [f"inheritanceModes {name}" for name in modes if name not in _PATTERNS]
    cut = float(analysis.settings.get("max_frequency_percent", 100))
    if limits := {_PATTERNS[name]: min(float(limit), cut) for name, limit in modes.items() if name in _PATTERNS}:
        analysis.settings |= {"modes": list(limits), "mode_frequency_percent": limits}


def _read_scores(sources: list[str], analysis: Analysis) -> None:
    names = {source: source.lower().replace("_", "") for source in sources}
    analysis.unsupported += [f"pathogenicitySources {s}" for s, name in names.items() if name not in {*_SCORES, "remm"}]
    if sources:
        analysis.settings["coding_scores"] = [_SCORES[name] for name in names.values() if name in _SCORES]
        analysis.settings["non_coding_score"] = "cadd" if "CADD" in names and "REMM" not in names else "remm"

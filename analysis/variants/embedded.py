"""A VCF's own annotations: VEP's CSQ, SnpEff's ANN, bcftools' BCSQ, and INFO fields of frequencies and scores."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.columns import Array, Columns
from analysis.variants.alleles import Alleles
from analysis.variants.effects import NO_EFFECT, substitution_effect
from analysis.variants.header import ALT, INFO, REF, Header
from analysis.variants.hgvs import amino_acids_in
from analysis.variants.info import Info
from analysis.variants.lines import Lines
from analysis.variants.measures import Measure
from analysis.variants.spans import number

_OUTBRED = r"(?:afr|amr|eas|eur|nfe|sas|popmax|grpmax|max|all|adj)"
_COHORT = r"(?:gnomad[eg]?\d*|exac|topmed|1000g(?:p3)?|1kg)(?:_?(?:exomes?|genomes?|joint|v?\d+))*"
# A plain AF is the cohort's own count, and founder populations make disease alleles look common: neither matches.
_NAMES = {
    Measure.FREQUENCY: rf"{_COHORT}(?:_?{_OUTBRED})?_?af(?:_{_OUTBRED})?|(?:afr|amr|eas|eur|sas)_af|af_(?:pop|grp)max"
    rf"|af_exac(?:_{_OUTBRED})?",
    Measure.REMM: r"remm(?:_?score)?",
    Measure.CADD: r"cadd(?:_?phred)?",
    Measure.SPLICEAI: r"spliceai(?:_max|_ds_?max|_pred_ds_(?:ag|al|dg|dl))",
    Measure.REVEL: r"revel(?:_?score)?",
    Measure.ALPHAMISSENSE: r"am_pathogenicity|alphamissense(?:_score)?",
    Measure.SIFT: r"sift(?:_score)?",
    Measure.POLYPHEN: r"polyphen|polyphen2_hvar_score",
}
_NUMBER = re.compile(r"(?<![\w.-])\d*\.?\d+(?:[eE][-+]?\d+)?")
_ANNOTATION_FIELDS = {"CSQ", "ANN", "BCSQ"}
_ROLES = {
    "allele": ("allele",),
    "allele_number": ("allele_num",),
    "effect": ("consequence", "annotation"),
    "symbol": ("symbol", "gene_name", "gene"),
    "change": ("amino_acids", "hgvs.p", "amino_acid_change", "hgvsp"),
    "dna": ("dna_change",),
}


class Claim(NamedTuple):
    """Another tool's word on what a substitution does to one gene's protein."""

    symbol: str
    effect: int
    amino_acids: str


@dataclass(frozen=True)
class Embedded(Columns):
    values: Array
    """A column for each `Measure`; NaN where the VCF gives none."""
    claims: Array
    """A list of `Claim`, or None."""


@dataclass(frozen=True)
class _Layout:
    """Where the fields that we read sit within one entry of CSQ, ANN or BCSQ."""

    roles: dict[str, int]
    measures: dict[int, Measure]


def _measure_named(name: str) -> Measure | None:
    name = name.lower().removeprefix("dbnsfp_")
    return next((measure for measure, pattern in _NAMES.items() if re.fullmatch(pattern, name)), None)


def _layout(description: str) -> _Layout:
    names = [name.strip(" '\">[]*").lower() for name in description.rpartition(": ")[2].split("|")]
    roles = {
        role: names.index(found[0]) for role, known in _ROLES.items() if (found := [n for n in known if n in names])
    }
    # Within CSQ, VEP's AF is the 1000 Genomes frequency.
    measures = {i: Measure.FREQUENCY if name == "af" else _measure_named(name) for i, name in enumerate(names)}
    return _Layout(roles, {index: measure for index, measure in measures.items() if measure is not None})


class EmbeddedReader:
    def __init__(self, header: Header) -> None:
        self._fields = {name: measure for name in header.info if (measure := _measure_named(name)) is not None}
        self._layouts = {n: _layout(field.description) for n, field in header.info.items() if n in _ANNOTATION_FIELDS}
        if "SpliceAI" in header.info:  # ALLELE|SYMBOL, then four delta scores
            self._layouts["SpliceAI"] = _Layout({"allele": 0}, dict.fromkeys(range(2, 6), Measure.SPLICEAI))
        self.measures = set(self._fields.values()).union(*(each.measures.values() for each in self._layouts.values()))

    def read(self, lines: Lines, alleles: Alleles) -> Embedded:
        found = Embedded(np.full((len(alleles), len(Measure)), np.nan, np.float32), np.full(len(alleles), None))
        if not len(alleles) or not (self._fields or self._layouts):
            return found
        lines = lines[alleles.line]
        info, rows = Info(lines.column(INFO)), np.arange(len(alleles))
        for name, measure in self._fields.items():
            values = info.of_alleles(name, alleles, rows).floats()
            if measure != Measure.FREQUENCY:  # a score may be given for the position, or for each transcript
                unassigned = np.flatnonzero(np.isnan(values) & ((alleles.siblings == 1) | (measure == Measure.REMM)))
                values[unassigned] = [_value(measure, text) for text in info.text(name)[unassigned].strings()]
            found.values[:, measure] = (np.fmin if measure == Measure.SIFT else np.fmax)(
                found.values[:, measure], values
            )
        refs, alts = lines.column(REF).strings(), lines.column(ALT).strings()
        for name, layout in self._layouts.items():
            column = info.text(name)
            for row in np.flatnonzero(column.length).tolist():
                text = column.text[column.start[row] : column.end[row]].tobytes().decode(errors="replace")
                entries = _own_entries(
                    text, layout, refs[row].upper(), alts[row].upper().split(","), alleles.number[row]
                )
                _absorb(entries, layout, found, row)
        found.values[found.values < 0] = np.nan  # -1 is a common stand-in for "none"
        probabilities = np.arange(len(Measure)) != Measure.CADD
        found.values[(found.values > 1) & probabilities] = np.nan
        found.values[:, Measure.SIFT] = 1 - found.values[:, Measure.SIFT]
        return found


def _value(measure: Measure, text: str) -> float:
    """The most damaging number in a field such as `deleterious(0.02)` or `0.1&.&0.3`."""
    worst = min if measure == Measure.SIFT else max
    return worst(map(number, _NUMBER.findall(text)), default=np.nan)


def _own_entries(text: str, layout: _Layout, ref: str, alts: list[str], allele: int) -> list[list[str]]:
    """The entries that describe this ALT. A record that was split after annotation still carries its siblings'."""
    width = max([*layout.roles.values(), *layout.measures], default=0) + 1
    entries = [fields + [""] * (width - len(fields)) for fields in (entry.split("|") for entry in text.split(","))]
    alt = alts[allele - 1]
    if "allele_number" in layout.roles and len(alts) > 1:
        return [entry for entry in entries if entry[layout.roles["allele_number"]] == str(allele)]
    if "allele" in layout.roles:
        # VEP drops the first base when a record has an indel and all its alleles share that base.
        bases = [other for other in alts if other[:1] not in "*<"]
        dropped = any(len(other) != len(ref) for other in bases) and all(other[0] == ref[:1] for other in bases)
        for name in ((alt[1:] or "-") if dropped else alt, alt):
            if own := [entry for entry in entries if entry[layout.roles["allele"]].upper() == name]:
                return own
        return entries if len(alts) == 1 and len(ref) + len(alt) > 2 and len({e[0] for e in entries}) == 1 else []
    if "dna" in layout.roles:
        return [entry for entry in entries if entry[layout.roles["dna"]].upper().endswith(f"{ref}>{alt}")]
    return entries if len(alts) == 1 else []


def _absorb(entries: list[list[str]], layout: _Layout, found: Embedded, row: int) -> None:
    for index, measure in layout.measures.items():
        if text := " ".join({entry[index] for entry in entries}).strip():
            found.values[row, measure] = _value(measure, f"{text} {found.values[row, measure]}")
    if "effect" in layout.roles and "symbol" in layout.roles:
        for entry in entries:
            effect = substitution_effect(entry[layout.roles["effect"]].split("&"))
            if effect != NO_EFFECT:
                change = amino_acids_in(entry[layout.roles["change"]]) if "change" in layout.roles else ""
                found.claims[row] = [*(found.claims[row] or []), Claim(entry[layout.roles["symbol"]], effect, change)]

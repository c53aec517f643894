"""gnomAD's sites VCFs. An allele's frequency is that of its highest well-sampled, outbred population."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from analysis.columns import Array
from analysis.errors import InputError
from analysis.reference.allele_table import make_rows, write_allele_table
from analysis.reference.build import Job
from analysis.reference.frequencies import COMMON_FREQUENCIES, COMMON_KEYS, COMMON_TIER, POPULATIONS, ROW, UNKNOWN_COUNT
from analysis.reference.importers.reading import map_vcfs, refuse_other_assembly
from analysis.variants.alleles import Alleles, vcf_alleles
from analysis.variants.header import INFO, Header
from analysis.variants.info import Info
from analysis.variants.lines import Lines

WELL_SAMPLED = 2000
"""Alleles observed; ClinGen's minimum for taking a population's frequency at face value."""
_Z_95 = 1.96


def build(job: Job) -> int:
    def read(header: Header, lines: Lines) -> Array:
        alleles = vcf_alleles(lines).sequences()
        refuse_other_assembly(alleles.locus, job.source.assembly)
        return _rows(header, Info(lines.column(INFO)), alleles)

    return write_frequencies(job.out, map_vcfs(job.source.files["sites"], job.source.assembly, read))


def write_frequencies(out: Path, batches: Iterable[Array]) -> int:
    with (out / COMMON_KEYS).open("wb") as keys, (out / COMMON_FREQUENCIES).open("wb") as frequencies:

        def keep_common(rows: Array) -> None:
            common = rows[rows["frequency"] > COMMON_TIER]
            keys.write(common["key"].tobytes())
            frequencies.write(common["frequency"].tobytes())

        return write_allele_table(out, ROW, batches, lambda rows: -rows["frequency"], keep_common)


def lower_bound(frequency: Array, total: Array) -> Array:
    """Wilson's 95% lower limit: one allele among four is no proof that it is common."""
    spread = _Z_95 * np.sqrt(frequency * (1 - frequency) / total + (_Z_95 / (2 * total)) ** 2)
    return np.maximum((frequency + _Z_95**2 / (2 * total) - spread) / (1 + _Z_95**2 / total), 0)


def _rows(header: Header, info: Info, alleles: Alleles) -> Array:
    joint = "_joint" if "AN_joint" in header.info else ""

    def values(*names: str, per_site: bool = False) -> Array:
        for name in names:
            if name in header.info:
                shared = per_site and header.info[name].number != "A"
                return info.text(name).floats()[alleles.line] if shared else info.of_alleles(name, alleles).floats()
        return np.full(len(alleles), np.nan)

    def estimate(*suffixes: str) -> Array:
        if not any(f"{field}{suffix}" in header.info for field in ("AC", "AF") for suffix in suffixes):
            return np.full(len(alleles), np.nan)
        total = values(*(f"AN{suffix}" for suffix in suffixes), per_site=True)
        frequency = values(*(f"AF{suffix}" for suffix in suffixes))
        with np.errstate(divide="ignore", invalid="ignore"):
            if np.isnan(frequency).all():
                frequency = values(*(f"AC{suffix}" for suffix in suffixes)) / total
            return np.where(total < WELL_SAMPLED, lower_bound(frequency, total), frequency)

    if not {"AF", "AC", "AF_joint", "AF_hom", "AF_popmax", "AF_grpmax"} & set(header.info):
        raise InputError("Its header declares no AF or AC field, so it is not a file of allele frequencies.")
    # For mitochondria, the homoplasmic frequency: pathogenic alleles are often seen at low heteroplasmy.
    candidates = [estimate(joint, "_hom"), *(estimate(f"{joint}_{name}") for name in POPULATIONS[1:-1])]
    if np.isnan(candidates[1:]).all():
        candidates.append(estimate(f"_grpmax{joint}", "_popmax"))
    stacked = np.nan_to_num(np.array(candidates), nan=-1)
    # The overall figure includes founder populations, so it stands in only where no outbred one has a figure.
    stacked[0, (stacked[1:] > 0).any(axis=0)] = -1
    homozygotes = np.minimum(values(f"nhomalt{joint}", "AC_hom"), UNKNOWN_COUNT - 1)
    rows = make_rows(
        ROW,
        key=alleles.key,
        frequency=stacked.max(axis=0),
        homozygotes=np.nan_to_num(homozygotes, nan=UNKNOWN_COUNT),
        population=stacked.argmax(axis=0),
    )
    return rows[rows["frequency"] >= 0]

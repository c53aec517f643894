"""gnomAD's sites VCFs, or a compact archive of them. An allele's frequency is its highest in an outbred population."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from analysis.columns import Array
from analysis.errors import InputError
from analysis.reference.allele_table import make_rows, write_allele_table
from analysis.reference.build import Job
from analysis.reference.frequencies import COMMON_FREQUENCIES, COMMON_KEYS, COMMON_TIER, POPULATIONS, ROW, UNKNOWN_COUNT
from analysis.reference.importers.archives import read_echtvar, read_slivar
from analysis.reference.importers.reading import map_vcfs, naming, refuse_other_assembly
from analysis.variants.alleles import HASH_BITS, Alleles, vcf_alleles
from analysis.variants.header import INFO, Header
from analysis.variants.info import Info
from analysis.variants.lines import Lines

WELL_SAMPLED = 2000
"""Alleles observed; ClinGen's minimum for taking a population's frequency at face value."""
_Z_95 = 1.96
_ARCHIVE_FIELDS = {
    "highest": r"(gnomad_)?((pop|grp)max_af|af_(pop|grp)max(_joint)?)",
    "highest total": r"(gnomad_)?((pop|grp)max_an|an_(pop|grp)max(_joint)?)",
    "overall": r"(gnomad_)?af(_joint)?",
    "overall total": r"(gnomad_)?an(_joint)?",
    "homozygotes": r"(gnomad_)?(nhomalt|num_homalt|homalt)(_joint)?",
}


def build(job: Job) -> int:
    def read(header: Header, lines: Lines) -> Array:
        alleles = vcf_alleles(lines).sequences()
        refuse_other_assembly(alleles.locus, job.source.assembly)
        return _rows(header, Info(lines.column(INFO)), alleles)

    def batches() -> Iterator[Array]:
        yield from map_vcfs(job.source.files.get("sites", []), job.source.assembly, read)
        for role, reader in (("echtvar", read_echtvar), ("slivar", read_slivar)):
            for path in job.source.files.get(role, []):
                with naming(path):
                    for key, fields in reader(path, _ARCHIVE_FIELDS.values()):
                        refuse_other_assembly(key >> HASH_BITS, job.source.assembly)
                        yield _archive_rows(key, fields)

    return write_frequencies(job.out, batches())


def write_frequencies(out: Path, batches: Iterable[Array]) -> int:
    with (out / COMMON_KEYS).open("wb") as keys, (out / COMMON_FREQUENCIES).open("wb") as frequencies:

        def keep_common(rows: Array) -> None:
            common = rows[rows["frequency"] > COMMON_TIER]
            keys.write(common["key"].tobytes())
            frequencies.write(common["frequency"].tobytes())

        return write_allele_table(out, ROW, batches, lambda rows: -rows["frequency"], keep_common)


def _cautious(frequency: Array, total: Array) -> Array:
    """With few alleles observed, Wilson's 95% lower limit: one among four is no proof that an allele is common."""
    few, frequency = (total > 0) & (total < WELL_SAMPLED), np.where(total == 0, np.nan, frequency)
    share, count = frequency[few], total[few]
    spread = _Z_95 * np.sqrt(share * (1 - share) / count + (_Z_95 / (2 * count)) ** 2)
    frequency[few] = np.maximum((share + _Z_95**2 / (2 * count) - spread) / (1 + _Z_95**2 / count), 0)
    return frequency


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
        return _cautious(frequency, total)

    if not {"AF", "AC", "AF_joint", "AF_hom", "AF_popmax", "AF_grpmax"} & set(header.info):
        raise InputError("Its header declares no AF or AC field, so it is not a file of allele frequencies.")
    # For mitochondria, the homoplasmic frequency: pathogenic alleles are often seen at low heteroplasmy.
    candidates = [estimate(joint, "_hom"), *(estimate(f"{joint}_{name}") for name in POPULATIONS[1:-1])]
    if np.isnan(candidates[1:]).all():
        candidates.append(estimate(f"_grpmax{joint}", "_popmax"))
    stacked = np.nan_to_num(np.array(candidates), nan=-1)
    # The overall figure includes founder populations, so it stands in only where no outbred one has a figure.
    stacked[0, (stacked[1:] > 0).any(axis=0)] = -1
    rows = make_rows(
        ROW,
        key=alleles.key,
        frequency=stacked.max(axis=0),
        homozygotes=_homozygotes(values(f"nhomalt{joint}", "AC_hom")),
        population=stacked.argmax(axis=0),
    )
    return rows[rows["frequency"] >= 0]


def _archive_rows(key: Array, fields: dict[str, Array]) -> Array:
    def values(role: str) -> Array:
        return fields.get(_ARCHIVE_FIELDS[role], np.full(len(key), np.nan))

    if not fields.keys() & {_ARCHIVE_FIELDS["highest"], _ARCHIVE_FIELDS["overall"]}:
        raise InputError("It has no field that looks like a gnomAD frequency, such as gnomad_af or gnomad_popmax_af.")
    highest, overall = (_cautious(values(role), values(f"{role} total")) for role in ("highest", "overall"))
    use_highest = highest > 0
    return make_rows(
        ROW,
        key=key,
        frequency=np.nan_to_num(np.where(use_highest, highest, overall)),
        homozygotes=_homozygotes(values("homozygotes")),
        population=use_highest * POPULATIONS.index("highest"),
    )


def _homozygotes(counts: Array) -> Array:
    return np.nan_to_num(np.minimum(counts, UNKNOWN_COUNT - 1), nan=UNKNOWN_COUNT)

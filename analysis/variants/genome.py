"""Assemblies, contigs and coordinates.

A contig is a small integer (1-22, X, Y, MT; 0 for any other). A *locus* packs a contig and a position into one
integer that sorts in genome order. `pos` is 1-based as in a VCF; `start0` and `end` bound a half-open interval.
"""

import re
from enum import StrEnum

import numpy as np

from analysis.columns import Array
from analysis.errors import InputError

CONTIG_NAMES = ("", *map(str, range(1, 23)), "X", "Y", "MT")
OTHER_CONTIG, X, Y, MT = 0, 23, 24, 25
POSITION_BITS = 28
POSITION_MASK = (1 << POSITION_BITS) - 1

_CODES = {name: code for code, name in enumerate(CONTIG_NAMES)} | {"M": MT, "23": X, "24": Y}


class Assembly(StrEnum):
    GRCH37 = "GRCh37"
    GRCH38 = "GRCh38"

    @classmethod
    def named(cls, name: str) -> "Assembly":
        stem = name.strip().lower().split(".")[0]
        if stem in ("grch37", "hg19", "b37", "hs37d5", "37"):
            return cls.GRCH37
        if stem in ("grch38", "hg38", "b38", "38"):
            return cls.GRCH38
        raise InputError(f"The assembly {name!r} is not supported. Use GRCh37 or GRCh38.")


LENGTHS = {
    Assembly.GRCH37: np.array([
        0, 249250621, 243199373, 198022430, 191154276, 180915260, 171115067, 159138663, 146364022, 141213431,
        135534747, 135006516, 133851895, 115169878, 107349540, 102531392, 90354753, 81195210, 78077248, 59128983,
        63025520, 48129895, 51304566, 155270560, 59373566, 16569]),
    Assembly.GRCH38: np.array([
        0, 248956422, 242193529, 198295559, 190214555, 181538259, 170805979, 159345973, 145138636, 138394717,
        133797422, 135086622, 133275309, 114364328, 107043718, 101991189, 90338345, 83257441, 80373285, 58617616,
        64444167, 46709983, 50818468, 156040895, 57227415, 16569]),
}  # fmt: skip

# Contig, first and last position, as the Genome Reference Consortium gives them.
PSEUDOAUTOSOMAL = {
    Assembly.GRCH37: [(X, 60001, 2699520), (X, 154931044, 155260560), (Y, 10001, 2649520), (Y, 59034050, 59363566)],
    Assembly.GRCH38: [(X, 10001, 2781479), (X, 155701383, 156030895), (Y, 10001, 2781479), (Y, 56887903, 57217415)],
}

HG19_CHRM_LENGTH = 16571
# From each of these hg19 positions on, the rCRS position is lower by this much (UCSC's hg19-to-hg38 chain).
_HG19_CHRM_FROM, _HG19_CHRM_SHIFT = np.array([0, 311, 3109, 16185]), np.array([0, 2, 1, 2])


def contig_code(name: str) -> int:
    name = name.strip().upper().removeprefix("CHR")
    if accession := re.fullmatch(r"NC_0000(\d\d)\.\d+", name):
        name = str(int(accession[1]))
    return MT if name.startswith("NC_012920") else _CODES.get(name, OTHER_CONTIG)


def locus_of(contig: Array, pos: Array) -> Array:
    return (contig.astype(np.int64) << POSITION_BITS) + pos


def contig_of(locus: Array) -> Array:
    return locus >> POSITION_BITS


def position_of(locus: Array) -> Array:
    return locus & POSITION_MASK


def is_pseudoautosomal(locus: Array, assembly: Assembly) -> Array:
    contig, pos = contig_of(locus), position_of(locus)
    regions = [(contig == code) & (pos >= first) & (pos <= last) for code, first, last in PSEUDOAUTOSOMAL[assembly]]
    return np.any(regions, axis=0)


def hg19_chrm_to_rcrs(pos: Array) -> Array:
    """UCSC's hg19 has another person's mitochondrial genome, offset from the rCRS by up to two bases."""
    return pos - _HG19_CHRM_SHIFT[np.searchsorted(_HG19_CHRM_FROM, pos, "right") - 1]

"""The genome's sequence, two bases to a byte. Contigs that a release lacks read as N."""

import os
import weakref
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.columns import Array
from analysis.reference.storage import load, read_pages
from analysis.variants.genome import POSITION_BITS, POSITION_MASK, contig_of, position_of

LETTERS = "NACGT"
BASES_FILE = "bases.bin"
_FROM_HEX = str.maketrans("01234", LETTERS)
_PAGE_BYTES = 32


@dataclass(frozen=True)
class Contigs:
    first_byte: Array
    length: Array


class Sequence:
    def __init__(self, folder: Path) -> None:
        self._path, self._contigs = folder / BASES_FILE, load(Contigs, folder)
        self._first_byte, self._length = self._contigs.first_byte.tolist(), self._contigs.length.tolist()
        self._descriptor = os.open(self._path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)

    def covers(self, locus0: Array) -> Array:
        return position_of(locus0) < self._contigs.length[contig_of(locus0)]

    def fetch(self, start0: int, end: int) -> str:
        """Between two loci of one contig, as far as it goes."""
        contig, first = start0 >> POSITION_BITS, start0 & POSITION_MASK
        count = min(end - start0, self._length[contig] - first)
        if count <= 0:
            return ""
        data = os.pread(self._descriptor, count // 2 + 1, self._first_byte[contig] + first // 2)
        return data.hex().translate(_FROM_HEX)[first % 2 : first % 2 + count]

    def letters_at(self, locus0: Array) -> Array:
        """The ASCII code of the base at each locus."""
        codes, inside = np.zeros(len(locus0), np.uint8), np.flatnonzero(self.covers(locus0))
        pos0 = position_of(locus0[inside])
        byte = self._contigs.first_byte[contig_of(locus0[inside])] + pos0 // 2
        pages, page = np.unique(byte // _PAGE_BYTES, return_inverse=True)
        pairs = read_pages(self._path, np.dtype(np.uint8), _PAGE_BYTES, pages)[page * _PAGE_BYTES + byte % _PAGE_BYTES]
        codes[inside] = np.where(pos0 % 2, pairs & 15, pairs >> 4)
        return np.frombuffer(LETTERS.encode(), np.uint8)[codes]

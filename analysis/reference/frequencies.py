"""Population frequencies, as fractions. A small tier of common alleles serves the scan; the rest is paged in."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from analysis.columns import Array, find_sorted
from analysis.reference.allele_table import AlleleTable
from analysis.reference.storage import mapped_raw
from analysis.variants.genome import CONTIG_NAMES

ROW = np.dtype([("key", "<i8"), ("frequency", "<f4"), ("homozygotes", "<u2"), ("population", "u1")])
POPULATIONS = ("all", "afr", "amr", "eas", "nfe", "sas", "highest")
UNKNOWN_COUNT = 0xFFFF
COMMON_TIER = 0.01
COMMON_KEYS, COMMON_FREQUENCIES = "common.keys.bin", "common.frequencies.bin"


@dataclass(frozen=True)
class Frequencies:
    """Any number of sources, such as exomes, genomes and mitochondria. The highest frequency counts."""

    folders: list[Path]

    def __bool__(self) -> bool:
        return bool(self.folders)

    @cached_property
    def _common(self) -> list[tuple[Array, Array]]:
        return [
            (mapped_raw(f / COMMON_KEYS, np.int64), mapped_raw(f / COMMON_FREQUENCIES, np.float32))
            for f in self.folders
        ]

    @cached_property
    def _tables(self) -> list[AlleleTable]:
        return [AlleleTable(folder) for folder in self.folders]

    @property
    def has_contig(self) -> Array:
        return np.any([np.zeros(len(CONTIG_NAMES), bool), *(table.has_contig for table in self._tables)], axis=0)

    def exceed(self, keys: Array, limit: float) -> Array:
        """True where an allele of the common tier is above the limit."""
        above = np.zeros(len(keys), bool)
        for common_keys, frequencies in self._common:
            if len(common_keys):
                found, index = find_sorted(common_keys, keys)
                above |= found if limit <= COMMON_TIER else found & (frequencies[index] > limit)
        return above

    def lookup(self, keys: Array) -> tuple[Array, Array]:
        found, best = np.zeros(len(keys), bool), np.zeros(len(keys), ROW)
        for table in self._tables:
            here, rows = table.lookup(keys)
            higher = here & (~found | (rows["frequency"] > best["frequency"]))
            best[higher], found = rows[higher], found | here
        return found, best

"""A score from 0 to 1 for each position, to three decimals. Sized for ReMM, which scores 2.9 billion of them.

Consecutive positions form runs, so a dense track needs no coordinates. Three scores share a 32-bit word.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from analysis.columns import Array, expand, offsets_of, run_starts
from analysis.reference.storage import load, read_pages, save
from analysis.variants.genome import LENGTHS, contig_of, position_of

_STEPS = 1000
_SHIFTS = np.array([0, 10, 20], np.uint32)
_PAGE_WORDS = 64
_SCORES_PER_READ = 500_000
# Contigs laid end to end with room for either assembly, so that a place in the genome fits 32 bits.
_ROOM = np.maximum(*LENGTHS.values()) + 1000
_CONTIG_START = offsets_of(_ROOM)


@dataclass(frozen=True)
class Runs:
    start: Array
    length: Array
    first_score: Array


def _place(locus: Array) -> Array:
    contig = contig_of(locus)
    return _CONTIG_START[contig] + np.minimum(position_of(locus), _ROOM[contig] - 1)


class TrackWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._folder, self._runs, self._written, self._positions = folder, [np.zeros((3, 0), np.uint32)], 0, 0

    def add(self, locus: Array, score: Array) -> None:
        place = _place(locus)
        first = np.flatnonzero(run_starts(place - np.arange(len(place))))
        self._runs.append(np.array([place[first], np.diff(first, append=len(place)), self._written + first], np.uint32))
        codes = np.rint(score * _STEPS).astype(np.uint32)
        codes = np.pad(codes, (0, -len(codes) % 3)).reshape(-1, 3) << _SHIFTS
        with (self._folder / "scores.bin").open("ab") as file:
            file.write((codes[:, 0] | codes[:, 1] | codes[:, 2]).tobytes())
        self._written, self._positions = self._written + codes.size, self._positions + len(place)

    def finish(self) -> int:
        """Returns the number of scores that were added."""
        runs = np.concatenate(self._runs, axis=1)
        runs = runs[:, np.argsort(runs[0], kind="stable")]
        # A run within an earlier one would hide the rest of it from a search.
        reach = np.maximum.accumulate(runs[0] + runs[1])
        save(self._folder, Runs(*runs[:, run_starts(reach)]))
        return self._positions


class PositionTrack:
    def __init__(self, folder: Path) -> None:
        self._path, self._runs = folder / "scores.bin", load(Runs, folder)

    def at(self, locus: Array) -> Array:
        """NaN where the track has no score."""
        scores = np.full(len(locus), np.nan, np.float32)
        if not len(self._runs.start):
            return scores
        place = _place(locus)
        run = np.maximum(np.searchsorted(self._runs.start, place.astype(np.uint32), "right") - 1, 0)
        step = place - self._runs.start[run]
        inside = np.flatnonzero((step >= 0) & (step < self._runs.length[run]))
        for start in range(0, len(inside), _SCORES_PER_READ):
            rows = inside[start : start + _SCORES_PER_READ]
            word, slot = np.divmod(self._runs.first_score[run[rows]] + step[rows], 3)
            pages, page = np.unique(word // _PAGE_WORDS, return_inverse=True)
            words = read_pages(self._path, np.dtype(np.uint32), _PAGE_WORDS, pages)
            codes = (words[page * _PAGE_WORDS + word % _PAGE_WORDS] >> _SHIFTS[slot]) & 1023
            scores[rows] = codes / _STEPS
        return scores

    def highest(self, first: Array, last: Array) -> Array:
        """The highest score from each first locus to its last, inclusive."""
        _, locus = expand(first, last + 1)
        return np.fmax.reduceat(self.at(locus), offsets_of(last + 1 - first)[:-1])

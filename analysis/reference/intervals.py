"""Half-open intervals of 0-based loci, sorted by start. They may overlap."""

from dataclasses import dataclass

import numpy as np

from analysis.columns import Array, expand


@dataclass(frozen=True)
class Intervals:
    start0: Array
    end: Array
    reach: Array
    """The furthest end so far."""

    @classmethod
    def of(cls, start0: Array, end: Array) -> "Intervals":
        order = np.argsort(start0, kind="stable")
        return cls(start0[order], end[order], np.maximum.accumulate(end[order]))

    def merged(self) -> "Intervals":
        opens = np.concatenate([[True], self.start0[1:] > self.reach[:-1]])[: len(self.start0)]
        return Intervals.of(self.start0[opens], self.reach[np.roll(opens, -1)])

    def contains(self, locus0: Array) -> Array:
        return self.overlaps(locus0, locus0 + 1)

    def overlaps(self, start0: Array, end: Array) -> Array:
        if not len(self.start0) or not len(start0):
            return np.zeros(len(start0), bool)
        low, high = np.searchsorted(self.start0, [end.min(), end.max()])
        last = low + np.searchsorted(self.start0[low:high], end) - 1
        return (last >= 0) & (self.reach[last] > start0)

    def pairs(self, start0: Array, end: Array) -> tuple[Array, Array]:
        """(query, interval) for every overlap."""
        query, interval = expand(np.searchsorted(self.reach, start0, "right"), np.searchsorted(self.start0, end))
        overlap = self.end[interval] > start0[query]
        return query[overlap], interval[overlap]


@dataclass(frozen=True)
class Labels:
    code: Array
    """For each interval, an index into `text`."""
    text: Array


@dataclass(frozen=True)
class Regions:
    intervals: Intervals
    labels: Labels

    def labels_at(self, start0: int, end: int) -> list[str]:
        spans = self.intervals
        near = slice(spans.reach.searchsorted(start0, "right"), spans.start0.searchsorted(end))
        return self.labels.text[self.labels.code[near][spans.end[near] > start0]].tolist()

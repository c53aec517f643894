"""A variant as an edit of the genome: the bases that go, and those that take their place."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.columns import Array, Columns
from analysis.reference.sequence import Sequence

_WINDOW = 64


@dataclass(frozen=True)
class Changes(Columns):
    start0: Array
    end: Array
    """The replaced bases, without the anchor base. There are none for an insertion."""
    removed: Array
    inserted: Array
    growth: Array
    """Bases gained; negative for a deletion."""
    slack: Array
    """How far right an indel can slide within a repeat."""
    verified: Array
    """The genome's sequence is installed here, and agrees with REF."""

    def slid(self, rightward: Array) -> "Changes":
        """Some of them at their rightmost place. HGVS puts an indel as far 3' on its transcript as it goes."""
        shift, inserted = np.where(rightward, self.slack, 0), self.inserted.copy()
        for row in np.flatnonzero((shift > 0) & (self.growth > 0)).tolist():
            turn = shift[row] % len(inserted[row])
            inserted[row] = inserted[row][turn:] + inserted[row][:turn]
        return replace(self, start0=self.start0 + shift, end=self.end + shift, inserted=inserted)


def changes_of(locus: Array, ref: Array, alt: Array, verified: Array, genome: Sequence | None) -> Changes:
    ref_length, alt_length = (np.fromiter(map(len, bases), np.int64, len(bases)) for bases in (ref, alt))
    slack = np.zeros(len(locus), np.int64)
    change = Changes(
        locus - 1, locus - 1 + ref_length, ref.copy(), alt.copy(), alt_length - ref_length, slack, verified
    )
    for row in np.flatnonzero(change.growth).tolist():
        old, new = ref[row], alt[row]
        if old[0] == new[0]:
            change.start0[row], old, new = change.start0[row] + 1, old[1:], new[1:]
        elif old[-1] == new[-1]:
            change.end[row], old, new = change.end[row] - 1, old[:-1], new[:-1]
        change.removed[row], change.inserted[row] = old, new
        if genome and verified[row] and not (old and new):
            slack[row] = _slack_of(int(change.end[row]), old or new, genome)
    return change


def _slack_of(end: int, bases: str, genome: Sequence) -> int:
    """How far right a pure insertion or deletion of these bases, ending at this locus, can slide unchanged."""
    slack = 0
    while ahead := genome.fetch(end + slack, end + slack + _WINDOW):
        for base in ahead:
            if base != bases[slack % len(bases)] or base == "N":
                return slack
            slack += 1
    return slack

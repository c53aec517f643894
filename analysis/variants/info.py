"""Named values out of a block's INFO column."""

import numpy as np

from analysis.columns import Array
from analysis.variants.alleles import Alleles
from analysis.variants.spans import Spans


class Info:
    def __init__(self, column: Spans) -> None:
        self._column = column
        self._line, _, self._items = column.split(b";")
        self._heads = self._items.head()

    def text(self, name: str) -> Spans:
        """The value on each line; empty where the line lacks the field."""
        prefix = f"{name}=".encode()
        items = self._items.starting_with(prefix, self._heads)
        start, end = self._column.start.copy(), self._column.start.copy()
        start[self._line[items]] = self._items.start[items] + len(prefix)
        end[self._line[items]] = self._items.end[items]
        return Spans(self._column.text, start, end)

    def of_alleles(self, name: str, alleles: Alleles, line: Array | None = None) -> Spans:
        """Each allele's own value: empty unless the field has one for each ALT, with or without one for REF.

        `line` gives each allele's row of this column, where that isn't its line in the block.
        """
        line = alleles.line if line is None else line
        owner, place, values = self.text(name).compact().split(b",")
        first, count = np.flatnonzero(place == 0)[line], np.bincount(owner, minlength=len(self._column))[line]
        with_ref = count == alleles.siblings + 1
        usable = with_ref | (count == alleles.siblings)
        chosen = values[np.where(usable, first + alleles.number - 1 + with_ref, first)]
        return Spans(chosen.text, chosen.start, np.where(usable, chosen.end, chosen.start))

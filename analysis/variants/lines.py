"""Tab-separated files, read a block at a time on threads. Samples and reference data both come through here."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np

from analysis.columns import Array
from analysis.errors import InputError
from analysis.variants.blocks import MAX_LINE_BYTES, TRUNCATED, Block, map_in_order, open_blocks
from analysis.variants.spans import PAD, Spans

T = TypeVar("T")
Progress = Callable[[float], None]

_HEADER_LINES = re.compile(rb"(?:#[^\n]*\n|[ \t\r]*\n)*+")


class BadLine(Exception):
    """Raised within a block, which doesn't know how many lines came before it."""

    def __init__(self, line_in_block: int, problem: str) -> None:
        self.line_in_block, self.problem = line_in_block, problem


@dataclass(frozen=True)
class Lines:
    """The lines of a block that aren't blank."""

    text: Array
    separators: Array
    """Positions of every tab and line end, after one that stands for the end of the line before the block."""
    first: Array
    """For each line, the index in `separators` of the line end before it."""
    number: Array
    unterminated: bool

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: Array) -> "Lines":
        return replace(self, first=self.first[rows], number=self.number[rows])

    def column(self, index: int) -> Spans:
        at = self.first + index
        start, end = self.separators[at] + 1, self.separators[at + 1]
        return Spans(self.text, start, end - (self.text[end - 1] == ord("\r")))

    def refuse(self, bad: Array, problem: str, values: Spans | None = None) -> None:
        """Stop at the first bad line, if any. `problem` may quote its value with {}."""
        if bad.any():
            row = np.flatnonzero(bad)[:1]
            value = values[row].strings()[0][:40] if values else ""
            raise BadLine(int(self.number[row[0]]), problem.format(repr(value)))


def split_lines(block: Block, columns: int) -> tuple[Lines, int]:
    """The block's lines, each checked to have `columns` fields, and how many there were with the blank ones."""
    text = np.frombuffer(block.text, np.uint8)
    is_separator = text <= ord("\n")
    is_separator[len(PAD) - 1] = True
    separators = np.flatnonzero(is_separator)
    last = np.flatnonzero(text[separators] == ord("\n"))
    first = np.concatenate([[0], last])[:-1]
    opening = text[separators[first] + 1]
    keep = np.ones(len(first), bool)
    for line in np.flatnonzero((last - first != columns) | (opening <= ord("#"))).tolist():
        content = block.text[separators[first[line]] + 1 : separators[last[line]]]
        found = int(last[line] - first[line])
        if not content.strip():
            keep[line] = False
        elif content.startswith(b"#"):
            raise BadLine(line, "is a header line among the records. Were several files joined into one?")
        elif found < columns and block.unterminated:
            raise InputError(TRUNCATED.format("its last line stops part-way"))
        elif found < columns or content.rstrip().count(b"\t") >= columns:
            raise BadLine(line, f"has {found} tab-separated columns where {columns} are expected.")
    return Lines(text, separators, first[keep], np.flatnonzero(keep), block.unterminated), len(first)


@dataclass
class Table:
    header: list[str]
    """The lines that start with # at the top of the file."""
    _pool: Executor
    _blocks: Iterator[Block]
    _lines_read: int

    def map(self, work: Callable[[Lines], T], columns: int, progress: Progress | None = None) -> Iterator[T]:
        """`work` of each block, in file order. It runs on threads."""

        def run(block: Block) -> tuple[T, int, float]:
            lines, count = split_lines(block, columns)
            return work(lines), count, block.share_read

        try:
            for result, count, share_read in map_in_order(self._pool, run, self._blocks):
                self._lines_read += count
                if progress:
                    progress(share_read)
                yield result
        except BadLine as error:
            raise InputError(f"Line {self._lines_read + error.line_in_block + 1:,} {error.problem}") from None

    def first_line(self) -> str:
        """The first line after the header, or nothing. It is not consumed."""
        for block in self._blocks:
            self._blocks = chain([block], self._blocks)
            return block.text[len(PAD) : block.text.index(b"\n")].decode(errors="replace").rstrip("\r")
        return ""


@contextmanager
def open_table(path: Path) -> Iterator[Table]:
    with open_blocks(path) as (pool, blocks):
        header = b""
        for block in blocks:
            found = _HEADER_LINES.match(block.text, len(PAD))
            assert found
            header += found[0]
            if len(header) > MAX_LINE_BYTES:
                raise InputError(f"The file's header is longer than the limit of {MAX_LINE_BYTES >> 20} MB.")
            if found.end() < len(block.text) - len(PAD):
                blocks = chain([replace(block, text=PAD + block.text[found.end() :])], blocks)
                break
        lines = [line.rstrip() for line in header.decode(errors="replace").replace("\xa0", " ").split("\n")]
        yield Table([line for line in lines if line], pool, blocks, header.count(b"\n"))

"""What the importers share: small tables into pandas, and large ones a block at a time."""

import csv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from analysis.columns import Array
from analysis.errors import InputError, listed
from analysis.variants.blocks import open_blocks
from analysis.variants.genome import LENGTHS, MT, Assembly, contig_code, contig_of, position_of
from analysis.variants.header import Header, read_header
from analysis.variants.lines import Lines, open_table
from analysis.variants.spans import PAD

T = TypeVar("T")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which file an error is about. Parsers raise ValueError or SyntaxError for a file of the wrong format."""
    try:
        yield
    except (InputError, ValueError, SyntaxError) as error:
        raise InputError(f"{path.name}: {error}") from None


def contents(path: Path) -> BytesIO:
    with open_blocks(path) as (_, blocks):
        return BytesIO(b"".join(block.text[len(PAD) : -len(PAD)] for block in blocks))


def read_frame(
    path: Path, columns: list[str] | None = None, *, skip: tuple[bytes, ...] = (), **options: Any
) -> pd.DataFrame:
    """A tab-separated table as text, less its leading lines that start with any of `skip`. It must have `columns`."""
    with naming(path):
        text, start = contents(path), 0
        while skip and text.readline().startswith(skip):
            start = text.tell()
        text.seek(start)
        options = {"sep": "\t", "quoting": csv.QUOTE_NONE, "dtype": str, "keep_default_na": False, **options}
        frame = pd.read_csv(text, usecols=(lambda name: name in columns) if columns else None, **options)
        require_columns(list(frame.columns), columns or [])
    return frame


def require_columns(present: list[str], wanted: list[str]) -> None:
    if missing := [name for name in wanted if name not in present]:
        raise InputError(f"It lacks the columns {listed(missing)}.")


def contig_codes(names: pd.Series) -> Array:
    return names.map({name: contig_code(name) for name in names.unique()}).to_numpy(np.int64)


def refuse_other_assembly(locus: Array, assembly: Assembly | None) -> None:
    assert assembly
    contig = contig_of(locus)
    if ((position_of(locus) > LENGTHS[assembly][contig]) & (contig > 0) & (contig != MT)).any():
        raise InputError(f"It has positions past the end of a chromosome of {assembly}. Is it on another assembly?")


def map_vcfs(paths: list[Path], assembly: Assembly | None, work: Callable[[Header, Lines], T]) -> Iterator[T]:
    assert assembly
    for path in paths:
        with naming(path), open_table(path) as table:
            header = read_header(table)
            if any(LENGTHS[assembly][code] != length for code, length in header.contig_lengths.items() if code != MT):
                raise InputError(f"Its contig lengths are not those of {assembly}.")
            yield from table.map(partial(work, header), header.columns)

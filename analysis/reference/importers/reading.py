"""What the importers share: small tables into pandas, and large ones a block at a time."""

import csv
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from analysis.columns import Array
from analysis.errors import InputError, listed
from analysis.variants.blocks import open_blocks
from analysis.variants.genome import LENGTHS, MT, Assembly, contig_code, contig_of, position_of
from analysis.variants.header import Header, read_header
from analysis.variants.lines import Lines, Table, open_table
from analysis.variants.spans import PAD

T = TypeVar("T")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say which file an error is about. Parsers raise all of these for a file of the wrong format."""
    try:
        yield
    except (InputError, ValueError, LookupError, SyntaxError, BadZipFile, zlib.error) as error:
        raise InputError(f"{path.name}: {str(error).removeprefix(f'{path.name}: ')}") from None


def contents(path: Path) -> BytesIO:
    with open_blocks(path) as (_, blocks):
        return BytesIO(b"".join(block.text[len(PAD) : -len(PAD)] for block in blocks))


def read_frames(
    path: Path,
    columns: Sequence[str] = (),
    *,
    optional: Sequence[str] = (),
    skip: tuple[bytes, ...] = (),
    **options: Any,
) -> Iterator[pd.DataFrame]:
    """A table as text, a block at a time, less its leading lines that start with any of `skip`.

    With `columns`, the first line names the columns and only those are read. An `optional` one may be absent.
    """
    options = {
        "sep": "\t",
        "quoting": csv.QUOTE_NONE,
        "dtype": str,
        "keep_default_na": False,
        "index_col": False,
        **options,
    }
    options |= {"usecols": lambda name: name in columns or name in optional} if columns else {"header": None}
    with naming(path), open_blocks(path) as (_, blocks):
        heading = None
        for block in blocks:
            text = block.text[len(PAD) : -len(PAD)]
            if heading is None:
                while skip and text.startswith(skip):
                    text = text.partition(b"\n")[2]
                if not text:
                    continue
                heading = text[: text.index(b"\n") + 1] if columns else b""
            else:
                text = heading + text
            frame = pd.read_csv(BytesIO(text), encoding_errors="replace", **options)
            require_columns(list(frame.columns), columns)
            yield frame.assign(**{name: "" for name in optional if name not in frame})
        if heading is None:
            raise InputError("It has no rows.")


def read_frame(path: Path, columns: Sequence[str] = (), **options: Any) -> pd.DataFrame:
    return pd.concat(read_frames(path, columns, **options), ignore_index=True)


def first_line(path: Path) -> str:
    """The first that isn't a comment (##)."""
    with naming(path), open_table(path) as table:
        return next((line for line in table.header if not line.startswith("##")), "") or table.first_line()


def column_names(table: Table) -> list[str]:
    return "".join(table.header[-1:]).removeprefix("#").split("\t")


def is_hg19_chrm(lines: Lines, assembly: Assembly | None) -> Array:
    """UCSC's hg19, whose name this is, has another mitochondrial sequence than the rCRS."""
    return lines.column(0).equals(b"chrM") & (assembly == Assembly.GRCH37)


def require_columns(present: list[str], wanted: Sequence[str]) -> None:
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
            lengths = {code: length for code, length in header.contig_lengths.items() if code != MT}
            mitochondrial = contig_code(table.first_line().partition("\t")[0]) == MT  # the rCRS serves both assemblies
            if not mitochondrial and any(LENGTHS[assembly][code] != length for code, length in lengths.items()):
                raise InputError(f"Its contig lengths are not those of {assembly}.")
            yield from table.map(partial(work, header), header.columns)

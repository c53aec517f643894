"""How a part of a release sits on disk: arrays that are mapped, and large files that are read by the page."""

import json
import os
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from analysis.columns import Array, objects, run_starts

T = TypeVar("T")


def save(folder: Path, table: Any) -> None:
    """Each field of a dataclass of arrays in its own file: text as JSON, numbers as .npy."""
    for field in fields(table):
        values, stem = getattr(table, field.name), f"{type(table).__name__}.{field.name}"
        if values.dtype == object:
            (folder / f"{stem}.json").write_text(json.dumps(values.tolist()))
        else:
            np.save(folder / f"{stem}.npy", values)


def load(kind: type[T], folder: Path) -> T:
    def column(stem: str) -> Array:
        text = folder / f"{stem}.json"
        return objects(json.loads(text.read_bytes())) if text.exists() else mapped(folder / f"{stem}.npy")

    return kind(*(column(f"{kind.__name__}.{field.name}") for field in fields(kind)))  # type: ignore[arg-type]


def mapped(path: Path) -> Array:
    return np.asarray(np.load(path, mmap_mode="r"))


def mapped_raw(path: Path, dtype: type) -> Array:
    return np.asarray(np.memmap(path, dtype, "r")) if path.stat().st_size else np.zeros(0, dtype)


def read_pages(path: Path, dtype: np.dtype[Any], page_rows: int, pages: Array) -> Array:
    """The rows of the given ascending pages, end to end.

    Mapping would do, but each fault maps its neighbours too, and scattered look-ups would then hold gigabytes.
    """
    page_bytes = page_rows * dtype.itemsize
    starts = np.flatnonzero(run_starts(pages - np.arange(len(pages))))
    sizes, offsets = np.diff(starts, append=len(pages)) * page_bytes, pages[starts] * page_bytes
    with path.open("rb", buffering=0) as file:
        descriptor = file.fileno()
        pieces = [
            os.pread(descriptor, size, offset) for size, offset in zip(sizes.tolist(), offsets.tolist(), strict=True)
        ]
    return np.frombuffer(b"".join(pieces), dtype)

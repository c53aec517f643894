"""Fixed-width rows sorted by allele key. Sized for gnomAD: built and read without holding it in memory."""

import json
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from analysis.columns import Array, best_of_groups, find_sorted, run_starts
from analysis.reference.storage import mapped_raw, read_pages
from analysis.variants.alleles import HASH_BITS
from analysis.variants.genome import CONTIG_NAMES, contig_of

PAGE_ROWS = 64
_WINDOW_BITS = 23
"""Rows are sorted one window of the genome at a time, 8 Mb of it."""
_KEYS_PER_READ = 20_000


def make_rows(dtype: np.dtype[Any], **columns: Array | float) -> Array:
    rows = np.zeros(np.size(columns["key"]), dtype)
    for name, values in columns.items():
        rows[name] = values
    return rows


def write_allele_table(
    folder: Path,
    dtype: np.dtype[Any],
    batches: Iterable[Array],
    prefer: Callable[[Array], Array],
    on_sorted: Callable[[Array], object] | None = None,
) -> int:
    """Batches come in any order. Of rows with one key, the lowest by `prefer` stays. Returns the row count."""
    for rows in batches:
        window = rows["key"] >> (HASH_BITS + _WINDOW_BITS)
        order = np.argsort(window, kind="stable")
        starts = np.flatnonzero(run_starts(window[order]))
        for group in np.split(order, starts)[1:]:
            with (folder / f"{window[group[0]]:05}.spill").open("ab") as spill:
                spill.write(rows[group].tobytes())
    by_contig = np.zeros(len(CONTIG_NAMES), np.int64)
    with (folder / "rows.bin").open("wb") as table, (folder / "fence.bin").open("wb") as fence:
        for path in sorted(folder.glob("*.spill")):
            rows = np.fromfile(path, dtype)
            if not (np.diff(rows["key"]) > 0).all():
                rows = rows[best_of_groups(rows["key"], prefer(rows))]
            table.write(rows.tobytes())
            fence.write(rows["key"][-by_contig.sum() % PAGE_ROWS :: PAGE_ROWS].tobytes())
            by_contig[contig_of(rows["key"][0] >> HASH_BITS)] += len(rows)
            if on_sorted:
                on_sorted(rows)
            path.unlink()
    (folder / "table.json").write_text(json.dumps({"columns": dtype.descr, "by_contig": by_contig.tolist()}))
    return int(by_contig.sum())


class AlleleTable:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        described = json.loads((folder / "table.json").read_bytes())
        self.dtype = np.dtype([tuple(column) for column in described["columns"]])
        self.has_contig: Array = np.array(described["by_contig"]) > 0

    @cached_property
    def _fence(self) -> Array:
        """The first key of each page."""
        return mapped_raw(self.folder / "fence.bin", np.int64)

    def lookup(self, keys: Array) -> tuple[Array, Array]:
        """(found, row) for each key; the row is all zeros where it wasn't found."""
        found, rows = np.zeros(len(keys), bool), np.zeros(len(keys), self.dtype)
        for start in range(0, len(keys), _KEYS_PER_READ):
            batch = keys[start : start + _KEYS_PER_READ]
            pages = np.unique(np.searchsorted(self._fence, batch, "right") - 1)
            candidates = read_pages(self.folder / "rows.bin", self.dtype, PAGE_ROWS, pages[pages >= 0])
            here, index = find_sorted(np.ascontiguousarray(candidates["key"]), batch)
            found[start : start + len(batch)] = here
            rows[start + np.flatnonzero(here)] = candidates[index[here]]
        return found, rows

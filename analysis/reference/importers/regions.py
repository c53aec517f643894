"""Labelled intervals: what regulatory elements, TADs, enhancer-gene links and cytobands have in common."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.columns import objects, run_starts
from analysis.reference.build import Job
from analysis.reference.importers.reading import contig_codes, naming, read_frames
from analysis.reference.intervals import Intervals, Labels
from analysis.reference.storage import save
from analysis.variants.genome import locus_of


def bed_rows(path: Path) -> Iterator[pd.DataFrame]:
    return read_frames(path, skip=(b"#", b"track", b"browser", b"chrom\t"))


def write_regions(job: Job, path: Path, batches: Iterable[tuple[pd.Series, pd.Series, pd.Series, pd.Series]]) -> int:
    """Each batch is (chromosome, 0-based start, end, label)."""
    codes: dict[str, int] = {}
    parts = [np.zeros((3, 0), np.int64)]
    with naming(path):
        for chrom, start0, end, label in batches:
            contig = contig_codes(chrom)
            code = label.map({text: codes.setdefault(text, len(codes)) for text in label.unique()})
            rows = np.array(
                [*(locus_of(contig, edge.astype(np.int64).to_numpy()) for edge in (start0, end)), code], np.int64
            )
            parts.append(rows[:, (contig > 0) & (rows[1] > rows[0])])
    joined = np.concatenate(parts, axis=1)
    joined = joined[:, np.lexsort(joined[::-1])]
    start_locus, end_locus, label_code = joined[:, run_starts(*joined)]
    save(job.out, Intervals.of(start_locus, end_locus))
    save(job.out, Labels(label_code.astype(np.uint32), objects(codes)))
    return len(label_code)

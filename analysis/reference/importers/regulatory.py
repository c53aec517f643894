"""Enhancers and other regulatory elements, from a BED file."""

import numpy as np

from analysis.reference.build import Job
from analysis.reference.importers.reading import contig_codes, naming, read_frame
from analysis.reference.intervals import Intervals
from analysis.reference.storage import save
from analysis.variants.genome import locus_of


def build(job: Job) -> int:
    path = job.source.file("bed")
    bed = read_frame(path, skip=(b"#", b"track", b"browser", b"chrom\t"), header=None)
    with naming(path):
        chrom, start0, end = (bed[column] for column in bed.columns[:3])
        contig = contig_codes(chrom)
        start_locus, end_locus = (locus_of(contig, edge.astype(np.int64).to_numpy()) for edge in (start0, end))
    keep = (contig > 0) & (end_locus > start_locus)
    save(job.out, Intervals.of(start_locus[keep], end_locus[keep]))
    return int(keep.sum())

"""ReMM's published table: contig, 1-based position, score."""

import numpy as np

from analysis.columns import Array
from analysis.reference.build import Job
from analysis.reference.importers.reading import is_hg19_chrm, naming, refuse_other_assembly
from analysis.reference.position_track import TrackWriter
from analysis.variants.alleles import read_loci
from analysis.variants.genome import locus_of
from analysis.variants.lines import Lines, open_table


def build(job: Job) -> int:
    def read(lines: Lines) -> tuple[Array, Array]:
        contig, pos = read_loci(lines)
        column = lines.column(2)
        score, locus = column.floats(), locus_of(contig, pos)
        lines.refuse((score < 0) | (score > 1), "has the score {}, but ReMM runs from 0 to 1.", column)
        refuse_other_assembly(locus, job.source.assembly)
        keep = (contig > 0) & ~np.isnan(score) & ~is_hg19_chrm(lines, job.source.assembly)
        return locus[keep], score[keep]

    track = TrackWriter(job.out)
    for path in job.source.files["scores"]:
        with naming(path), open_table(path) as table:
            for batch in table.map(read, columns=3):
                track.add(*batch)
    return track.finish()

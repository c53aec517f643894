"""CADD's tables: all SNVs, and the indels that it has scored."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from analysis.columns import Array
from analysis.reference.build import Job
from analysis.reference.importers.predictor import leading_alleles, write_scores
from analysis.reference.importers.reading import column_names, naming, refuse_other_assembly, require_columns
from analysis.reference.position_track import TrackWriter
from analysis.reference.scores import CADD_TRACK_SCALE, CADD_TRACKS, cadd_track_of
from analysis.variants.alleles import Alleles
from analysis.variants.lines import Lines, open_table
from analysis.variants.measures import Measure


def build(job: Job) -> int:
    tracks = [TrackWriter(job.out / name) for name in CADD_TRACKS]

    def read(column: int, lines: Lines) -> tuple[Alleles, Array]:
        alleles = leading_alleles(lines)
        refuse_other_assembly(alleles.locus, job.source.assembly)
        return alleles, lines.column(column).floats()[alleles.line]

    def indels() -> Iterator[tuple[Array, Array]]:
        """Sends the SNVs to their tracks on the way."""
        for path in job.source.files["scores"]:
            with naming(path), open_table(path) as table:
                names = column_names(table)
                require_columns(names, ["Chrom", "Pos", "Ref", "Alt", "PHRED"])
                for alleles, phred in table.map(partial(read, names.index("PHRED")), len(names)):
                    snv = (alleles.ref.length == 1) & (alleles.alt.length == 1)
                    which = cadd_track_of(*(bases.text[bases.start] for bases in (alleles.ref, alleles.alt)))
                    for index, track in enumerate(tracks):
                        rows = snv & (which == index) & ~np.isnan(phred)
                        track.add(alleles.locus[rows], np.clip(phred[rows] / CADD_TRACK_SCALE, 0, 1))
                    yield alleles.key[~snv], phred[~snv]

    return write_scores(job, Measure.CADD, indels()) + sum(track.finish() for track in tracks)

"""SpliceAI's precomputed VCFs. An allele's score is its largest delta; the many that score 0.00 are not kept."""

import numpy as np

from analysis.columns import Array
from analysis.reference.build import Job
from analysis.reference.importers.predictor import write_scores
from analysis.reference.importers.reading import map_vcfs
from analysis.variants.alleles import vcf_alleles
from analysis.variants.header import INFO, Header
from analysis.variants.info import Info
from analysis.variants.lines import Lines
from analysis.variants.measures import Measure

_DELTAS = range(2, 6)
"""In ALLELE|SYMBOL|DS_AG|DS_AL|DS_DG|DS_DL|..., with an entry for each gene."""


def build(job: Job) -> int:
    def read(header: Header, lines: Lines) -> tuple[Array, Array]:
        alleles = vcf_alleles(lines).sequences()
        lines[alleles.line].refuse(alleles.siblings > 1, "has several ALT alleles. Split them first.")
        line, _, entries = Info(lines.column(INFO)).text("SpliceAI").split(b",")
        entry, place, fields = entries.split(b"|")
        deltas = (place >= _DELTAS.start) & (place < _DELTAS.stop) & ~fields.equals(b"0.00")
        highest = np.zeros(len(lines))
        np.fmax.at(highest, line[entry[deltas]], fields[deltas].floats())
        alleles = alleles[highest[alleles.line] > 0]
        return alleles.key, highest[alleles.line]

    return write_scores(job, Measure.SPLICEAI, map_vcfs(job.source.files["scores"], job.source.assembly, read))

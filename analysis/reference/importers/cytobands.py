"""UCSC's cytoBand table."""

from analysis.reference.build import Job
from analysis.reference.importers.regions import bed_rows, write_regions


def build(job: Job) -> int:
    path = job.source.file("bed")
    return write_regions(job, path, ((r[0], r[1], r[2], r[0].str.removeprefix("chr") + r[3]) for r in bed_rows(path)))

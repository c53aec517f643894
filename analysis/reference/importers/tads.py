"""Topologically associating domains, from a BED file."""

from analysis.reference.build import Job
from analysis.reference.importers.regions import bed_rows, write_regions


def build(job: Job) -> int:
    path = job.source.file("bed")
    return write_regions(job, path, ((rows[0], rows[1], rows[2], rows[0]) for rows in bed_rows(path)))

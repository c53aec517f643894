"""Enhancer-gene links: ABC or ENCODE-rE2G predictions, or a BED file with the gene in its fourth column."""

from analysis.reference.build import Job
from analysis.reference.importers.reading import first_line, read_frames
from analysis.reference.importers.regions import bed_rows, write_regions


def build(job: Job) -> int:
    path = job.source.file("table")
    names = first_line(path).split("\t")
    columns: list[str] | list[int] = [0, 1, 2, 3]
    frames = bed_rows(path)
    if "TargetGene" in names:
        columns = [names[0], "start", "end", "TargetGene"]
        frames = read_frames(path, columns, skip=(b"##",))
    chrom, start0, end, gene = columns
    return write_regions(job, path, ((rows[chrom], rows[start0], rows[end], rows[gene]) for rows in frames))

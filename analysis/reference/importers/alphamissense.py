"""AlphaMissense's table of all missense substitutions."""

from analysis.columns import Array
from analysis.reference.build import Job
from analysis.reference.importers.predictor import leading_alleles, write_scores
from analysis.reference.importers.reading import column_names, naming, require_columns
from analysis.variants.lines import Lines, open_table
from analysis.variants.measures import Measure


def build(job: Job) -> int:
    path = job.source.file("scores")
    with naming(path), open_table(path) as table:
        names = column_names(table)
        require_columns(names, ["CHROM", "POS", "REF", "ALT", "am_pathogenicity"])

        def read(lines: Lines) -> tuple[Array, Array]:
            alleles = leading_alleles(lines)
            return alleles.key, lines.column(names.index("am_pathogenicity")).floats()[alleles.line]

        return write_scores(job, Measure.ALPHAMISSENSE, table.map(read, len(names)))

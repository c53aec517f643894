"""Regulatory elements: Ensembl's build as GFF, or any BED, such as FANTOM5's, ENCODE's cCREs or REMO."""

import pandas as pd

from analysis.reference.build import Job
from analysis.reference.importers.gff import attribute, gff_rows
from analysis.reference.importers.regions import bed_rows, write_regions

_CLASSES = {
    "PLS": "promoter",
    "pELS": "proximal enhancer",
    "dELS": "distal enhancer",
    **dict.fromkeys(["CA-CTCF", "CTCF-only", "CTCF_binding_site"], "CTCF binding site"),
    **dict.fromkeys(["CA", "CA-H3K4me3", "DNase-H3K4me3", "DNase-only", "open_chromatin_region"], "open chromatin"),
    **dict.fromkeys(["CA-TF", "TF", "TF_binding_site"], "TF binding site"),
    **{name: name.replace("_", " ") for name in ("enhancer", "promoter", "promoter_flanking_region")},
}


def build(job: Job) -> int:
    (role,) = job.source.files
    path, origin = job.source.file(role), f" ({job.source.origin})" if job.source.origin else ""

    def labels(*columns: pd.Series) -> pd.Series:
        """From the first column that names a class. ENCODE's layouts put it in different ones."""
        found = pd.Series(None, columns[0].index, dtype=str)
        for column in columns:
            found = found.fillna(column.str.removesuffix(",CTCF-bound").map(_CLASSES))
        return found.fillna("regulatory element") + origin

    if role == "gff":
        named = ((rows, attribute(rows, "feature_type").fillna("").str.lower()) for rows in gff_rows(path))
        return write_regions(job, path, ((r.chrom, r.start0, r.end, labels(r.type, kind)) for r, kind in named))
    return write_regions(
        job, path, ((r[0], r[1], r[2], labels(*(r[c] for c in r.columns[2:10]))) for r in bed_rows(path))
    )

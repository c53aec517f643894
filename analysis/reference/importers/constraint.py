"""gnomAD's constraint metrics, version 4 or 2.1.1."""

import pandas as pd

from analysis.reference.build import Job
from analysis.reference.importers.gene_ids import genes_named, save_gene_notes
from analysis.reference.importers.reading import read_frame

_METRICS = {
    "loeuf": ("lof.oe_ci.upper", "oe_lof_upper"),
    "pli": ("lof.pLI", "pLI"),
    "missense_z": ("mis.z_score", "mis_z"),
}


def build(job: Job) -> int:
    """Of several files, the first that has a gene counts: version 4.1 lacks X and Y, and 2.1.1 can fill them in."""
    optional = ["gene_id", "mane_select", "canonical", *(name for names in _METRICS.values() for name in names)]
    tables = (read_frame(path, ["gene"], optional=optional) for path in job.source.files["table"])
    table = pd.concat(t.sort_values(["mane_select", "canonical"], ascending=False, kind="stable") for t in tables)
    table = table.reset_index(drop=True)
    gene = genes_named(job, table.gene_id)
    metrics = pd.DataFrame(
        {key: pd.to_numeric(table[new] + table[old], errors="coerce") for key, (new, old) in _METRICS.items()}
    )
    metrics = metrics.set_axis(gene.where(gene > 0, genes_named(job, table.gene))).dropna().round(3)
    metrics = metrics[~metrics.index.duplicated()]
    return save_gene_notes(job, pd.Series(metrics.to_dict("records"), metrics.index))

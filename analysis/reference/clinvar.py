"""ClinVar's classes, and the row that a release keeps for each allele."""

from enum import IntEnum

import numpy as np

from analysis.columns import Array

ROW = np.dtype(
    [("key", "<i8"), ("id", "<u4"), ("significance", "u1"), ("stars", "u1"), ("low_penetrance", "?"), ("effect", "u1")]
)
PATHOGENIC_KEYS = "pathogenic.keys.bin"


class Significance(IntEnum):
    NONE = 0
    PATHOGENIC = 1
    PATHOGENIC_OR_LIKELY = 2
    LIKELY_PATHOGENIC = 3
    CONFLICTING_WITH_PATHOGENIC = 4
    CONFLICTING = 5
    UNCERTAIN = 6
    RISK_ALLELE = 7
    OTHER = 8
    LIKELY_BENIGN = 9
    BENIGN_OR_LIKELY = 10
    BENIGN = 11


LABELS = np.array([
    None, "Pathogenic", "Pathogenic/Likely pathogenic", "Likely pathogenic", "Conflicting, some pathogenic",
    "Conflicting", "Uncertain significance", "Risk allele", "Other", "Likely benign", "Benign/Likely benign", "Benign",
])  # fmt: skip


def is_known_pathogenic(rows: Array) -> Array:
    """Pathogenic or likely so, with criteria given and no conflict. These skip the frequency filter."""
    significance = rows["significance"]
    return (significance > Significance.NONE) & (significance <= Significance.LIKELY_PATHOGENIC) & (rows["stars"] >= 1)

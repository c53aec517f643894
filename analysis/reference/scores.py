"""Per-allele predictor scores in an allele table: a 16-bit column for each `Measure` that the source has."""

from typing import Any

import numpy as np

from analysis.columns import Array
from analysis.variants.embedded import Measure

_MISSING = 0xFFFF


def _scale(measure: Measure) -> int:
    return 100 if measure == Measure.CADD else 10_000


def score_columns(measures: list[Measure]) -> list[tuple[str, str]]:
    return [(measure.name, "<u2") for measure in measures]


def encode(measure: Measure, values: Array) -> Array:
    return np.where(np.isnan(values), _MISSING, np.clip(np.rint(values * _scale(measure)), 0, _MISSING - 1))


def measures_in(dtype: np.dtype[Any]) -> list[Measure]:
    return [measure for measure in Measure if measure.name in (dtype.names or ())]


def decode(measure: Measure, rows: Array, found: Array) -> Array:
    codes = rows[measure.name]
    return np.where(found & (codes != _MISSING), codes / _scale(measure), np.nan)

"""The published variant score: rarity times predicted harm, from 0 to 1. The constants are Exomiser's."""

import numpy as np

from analysis.columns import Array
from analysis.variants.annotate import Annotated
from analysis.variants.consequence import Hits
from analysis.variants.effects import Effect, is_coding
from analysis.variants.embedded import Measure

MISSENSE_PREDICTORS = [Measure.SIFT, Measure.POLYPHEN, Measure.MUTATION_TASTER]
SUBSTITUTE_PREDICTORS = [Measure.REVEL, Measure.ALPHAMISSENSE]
"""For a missense variant that none of the paper's three has scored."""
UNPREDICTED_MISSENSE = 0.6

_BY_EFFECT = np.full(len(Effect), np.nan)
_BY_EFFECT[: Effect.START_LOST + 1] = 1.0
_BY_EFFECT[[Effect.INFRAME_INSERTION, Effect.INFRAME_DELETION]] = 0.85
_BY_EFFECT[Effect.SPLICE_REGION_VARIANT] = 0.8
_BY_EFFECT[[Effect.MISSENSE_VARIANT, Effect.CODING_SEQUENCE_VARIANT]] = UNPREDICTED_MISSENSE
_BY_EFFECT[[Effect.SYNONYMOUS_VARIANT, Effect.STOP_RETAINED_VARIANT]] = 0.1


def rarity(frequency: Array) -> Array:
    percent = 100 * frequency.astype(np.float64)
    return np.select([percent == 0, percent > 2], [1, 0], 1.13533 - 0.13533 * np.exp(np.minimum(percent, 2)))


def pathogenicity(effect: Array, scores: Array) -> Array:
    """NaN for a non-coding variant with no ReMM score."""
    predicted, substitute = (
        np.fmax.reduce(scores[:, tools], axis=1) for tools in (MISSENSE_PREDICTORS, SUBSTITUTE_PREDICTORS)
    )
    predicted = np.where(np.isnan(predicted), substitute, predicted)
    by_rule = _BY_EFFECT[effect]
    coding = np.where(
        (effect == Effect.MISSENSE_VARIANT) & ~np.isnan(predicted), predicted, np.fmax(predicted, by_rule)
    )
    return np.where(is_coding(effect), coding, scores[:, Measure.REMM])


def variant_scores(annotated: Annotated, hits: Hits, max_frequency: float) -> Array:
    # Unknown frequency earns no credit for rarity: it counts as the highest that would pass the filter.
    frequency = np.nan_to_num(annotated.population.frequency[hits.variant], nan=max_frequency)
    score = rarity(frequency) * pathogenicity(hits.effect, annotated.scores[hits.variant])
    # ClinVar's verdict is about the gene that the variant harms most, not one that it merely lies near.
    worst = np.full(len(annotated.variants), len(Effect))
    np.minimum.at(worst, hits.variant, hits.effect)
    counts = np.where(is_coding(worst[hits.variant]), is_coding(hits.effect), True)
    return np.where(annotated.known_pathogenic[hits.variant] & counts, 1.0, score)

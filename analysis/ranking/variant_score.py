"""The published variant score: rarity times predicted harm, from 0 to 1. The constants are Exomiser's."""

import numpy as np

from analysis.columns import Array
from analysis.inputs.settings import Settings
from analysis.variants.annotate import Annotated
from analysis.variants.effects import Effect, is_coding
from analysis.variants.hits import Hits
from analysis.variants.measures import Measure

SUBSTITUTE_PREDICTORS = [Measure.REVEL, Measure.ALPHAMISSENSE]
"""For a missense variant that none of the chosen predictors has scored."""
UNPREDICTED_MISSENSE = 0.6
UNKNOWN_FREQUENCY = 0.01
"""Unknown frequency earns no credit for rarity: it counts as the highest that passes the paper's filter."""

_BY_EFFECT = np.full(len(Effect), np.nan)
_BY_EFFECT[: Effect.START_LOST + 1] = 1.0
_BY_EFFECT[[Effect.INFRAME_INSERTION, Effect.INFRAME_DELETION]] = 0.85
_BY_EFFECT[Effect.SPLICE_REGION_VARIANT] = 0.8
_BY_EFFECT[[Effect.MISSENSE_VARIANT, Effect.CODING_SEQUENCE_VARIANT]] = UNPREDICTED_MISSENSE
_BY_EFFECT[[Effect.SYNONYMOUS_VARIANT, Effect.STOP_RETAINED_VARIANT]] = 0.1


def rarity(frequency: Array) -> Array:
    percent = 100 * frequency.astype(np.float64)
    return np.select([percent == 0, percent > 2], [1, 0], 1.13533 - 0.13533 * np.exp(np.minimum(percent, 2)))


def pathogenicity(effect: Array, scores: Array, settings: Settings) -> Array:
    """NaN for a non-coding variant that has no score."""
    scores = scores.astype(np.float64)
    scores[:, Measure.CADD] = 1 - 10 ** (-scores[:, Measure.CADD] / 10)

    def highest(measures: list[Measure]) -> Array:
        return np.fmax.reduce(scores[:, measures], axis=1, initial=np.nan)

    chosen = [Measure[name.upper()] for name in settings.coding_scores]
    predicted = highest([measure for measure in chosen if measure != Measure.SPLICEAI])
    predicted = np.where(np.isnan(predicted), highest(SUBSTITUTE_PREDICTORS), predicted)
    by_rule = np.fmax(predicted, _BY_EFFECT[effect])
    coding = np.where((effect == Effect.MISSENSE_VARIANT) & ~np.isnan(predicted), predicted, by_rule)
    score = np.where(is_coding(effect), coding, scores[:, settings.non_coding_measure])
    return np.fmax(score, scores[:, Measure.SPLICEAI]) if Measure.SPLICEAI in chosen else score


def variant_scores(annotated: Annotated, hits: Hits, settings: Settings) -> Array:
    frequency = np.nan_to_num(annotated.population.frequency[hits.variant], nan=UNKNOWN_FREQUENCY)
    score = rarity(frequency) * pathogenicity(hits.effect, annotated.scores[hits.variant], settings)
    # ClinVar's verdict is about the gene that the variant harms most, not one that it merely lies near.
    worst = np.full(len(annotated.variants), len(Effect))
    np.minimum.at(worst, hits.variant, hits.effect)
    counts = np.where(is_coding(worst[hits.variant]), is_coding(hits.effect), True)
    return np.where(annotated.known_pathogenic[hits.variant] & counts, 1.0, score)

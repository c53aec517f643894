"""Term-by-term evidence: which of a disease's features answers each of the patient's."""

from enum import IntEnum

import numpy as np

from analysis.columns import Array, expand, offsets_of
from analysis.phenotype.diseases import Diseases
from analysis.phenotype.ontology import Ontology

CLOSE_SHARE = 0.7
"""A related term explains a feature if it reaches this share of the feature's similarity to itself."""
_LEVELS, _TERM_BITS = 1000, 24


class Match(IntEnum):
    UNEXPLAINED = 0
    DISTANT = 1
    CLOSE = 2
    MORE_SPECIFIC = 3
    """The disease has a particular form of the patient's feature."""
    EXACT = 4


def best_matches(
    ontology: Ontology, diseases: Diseases, chosen: Array, query: list[int], similarity: Array
) -> tuple[Array, Array]:
    """(`Match`, the disease's term), each with a row for every chosen disease and a column for every query term."""
    start, end = diseases.first_term[chosen], diseases.first_term[chosen + 1]
    terms, starts = diseases.terms[expand(start, end)[1]], offsets_of(end - start)[:-1]
    best = np.zeros((len(chosen), len(query)), np.int64)
    for column, term in enumerate(query):
        share = similarity[column] / max(similarity[column, term], 1e-9)
        kind = np.where(share >= CLOSE_SHARE, Match.CLOSE, np.where(share > 0, Match.DISTANT, Match.UNEXPLAINED))
        kind[ontology.descendants(term)] = Match.MORE_SPECIFIC
        kind[term] = Match.EXACT
        merit = kind * (_LEVELS + 1) + (share * _LEVELS).astype(np.int64)
        best[:, column] = np.maximum.reduceat(((merit << _TERM_BITS) | np.arange(len(ontology)))[terms], starts)
    return (best >> _TERM_BITS) // (_LEVELS + 1), best & ((1 << _TERM_BITS) - 1)

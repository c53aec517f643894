"""Phenodigm (Smedley et al. 2013): how well each disease's features match a patient's."""

import numpy as np

from analysis.columns import Array
from analysis.phenotype.ontology import Ontology

MIN_INFORMATION = 2.5
"""Two terms match only if they share an ancestor at least this informative."""


def term_similarity(ontology: Ontology, query: list[int], min_information: float = MIN_INFORMATION) -> Array:
    """A row for each query term and a column for every term: sqrt(Jaccard index of ancestors * shared information)."""
    similarity = np.zeros((len(query), len(ontology)), np.float32)
    ancestor_count = np.diff(ontology.first_ancestor)
    for row, term in enumerate(query):
        shared, information = np.zeros(len(ontology), np.float32), np.zeros(len(ontology), np.float32)
        ancestors = ontology.ancestors(term)
        for ancestor in ancestors[np.argsort(ontology.information[ancestors])].tolist():
            below = ontology.descendants(ancestor)
            shared[below] += 1
            information[below] = ontology.information[ancestor]
        jaccard = shared / (len(ancestors) + ancestor_count - shared)
        similarity[row] = np.sqrt(jaccard * information) * (information >= min_information)
    return similarity


def phenodigm(similarity: Array, ideal: Array, first_term: Array, terms: Array) -> Array:
    """A score from 0 to 1 for each model, whose terms are `terms[first_term[i]:first_term[i + 1]]` (at least one).

    `ideal` is each query term's best possible similarity. Query terms that a model lacks lower its score; model
    terms that match nothing cost nothing.
    """
    starts = first_term[:-1]
    if not ideal.any():
        return np.zeros(len(starts))
    total = np.zeros(len(starts))
    for row in similarity:
        total += np.maximum.reduceat(row[terms], starts)
    best_for_term = similarity.max(axis=0)[terms].astype(np.float64)
    total += np.add.reduceat(best_for_term, starts)
    average = total / (len(ideal) + np.add.reduceat(best_for_term > 0, starts, dtype=np.int64))
    ideal = ideal.astype(np.float64)
    return np.minimum((np.maximum.reduceat(best_for_term, starts) / ideal.max() + average / ideal.mean()) / 2, 1)

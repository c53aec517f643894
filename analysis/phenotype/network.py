"""Genes that sit close to a well-matching gene in the protein interaction network."""

from dataclasses import dataclass

import numpy as np

from analysis.columns import Array, best_of_groups, expand

SEED_SCORE = 0.6
BASE_SCORE = 0.5


@dataclass(frozen=True)
class Walks:
    """Where a random walk with restart from each gene spends its time, sorted by that gene, less faint visits."""

    start: Array
    visited: Array
    share: Array


def score_neighbours(walks: Walks, direct: Array) -> tuple[Array, Array]:
    """(score, the seed that gave it) for each gene, from every gene's own best score."""
    seeds = np.flatnonzero(direct > SEED_SCORE).astype(walks.start.dtype)
    which, step = expand(np.searchsorted(walks.start, seeds), np.searchsorted(walks.start, seeds, "right"))
    gene, gain = walks.visited[step], direct[seeds[which]] * walks.share[step]
    best = best_of_groups(gene, -gain)
    score, seed = np.zeros(len(direct)), np.zeros(len(direct), np.int64)
    score[gene[best]], seed[gene[best]] = BASE_SCORE + gain[best], seeds[which[best]]
    return score, seed

"""Time the scoring of all genes against random profiles, with and without animal models and the network.

Usage: python -m benchmarks.phenotype RELEASE
"""

import statistics
import sys
import timeit
from functools import partial
from pathlib import Path

import numpy as np

from analysis.inputs.settings import SPECIES
from analysis.ranking.phenotype_score import score_genes
from analysis.reference.release import Release

if __name__ == "__main__":
    release, rng = Release(Path(sys.argv[1])), np.random.default_rng(1)
    for size in (5, 20, 50):
        profiles = [rng.choice(np.unique(release.diseases.terms), size).tolist() for _ in range(20)]
        for species in (("human",), SPECIES):
            times = [
                1000 * timeit.timeit(partial(score_genes, release, terms, species), number=1) for terms in profiles
            ]
            print(f"{size} terms, {species}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")

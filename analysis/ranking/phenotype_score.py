"""Every gene's match to the patient, overall and under each mode of inheritance."""

from dataclasses import dataclass

import numpy as np

from analysis.columns import Array, best_of_groups
from analysis.phenotype.diseases import Inheritance
from analysis.phenotype.phenodigm import phenodigm, term_similarity
from analysis.ranking.genotypes import MODES
from analysis.reference.release import Release

NO_DISEASE = -1
MODE_MISMATCH = 0.5
"""Exomiser's factor for a genotype that doesn't fit how the disease is inherited."""


@dataclass(frozen=True)
class PhenotypeScores:
    query: list[int]
    similarity: Array
    of_gene: Array
    by_mode: Array
    """A row for each of `MODES` and a column for each gene, as are `disease` and `fits_disease`."""
    disease: Array
    fits_disease: Array


def score_genes(release: Release, query: list[int]) -> PhenotypeScores:
    diseases, genes = release.diseases, len(release.genes)
    similarity = term_similarity(release.ontology, query)
    of_disease = phenodigm(similarity, similarity.max(axis=1), diseases.first_term, diseases.terms)
    gene, linked = diseases.link_gene, diseases.link_disease
    of_gene = np.zeros(genes)
    np.maximum.at(of_gene, gene, of_disease[linked])

    shape = (len(MODES), genes)
    by_mode, disease, fits_disease = np.zeros(shape), np.full(shape, NO_DISEASE), np.ones(shape, bool)
    for row, mode in enumerate(MODES):
        fits = diseases.link_modes & Inheritance[mode.name].value != 0
        score = of_disease[linked] * np.where(fits, 1, MODE_MISMATCH)
        best = best_of_groups(gene, -score, ~fits, diseases.modes[linked] == 0)
        by_mode[row, gene[best]], disease[row, gene[best]], fits_disease[row, gene[best]] = (
            score[best],
            linked[best],
            fits[best],
        )
    return PhenotypeScores(query, similarity, of_gene, by_mode, disease, fits_disease)

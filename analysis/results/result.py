"""Step 5: a ranking put into words and numbers, ready to be written or shown."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.columns import Array, run_starts
from analysis.inputs.family import Family
from analysis.phenotype.diseases import Inheritance
from analysis.phenotype.matches import Match, best_matches
from analysis.phenotype.profile import Profile
from analysis.ranking.genomiser import Ranking
from analysis.ranking.genotypes import MODES, NO_HIT
from analysis.ranking.phenotype_score import NO_DISEASE, PhenotypeScores
from analysis.reference.release import AssemblyData
from analysis.results.variant_evidence import VariantEvidence
from analysis.results.variant_rows import Table, VariantRows, numbers, variant_table
from analysis.variants.annotate import Annotated

SCHEMA_VERSION = 1
EXPLAINED_GENES = 200
EXPLAINED_VARIANTS_PER_GENE = 5


@dataclass(frozen=True)
class Result:
    """Named tables are built when they are asked for, since a genome with no frequency filter has millions of rows."""

    summary: dict[str, Any]
    annotated: Annotated
    phenotype: PhenotypeScores
    profile: Profile
    ranking: Ranking
    family: Family
    reference: AssemblyData

    @cached_property
    def variant_rows(self) -> VariantRows:
        return VariantRows.of(self.ranking, len(self.reference.release.genes))

    @cached_property
    def _disease(self) -> Array:
        return self.phenotype.disease[self.ranking.genes.mode, self.ranking.genes.gene]

    @cached_property
    def _matches(self) -> tuple[Array, Array]:
        release = self.reference.release
        chosen, index = np.unique(np.maximum(self._disease, 0), return_inverse=True)
        kind, term = best_matches(
            release.ontology, release.diseases, chosen, self.phenotype.query, self.phenotype.similarity
        )
        return np.where((self._disease == NO_DISEASE)[:, None], Match.UNEXPLAINED, kind[index]), term[index]

    @cached_property
    def genes(self) -> Table:
        release, genes, score = self.reference.release, self.ranking.genes, self.ranking.score
        known = self._disease != NO_DISEASE
        return {
            "rank": (1 + np.maximum.accumulate(np.arange(len(score)) * run_starts(score))).tolist(),  # ties share one
            "gene_symbol": release.genes.symbol[genes.gene].tolist(),
            "hgnc_id": [f"HGNC:{gene}" for gene in genes.gene.tolist()],
            "score": score.tolist(),
            "inheritance": [MODES[mode].value for mode in genes.mode.tolist()],
            "disease_id": np.where(known, release.diseases.id[self._disease], "").tolist(),
            "phenotype_score": numbers(self.ranking.phenotype_score),
            "variant_score": numbers(genes.score),
            "disease_name": np.where(known, release.diseases.name[self._disease], "").tolist(),
            "features_explained": (self._matches[0] >= Match.CLOSE).sum(axis=1).tolist(),
        }

    def variants(self, rows: Array) -> Table:
        """The given rows of `variant_rows`."""
        gene_row = self.variant_rows.gene_row[rows].tolist()
        of_gene = {name: [self.genes[name][row] for row in gene_row] for name in ("rank", "gene_symbol")}
        table = of_gene | variant_table(self.variant_rows.hit[rows], self.annotated, self.ranking, self.reference)
        columns = list(table.items())
        columns.insert(
            list(table).index("remm") + 1, ("contributes", self.variant_rows.contributes[rows].astype(int).tolist())
        )
        return dict(columns)

    def gene_records(self) -> list[dict[str, Any]]:
        """Every gene with its contributing variants. The first `EXPLAINED_GENES` also have their evidence."""
        records: list[dict[str, Any]] = [record | {"variants": []} for record in _records(self.genes)]
        listing = self.variant_rows
        place = np.arange(len(listing.hit)) - np.searchsorted(listing.gene_row, listing.gene_row)
        explained = listing.gene_row < EXPLAINED_GENES
        rows = np.flatnonzero(listing.contributes | (explained & (place < EXPLAINED_VARIANTS_PER_GENE)))
        evidence = VariantEvidence(self.annotated, self.ranking, self.family, self.reference)
        for row, variant in zip(rows.tolist(), _records(self.variants(rows)), strict=True):
            del variant["rank"], variant["gene_symbol"]
            variant["contributes"] = bool(variant["contributes"])
            records[listing.gene_row[row]]["variants"].append(
                variant | evidence.of(listing.hit[row]) if explained[row] else variant
            )
        counts = np.bincount(listing.gene_row, minlength=len(records)).tolist()
        for row, record in enumerate(records[:EXPLAINED_GENES]):
            record |= {"variant_count": counts[row]} | self._gene_evidence(row, evidence)
        return records

    def _gene_evidence(self, row: int, evidence: VariantEvidence) -> dict[str, Any]:
        release, genes, disease = self.reference.release, self.ranking.genes, self._disease[row]
        ontology, diseases = release.ontology, release.diseases
        kinds, terms = (column[row].tolist() for column in self._matches)
        own: Array | list[int] = (
            diseases.terms[diseases.first_term[disease] : diseases.first_term[disease + 1]]
            if disease != NO_DISEASE
            else []
        )
        return {
            "gene_name": release.genes.name[genes.gene[row]],
            "disease_inheritance": []
            if disease == NO_DISEASE
            else [m.name for m in Inheritance(int(diseases.modes[disease]))],
            "fits_disease": bool(self.phenotype.fits_disease[genes.mode[row], genes.gene[row]]),
            "phase": None if genes.second[row] == NO_HIT else evidence.phase(genes.first[row], genes.second[row]),
            "phenotype_matches": [
                {"term": ontology.id[query], "match": Match(kind).name.lower()}
                | ({"disease_term": ontology.id[term], "disease_label": ontology.name[term]} if kind else {})
                for query, kind, term in zip(self.phenotype.query, kinds, terms, strict=True)
            ],
            "contradicted": [ontology.id[term] for term in self.profile.absent if self._below_absent[term][own].any()],
        }

    @cached_property
    def _below_absent(self) -> dict[int, Array]:
        ontology = self.reference.release.ontology
        return {term: np.isin(np.arange(len(ontology)), ontology.descendants(term)) for term in self.profile.absent}


def _records(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table, values, strict=True)) for values in zip(*table.values(), strict=True)]

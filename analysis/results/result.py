"""Step 5: a ranking put into words and numbers, ready to be written or shown."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from analysis.columns import Array, run_starts
from analysis.inputs.family import Family
from analysis.phenotype.matches import Match
from analysis.phenotype.profile import Profile
from analysis.ranking.genomiser import Ranking
from analysis.ranking.genotypes import NO_HIT
from analysis.ranking.inheritance import MODES
from analysis.ranking.phenotype_score import NO_DISEASE, PhenotypeScores
from analysis.reference.release import AssemblyData
from analysis.results.gene_evidence import GeneEvidence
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
    def _evidence(self) -> GeneEvidence:
        return GeneEvidence(self.phenotype, self.profile, self.ranking, self.reference.release)

    @cached_property
    def genes(self) -> Table:
        release, genes, score = self.reference.release, self.ranking.genes, self.ranking.score
        disease = self._evidence.disease
        known = disease != NO_DISEASE
        return {
            "rank": (1 + np.maximum.accumulate(np.arange(len(score)) * run_starts(score))).tolist(),  # ties share one
            "gene_symbol": release.genes.symbol[genes.gene].tolist(),
            "hgnc_id": [f"HGNC:{gene}" for gene in genes.gene.tolist()],
            "score": score.tolist(),
            "inheritance": [MODES[mode].value for mode in genes.mode.tolist()],
            "disease_id": np.where(known, release.diseases.id[disease], "").tolist(),
            "phenotype_score": numbers(self.ranking.phenotype_score),
            "variant_score": numbers(genes.score),
            "disease_name": np.where(known, release.diseases.name[disease], "").tolist(),
            "features_explained": (self._evidence.matches[0] >= Match.CLOSE).sum(axis=1).tolist(),
            "phenotype_source": self._evidence.source.tolist(),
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
            first, second = self.ranking.genes.first[row], self.ranking.genes.second[row]
            phase = None if second == NO_HIT else evidence.phase(first, second)
            record |= {"variant_count": counts[row], "phase": phase} | self._evidence.of(row)
        return records


def _records(table: Table) -> list[dict[str, Any]]:
    return [dict(zip(table, values, strict=True)) for values in zip(*table.values(), strict=True)]

"""Against the values that Exomiser's and Jannovar's own tests expect."""

import gzip
import json

import numpy as np
import pytest

from analysis.columns import offsets_of
from analysis.inputs.family import Family, Person, Sex, Status
from analysis.phenotype.phenodigm import phenodigm
from analysis.ranking.inheritance import AUTOSOMAL, Mode, Segregation
from analysis.variants.genome import MT, X
from analysis.variants.genotypes import HET, HOM, MISSING, REF
from tests.making import PFEIFFER


def rows(path):
    text = gzip.decompress(path.read_bytes()).decode() if path.suffix == ".gz" else path.read_text()
    return [line.split("\t") for line in text.splitlines() if line and not line.startswith("#")]


def stored_pairs(data, ontology):
    return {(row[0], row[3]): float(row[10]) for row in rows(data / f"exomiser/phenodigm/hp-{ontology}-mappings.gz")}


def score_models(data, ontology, query, models):
    pairs, human = stored_pairs(data, ontology), stored_pairs(data, "hp")
    terms = [term for model in models for term in model]
    similarity = np.array([[pairs.get((q, term), 0) for term in terms] for q in query])
    ideal = np.array([max((score for (q, _), score in human.items() if q == term), default=0) for term in query])
    return phenodigm(similarity, ideal, offsets_of(np.array([len(model) for model in models])), np.arange(len(terms)))


@pytest.mark.parametrize(
    ("ontology", "extra", "expected"),
    [
        ("hp", [], [0.8762904736638727, 0.8400025551155774, 0.5929438966299952]),
        ("hp", ["HP:0000707"], [0.9442318091865164, 0.9091215195222582, 0.6248281688059083]),
        ("mp", [], [0.8039423769154914, 0.6796978490932035, 0.6033446654591643]),
        ("mp", ["HP:0000707"], [0.8394768488788327, 0.73554842149647, 0.6436054831824984]),
    ],
)
def test_phenodigm_scores_of_fgfr2_ror2_and_frem2(data, ontology, extra, expected):
    file, gene_column = {"hp": ("disease-models", 1), "mp": ("mouse-models", 2)}[ontology]
    models = rows(data / "exomiser/phenodigm" / file)
    scores = score_models(data, ontology, [*PFEIFFER, *extra], [model[-1].split(",") for model in models])
    genes = np.array([model[gene_column] for model in models])
    assert [scores[genes == gene].max() for gene in ("2263", "4920", "341640")] == pytest.approx(expected, abs=1e-12)


def test_phenodigm_score_of_a_partial_model(data):
    assert score_models(data, "hp", PFEIFFER, [["HP:0001156", "HP:0001363"]])[0] == pytest.approx(
        0.732228059966757, abs=1e-12
    )


@pytest.mark.parametrize(("ontology", "expected"), [("hp", 1.0), ("mp", 0.9718528996668048), ("zp", 0.628922135363762)])
def test_phenodigm_score_of_the_best_possible_model(data, ontology, expected):
    pairs = stored_pairs(data, ontology)
    best = [max((pair for pair in pairs if pair[0] == query), key=pairs.get)[1] for query in PFEIFFER]
    assert score_models(data, ontology, PFEIFFER, [best])[0] == pytest.approx(expected, abs=1e-12)


CALLS = {"0/0": REF, "0/1": HET, "1/1": HOM, "./.": MISSING}
CHROMOSOMES = {"AUTOSOMAL": AUTOSOMAL, "X_CHROMOSOMAL": X, "MITOCHONDRIAL": MT}
JANNOVAR_MODES = {"AUTOSOMAL_DOMINANT": Mode.AD, "AUTOSOMAL_RECESSIVE": Mode.AR, "X_DOMINANT": Mode.XD,
                  "X_RECESSIVE": Mode.XR, "MITOCHONDRIAL": Mode.MT}  # fmt: skip


def compatible_count(pedigree, case, mode):
    members = {member["id"]: member for member in pedigree["members"]}
    people = [
        Person(m["id"], m["father"].strip("0"), m["mother"].strip("0"), Sex(m["sex"]), Status(m["status"]))
        for m in map(members.get, pedigree["genotype_order"])
    ]
    segregation = Segregation(Family(tuple(people), len(people)))
    calls = segregation.complete(
        np.array([[CALLS[call] for call in variant] for variant in case["variants"]], np.uint8)
    )
    if CHROMOSOMES[case["chromosome"]] != mode.chromosome:
        return 0
    if len(calls) == 2 and mode in (Mode.AR, Mode.XR) and segregation.fits_pair(mode, calls[:1], calls[1:])[0]:
        return 2
    return int(segregation.fits_alone(mode, calls).sum())


# By case number, how many more variants fit than for Jannovar. None fits fewer.
DELIBERATE_DIFFERENCES = {
    # A homozygote with one parent who lacks the allele: a deletion on that side, or uniparental disomy.
    **dict.fromkeys([56, 57, 120, 138, 177, 232, 267], 1),
    # An X-linked compound heterozygote in a family, which Jannovar never finds.
    331: 2,
}


def test_jannovars_563_inheritance_cases(data):
    suite = json.loads((data / "exomiser/inheritance/mendelian_cases.json").read_text())
    differences = {}
    for number, case in enumerate(suite["cases"]):
        for name, expected in case["compatible_count"].items():
            if name in JANNOVAR_MODES:
                found = compatible_count(suite["pedigrees"][case["pedigree"]], case, JANNOVAR_MODES[name])
                if found != expected:
                    differences[number] = found - expected
    assert len(suite["cases"]) == 563
    assert differences == DELIBERATE_DIFFERENCES

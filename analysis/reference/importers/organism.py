"""What the mouse and the zebrafish importers share: tying an animal's phenotype terms to the HPO."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from analysis.columns import offsets_of
from analysis.errors import InputError
from analysis.phenotype.organisms import Organism
from analysis.phenotype.phenodigm import MIN_INFORMATION
from analysis.reference.build import Job
from analysis.reference.importers.obo import ancestor_matrix, information_of, read_obo
from analysis.reference.importers.reading import first_line, read_frame, read_frames
from analysis.reference.storage import save

PREDICATE_WEIGHTS = {"exactMatch": 1.0, "crossSpeciesExactMatch": 1.0, "closeMatch": 0.9, "broadMatch": 0.8,
                     "narrowMatch": 0.8, "relatedMatch": 0.6}  # fmt: skip
MIN_JACCARD = 0.5
INHERITED_ANCHORS = 8


def write_organism(job: Job, prefix: str, annotations: pd.DataFrame, labels: dict[str, str]) -> int:
    """`annotations` has a row for each gene, model and term."""
    terms = [term for term in read_obo(job.source.file("ontology"), prefix) if not term.obsolete]
    labels = {term.id: term.name for term in terms if term.name} | labels
    current = {old: term.id for term in terms for old in term.alternate_ids}
    annotations = annotations[annotations.gene > 0].assign(
        term=lambda rows: rows.term.map(lambda term: current.get(term, term))
    )
    if annotations.empty:
        return 0
    known = [term.id for term in terms]
    ids = pd.Index(known).append(pd.Index(sorted(set(annotations.term) - set(known))))  # newer than the ontology
    ancestors = ancestor_matrix(terms, len(ids))
    information = information_of(annotations.model, ids.get_indexer(pd.Index(annotations.term)), ancestors)

    anchors = _anchors(_mappings(job, prefix), ids, ancestors, information)
    anchors = anchors[anchors.term.isin(annotations.term)].sort_values(["term", "hpo"])
    if anchors.empty:
        raise InputError("None of its phenotypes maps to the HPO. Give files.mappings or files.best_matches.")
    # A term that resembles nothing in the HPO can neither help nor hurt a model's score.
    rows = annotations[annotations.term.isin(anchors.term)].drop_duplicates().sort_values(["gene", "model", "term"])
    models, anchors_of = rows.groupby(["gene", "model"]).size(), anchors.groupby("term").size()
    anchor, anchor_id = pd.factorize(anchors.hpo)
    organism = Organism(
        gene=models.index.get_level_values("gene").to_numpy(np.int64),
        label=models.index.get_level_values("model").to_numpy(object),
        first_term=offsets_of(models.to_numpy()),
        terms=anchors_of.index.get_indexer(pd.Index(rows.term)),
        term_id=anchors_of.index.to_numpy(object),
        term_label=np.array([labels.get(term, term) for term in anchors_of.index], object),
        first_anchor=offsets_of(anchors_of.to_numpy()),
        anchor=anchor,
        anchor_weight=anchors.weight.to_numpy(np.float32),
        anchor_limit=anchors.limit.to_numpy(np.float32),
        anchor_id=anchor_id.to_numpy(object),
    )
    save(job.out, organism)
    return len(models)


def _mappings(job: Job, prefix: str) -> pd.DataFrame:
    """The weight of each pair of an HPO term and an animal's term that some file ties together."""
    frames = [pd.DataFrame({"hpo": [""], "via": [""], "weight": [0.0]})]
    frames += [_from_sssom(path) for path in job.source.files.get("mappings", [])]
    frames += [_from_best_matches(path) for path in job.source.files.get("best_matches", [])]
    pairs = pd.concat(frames)
    pairs = pairs[pairs.hpo.str.startswith("HP:") & pairs.via.str.startswith(prefix)]
    return pairs.groupby(["hpo", "via"], as_index=False).agg({"weight": "max"})


def _from_sssom(path: Path) -> pd.DataFrame:
    """Direct pairs either way round, and pairs that share a species-neutral uPheno class."""
    table = read_frame(path, ["subject_id", "predicate_id", "object_id"], skip=(b"#",))
    table["weight"] = table.predicate_id.str.rpartition(":")[2].map(PREDICATE_WEIGHTS)
    neutral = table[table.subject_id.str.startswith("UPHENO:")]
    shared = neutral[neutral.object_id.str.startswith("HP:")].merge(neutral, on="subject_id", suffixes=("", "_other"))
    ways = [
        (table, "subject_id", "object_id"),
        (table, "object_id", "subject_id"),
        (shared, "object_id", "object_id_other"),
    ]
    return pd.concat(pd.DataFrame({"hpo": t[hpo], "via": t[via], "weight": t.weight}) for t, hpo, via in ways).dropna()


def _from_best_matches(path: Path) -> pd.DataFrame:
    """uPheno's best matches, or the closest pairs of a Monarch similarity table. The weight is their Jaccard index."""
    named = ["subject_id", "object_id", "jaccard_similarity"]
    is_named = named[0] in first_line(path)
    hpo, via, jaccard = named if is_named else (0, 2, 4)
    frames = read_frames(path, named if is_named else ())
    pairs = (
        pd.DataFrame({"hpo": f[hpo], "via": f[via], "weight": pd.to_numeric(f[jaccard], errors="coerce")})
        for f in frames
    )
    return pd.concat(frame[frame.weight >= MIN_JACCARD] for frame in pairs)


def _anchors(mappings: pd.DataFrame, ids: pd.Index, ancestors: csr_array, information: np.ndarray) -> pd.DataFrame:
    """A term has its own mappings, and the best of its ancestors', weighed down by how much more specific it is."""
    term, above = ancestors.nonzero()
    depth = np.diff(ancestors.indptr)
    lineage = pd.DataFrame(
        {
            "term": ids[term],
            "via": ids[above],
            "kept": np.sqrt(depth[above] / depth[term]),
            "limit": np.sqrt(information[above]),
        }
    )
    anchors = lineage[lineage.limit**2 >= MIN_INFORMATION].merge(mappings, on="via")
    anchors["weight"] *= anchors.kept
    anchors = anchors.assign(worth=anchors.weight * anchors.limit).sort_values(["worth", "hpo"], ascending=False)
    anchors = anchors.drop_duplicates(["term", "hpo"])
    inherited = anchors.term != anchors.via
    return pd.concat([anchors[~inherited], anchors[inherited].groupby("term").head(INHERITED_ANCHORS)])

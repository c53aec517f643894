"""OBO ontologies, read by pronto."""

import warnings
from pathlib import Path

import numpy as np
import pronto
from scipy.sparse import csr_array, eye_array

from analysis.errors import InputError
from analysis.reference.importers.reading import contents, naming


def read_obo(path: Path, prefix: str) -> list[pronto.Term]:
    with naming(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about annotations that we don't read
        # An import depth of 0 keeps pronto off the network.
        ontology = pronto.Ontology(contents(path), import_depth=0, encoding="utf-8")
        if not (terms := [term for term in ontology.terms() if term.id.startswith(prefix)]):
            raise InputError(f"It has no {prefix} terms.")
    return terms


def ancestor_matrix(terms: list[pronto.Term]) -> csr_array:
    """Row i marks term i and all its ancestors."""
    index = {term.id: row for row, term in enumerate(terms)}
    edges = [
        (row, index[parent.id])
        for row, term in enumerate(terms)
        for parent in term.superclasses(distance=1, with_self=False)
        if parent.id in index
    ]
    child, parent = np.array(edges, np.int64).reshape(-1, 2).T
    reach = eye_array(len(terms), dtype=bool, format="csr")
    reach = reach + csr_array((np.ones(len(child), bool), (child, parent)), reach.shape)
    while (further := reach @ reach).nnz > reach.nnz:
        reach = further
    return reach.sorted_indices()

"""OBO ontologies, read by pronto."""

import re
import warnings
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pronto
from scipy.sparse import csr_array, eye_array

from analysis.columns import Array
from analysis.errors import InputError
from analysis.reference.importers.reading import contents, naming

_TAGS = (b"[Term]", b"id:", b"name:", b"def:", b"synonym:", b"alt_id:", b"is_obsolete:")
_LINKS = (b"is_a:", b"replaced_by:", b"consider:")


def read_obo(path: Path, prefix: str) -> list[pronto.Term]:
    with naming(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about annotations that we don't read
        ontology = pronto.Ontology(_own_terms(contents(path).read(), prefix.encode()), encoding="utf-8")
        if not (terms := [term for term in ontology.terms() if term.id.startswith(prefix)]):
            raise InputError(f"It has no {prefix} terms.")
    return terms


def _own_terms(text: bytes, prefix: bytes) -> BytesIO:
    """Just the ontology's own terms and the tags that we use. ZP refers to terms that it doesn't define."""
    header, *stanzas = re.split(rb"\n(?=\[)", text)
    own = {found[1]: s for s in stanzas if (found := re.match(rb"\[Term\]\s+id: (%s\S+)" % prefix, s))}
    lines = [line for line in header.splitlines() if line.startswith((b"format-version:", b"synonymtypedef:"))]
    for line in b"\n".join(own.values()).splitlines():
        if line.startswith(_TAGS) or (line.startswith(_LINKS) and line.split()[1] in own):
            lines.append(line)
    return BytesIO(b"\n".join([*lines, b""]))


def ancestor_matrix(terms: list[pronto.Term], size: int) -> csr_array:
    """Row i marks term i and all its ancestors. Rows past the last term mark only themselves."""
    index = {term.id: row for row, term in enumerate(terms)}
    edges = [
        (row, index[parent.id])
        for row, term in enumerate(terms)
        for parent in term.superclasses(distance=1, with_self=False)
        if parent.id in index
    ]
    child, parent = np.array(edges, np.int64).reshape(-1, 2).T
    reach = eye_array(size, dtype=bool, format="csr")
    reach = reach + csr_array((np.ones(len(child), bool), (child, parent)), reach.shape)
    while (further := reach @ reach).nnz > reach.nnz:
        reach = further
    return reach.sorted_indices()


def information_of(owners: pd.Series, terms: Array, ancestors: csr_array) -> Array:
    """-log2 of the share of diseases or models with the term or a descendant. An unused term counts as used once."""
    owner, distinct = pd.factorize(owners)
    annotated = csr_array((np.ones(len(owner)), (owner, terms)), (len(distinct), ancestors.shape[0]))
    uses = ((annotated @ ancestors) > 0).sum(axis=0)
    return np.log2(len(distinct) / np.maximum(uses, 1)).astype(np.float32)

"""STRING's protein links, turned into a random walk with restart from every gene."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, diags_array, eye_array

from analysis.phenotype.network import Walks
from analysis.reference.build import Job
from analysis.reference.importers.gene_ids import genes_named
from analysis.reference.importers.reading import naming, read_frame, read_frames
from analysis.reference.storage import save

# As in ExomeWalker (Smedley et al. 2014).
MIN_CONFIDENCE, RESTART = 700, 0.7
MIN_SHARE = 1e-4
"""A tenth of what could lift a neighbour over the phenotype gate."""
_STEPS, _NEGLIGIBLE, _WALKS_AT_ONCE = 9, 1e-6, 500


def build(job: Job) -> int:
    proteins = read_frame(job.source.file("info"), ["#string_protein_id", "preferred_name"])
    gene_of = genes_named(job, proteins.preferred_name).set_axis(proteins["#string_protein_id"])
    path = job.source.file("links")
    with naming(path):
        frames = read_frames(path, ["protein1", "protein2", "combined_score"], sep=" ")
        links = pd.concat(frame[frame.combined_score.astype(int) >= MIN_CONFIDENCE] for frame in frames)
    one, other = (links[column].map(gene_of).fillna(0).to_numpy(np.int64) for column in ("protein1", "protein2"))
    keep = (one > 0) & (other > 0) & (one != other)
    if keep.any():
        save(job.out, random_walks(one[keep], other[keep]))
    return int(keep.sum())


def random_walks(one: np.ndarray, other: np.ndarray) -> Walks:
    """RESTART * (I - (1 - RESTART) * A)^-1 as a power series, for the undirected network of these pairs."""
    genes, index = np.unique([one, other], return_inverse=True)
    size = len(genes)
    linked = csr_array((np.ones(index.size, bool), (index.ravel(), index[::-1].ravel())), (size, size)).astype(
        np.float32
    )
    step = (diags_array((1 - RESTART) / linked.sum(axis=1)) @ linked).astype(np.float32)
    found = []
    for first in range(0, size, _WALKS_AT_ONCE):
        here = RESTART * eye_array(min(_WALKS_AT_ONCE, size - first), size, k=first, dtype=np.float32, format="csr")
        total = here.toarray()
        for _ in range(_STEPS):
            here = here @ step
            here.data[here.data < _NEGLIGIBLE] = 0
            here.eliminate_zeros()
            total += here.toarray()
        start, visited = np.nonzero(total >= MIN_SHARE)
        elsewhere = start + first != visited
        found.append([column[elsewhere] for column in (genes[start + first], genes[visited], total[start, visited])])
    start, visited, share = map(np.concatenate, zip(*found, strict=True))
    return Walks(start.astype(np.int32), visited.astype(np.int32), share)

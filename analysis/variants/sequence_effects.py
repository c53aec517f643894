"""Consequences that need the genome's sequence."""

from collections.abc import Iterator

import numpy as np

from analysis.columns import Array
from analysis.reference.release import AssemblyData
from analysis.variants.changes import Changes
from analysis.variants.effects import Effect
from analysis.variants.hits import Basis, Hits
from analysis.variants.messenger import Edit, Messenger
from analysis.variants.protein import outcome_of
from analysis.variants.utr import Mechanism, mechanisms_of

_IN_CODING_SEQUENCE = [Effect.FRAMESHIFT_VARIANT, Effect.STOP_LOST, Effect.START_LOST, Effect.INFRAME_INSERTION,
                       Effect.INFRAME_DELETION, Effect.CODING_SEQUENCE_VARIANT]  # fmt: skip
_IN_UTR = [Effect.FIVE_PRIME_UTR_VARIANT, Effect.THREE_PRIME_UTR_VARIANT]


def fill_protein_effects(pairs: Hits, change: Changes, reference: AssemblyData) -> None:
    """`change` has a row for each pair, as does that of `utr_mechanisms`."""
    for row, rna, edit in _edits(np.isin(pairs.effect, _IN_CODING_SEQUENCE), pairs, change, reference):
        if outcome := outcome_of(rna, edit):
            pairs.effect[row], pairs.protein[row], pairs.nmd[row] = outcome
            pairs.basis[row] = Basis.SEQUENCE


def utr_mechanisms(hits: Hits, change: Changes, reference: AssemblyData) -> list[list[Mechanism]]:
    found: list[list[Mechanism]] = [[] for _ in range(len(hits))]
    for row, rna, edit in _edits(np.isin(hits.effect, _IN_UTR) | hits.splice_region, hits, change, reference):
        exonic = (
            edit.high - edit.low == change.end[row] - change.start0[row]
            and hits.effect[row] >= Effect.SPLICE_REGION_VARIANT
        )
        in_utr = rna.cds_start < rna.cds_end and (edit.high <= rna.cds_start or edit.low >= rna.cds_end)
        if exonic and in_utr and (edit.high > edit.low or not hits.splice_region[row]):
            found[row] = mechanisms_of(rna, edit)
    return found


def _edits(
    wanted: Array, hits: Hits, change: Changes, reference: AssemblyData
) -> Iterator[tuple[int, Messenger, Edit]]:
    """By transcript, so that each is spliced once and only one is held."""
    if not reference.genome:
        return
    transcripts, rows = reference.transcripts, np.flatnonzero(wanted & change.verified)
    rows = rows[np.argsort(hits.transcript[rows], kind="stable")]
    transcript = hits.transcript[rows]
    left, right = (transcripts.offset_at(transcript, edge[rows]).tolist() for edge in (change.start0, change.end))
    spliced, rna = -1, None
    for row, index, low, high in zip(rows.tolist(), transcript.tolist(), left, right, strict=True):
        if not rna or index != spliced:
            spliced, rna = index, Messenger.of(transcripts, index, reference.genome)
        yield row, rna, rna.edit(low, high, change.inserted[row])

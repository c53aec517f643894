"""A hit is a variant seen on one transcript of one gene."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from analysis.columns import Array, Columns
from analysis.reference.genes import Transcripts
from analysis.variants.changes import Changes
from analysis.variants.overlap import classify


class Basis(IntEnum):
    """What a consequence rests on."""

    POSITION = 0
    SEQUENCE = 1
    DBNSFP = 2
    VCF = 3
    CLINVAR = 4


@dataclass(frozen=True)
class Hits(Columns):
    variant: Array
    gene: Array
    transcript: Array
    effect: Array
    splice_region: Array
    distance: Array
    basis: Array
    protein: Array
    """The HGVS name, or empty; likewise `nmd`."""
    nmd: Array
    main_transcript: Array
    """The gene's preferred transcript within reach. The hit is on another if its effect there is more severe."""
    main_effect: Array
    main_protein: Array


def hits_on(transcripts: Transcripts, variant: Array, transcript: Array, change: Changes) -> Hits:
    """A hit for each pair, from its position alone."""
    effect, splice_region, distance = classify(transcripts, transcript, change)
    protein, nmd = np.full((2, len(effect)), "", object)
    basis, gene = np.zeros(len(effect), np.uint8), transcripts.gene[transcript]
    return Hits(
        variant, gene, transcript, effect, splice_region, distance, basis, protein, nmd, transcript, effect, protein
    )

"""The numbers that can be known about an allele."""

from enum import IntEnum


class Measure(IntEnum):
    """Columns of an array of per-allele values. For every score, higher is more damaging."""

    FREQUENCY = 0
    REMM = 1
    CADD = 2
    SPLICEAI = 3
    REVEL = 4
    ALPHAMISSENSE = 5
    SIFT = 6
    POLYPHEN = 7
    MUTATION_TASTER = 8

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = ("Frequency", "ReMM", "CADD", "SpliceAI", "REVEL", "AlphaMissense", "SIFT (inverted)", "PolyPhen-2",
           "MutationTaster")  # fmt: skip

"""Diseases that have a known gene, with their features and modes of inheritance."""

from dataclasses import dataclass
from enum import IntFlag

from analysis.columns import Array


class Inheritance(IntFlag):
    AD = 1
    AR = 2
    XD = 4
    XR = 8
    Y = 16
    MT = 32


@dataclass(frozen=True)
class Diseases:
    id: Array
    name: Array
    modes: Array
    """`Inheritance` flags; 0 where the source doesn't say."""
    first_term: Array
    terms: Array
    link_gene: Array
    """Gene-disease links, sorted by gene."""
    link_disease: Array
    link_modes: Array
    """The modes that count as fitting: the disease's own, or else a guess from the gene's other diseases."""

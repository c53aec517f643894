"""Topologically associating domains, from a BED file."""

from analysis.reference.importers.regulatory import build

__all__ = ["build"]

"""After a build, look up positions that must be there, through the same code as a run uses.

A source on another assembly, or with contig names that we misread, would otherwise give "no score" in silence.
"""

from collections.abc import Iterator

import numpy as np

from analysis.columns import Array, best_of_groups
from analysis.errors import InputError
from analysis.reference.allele_table import AlleleTable
from analysis.reference.frequencies import Frequencies
from analysis.reference.release import AssemblyData, Part, Release
from analysis.variants.alleles import keys_of
from analysis.variants.changes import changes_of
from analysis.variants.genome import Assembly, X, contig_of, locus_of
from analysis.variants.measures import Measure
from analysis.variants.messenger import Messenger

# Contig, GRCh37 and GRCh38 position, REF, ALT.
COMMON_VARIANTS = {
    "rs1801133": (1, 11856378, 11796321, "G", "A"),
    "rs4988235": (2, 136608646, 135851076, "G", "A"),
    "rs6983267": (8, 128413305, 127401060, "G", "T"),
    "rs1333049": (9, 22125503, 22125504, "G", "C"),
    "rs1815739": (11, 66328095, 66560624, "T", "C"),
    "rs9939609": (16, 53820527, 53786615, "T", "A"),
    "rs1042522": (17, 7579472, 7676154, "G", "C"),
    "rs429358": (19, 45411941, 44908684, "T", "C"),
}
MIN_FOUND_SHARE = 0.85
_SPARSE_KINDS = ("clinvar", "dbnsfp", "revel", "alphamissense", "spliceai")
_PROBED_TRANSCRIPTS, _ENOUGH_TRANSCRIPTS = 200, 50


def self_check(release: Release, parts: list[tuple[Part, bool]]) -> Iterator[str]:
    """Each part comes with whether it claims the whole genome. Yields what was found, or raises."""
    for part, whole_genome in parts:
        if not part.assembly:
            continue
        reference = release.on(Assembly(part.assembly))
        if part.kind in ("genome", "transcripts"):
            _check_start_codons(reference)
        if (found := _probe(part, reference)) is not None:
            sought = "chromosomes" if part.kind in _SPARSE_KINDS else "well-known positions"
            finding = f"{part.kind} ({part.assembly}) has {found.sum()} of {len(found)} {sought}"
            if found.mean() < MIN_FOUND_SHARE and whole_genome:
                raise InputError(f"The self-check failed: {finding}. Is it complete, and on this assembly?")
            partial = ", so it covers only part of the genome" if found.mean() < MIN_FOUND_SHARE else ""
            yield f"Self-check: {finding}{partial}"


def _probe(part: Part, reference: AssemblyData) -> Array | None:
    contig, grch37, grch38, ref, alt = (
        np.array(column, object) for column in zip(*COMMON_VARIANTS.values(), strict=True)
    )
    locus = locus_of(contig, (grch37 if reference.assembly == Assembly.GRCH37 else grch38).astype(np.int64))
    key, folder = keys_of(locus, ref, alt), reference.release.root / "parts" / part.folder
    if part.kind == "gnomad":
        return Frequencies([folder]).exceed(key, 0)
    if part.kind == "genome" and reference.genome:
        return reference.genome.letters_at(locus - 1) == [ord(base) for base in ref]
    if part.kind == "remm" and reference.scores.remm:
        transcripts = reference.transcripts
        contigs = contig_of(transcripts.start0)
        longest = best_of_groups(contigs, -transcripts.length)  # a gene on every chromosome
        return ~np.isnan(
            reference.scores.remm.at(np.append(locus, transcripts.start0[longest[contigs[longest] <= X]] + 1))
        )
    if part.kind == "cadd":
        nothing = np.zeros(len(key), bool)
        return ~np.isnan(reference.scores.of(key, changes_of(locus, ref, alt, nothing, None), nothing)[:, Measure.CADD])
    if part.kind in _SPARSE_KINDS:
        return AlleleTable(folder).has_contig[1 : X + 1]
    return None


def _check_start_codons(reference: AssemblyData) -> None:
    genome, transcripts = reference.genome, reference.transcripts
    if not genome:
        return
    covered = np.flatnonzero(transcripts.coding & (transcripts.preference == 0) & genome.covers(transcripts.end))
    spliced = (
        Messenger.of(transcripts, index, genome) for index in covered[:: len(covered) // _PROBED_TRANSCRIPTS + 1]
    )
    starts = [codon for rna in spliced if "N" not in (codon := rna.bases[rna.cds_start : rna.cds_start + 3])]
    if len(starts) >= _ENOUGH_TRANSCRIPTS and starts.count("ATG") < len(starts) / 2:
        raise InputError(
            f"The self-check failed: only {starts.count('ATG')} of {len(starts)} genes start with ATG in the "
            f"{reference.assembly} genome. The genome and the transcripts must be on one assembly."
        )

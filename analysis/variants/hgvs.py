"""HGVS names on a transcript and its protein."""

import re

import numpy as np

from analysis.columns import Array
from analysis.reference.genes import Transcripts
from analysis.variants.changes import Changes
from analysis.variants.genome import position_of

THREE_LETTERS = {
    "A": "Ala", "R": "Arg", "N": "Asn", "D": "Asp", "C": "Cys", "Q": "Gln", "E": "Glu", "G": "Gly", "H": "His",
    "I": "Ile", "L": "Leu", "K": "Lys", "M": "Met", "F": "Phe", "P": "Pro", "S": "Ser", "T": "Thr", "W": "Trp",
    "Y": "Tyr", "V": "Val", "U": "Sec", "*": "Ter",
}  # fmt: skip
_ONE_LETTER = {three: one for one, three in THREE_LETTERS.items()}
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


def reverse_complement(bases: str) -> str:
    return bases.translate(_COMPLEMENT)[::-1]


def amino_acids_in(change: str) -> str:
    """Two letters, from and to, out of `E/A`, `p.Glu565Ala` or `565E>565A`; empty for anything but one residue."""
    if found := re.search(r"p\.\(?([A-Z][a-z]{2}|\*)\d+([A-Z][a-z]{2}|\*|=|%3D)\)?$", change):
        before, after = (_ONE_LETTER.get(name, name) for name in found.groups())
        letters = before + (before if after in ("=", "%3D") else after)
    elif found := re.fullmatch(r"\d*([A-Z*])(?:[/>]\d*([A-Z*]))?", change):
        letters = found[1] + (found[2] or found[1])
    else:
        return ""
    return letters if len(letters) == 2 and set(letters) <= THREE_LETTERS.keys() else ""


def coding_positions(transcripts: Transcripts, transcript: Array, locus0: Array) -> tuple[Array, Array]:
    """(position from the first coding base, step into the intron) of each base, along the transcript's strand.

    The position is 0-based, negative before the start codon, and runs on past both ends of the transcript. An
    intronic base takes its nearest exonic base's position; the middle of an intron belongs to the exon before it.
    """
    forward, pos0 = transcripts.forward[transcript], position_of(locus0)
    exon = transcripts.exon_at(transcript, locus0)
    start0, end = transcripts.exon_bounds(exon)
    last = transcripts.first_exon[transcript + 1] - 1
    next_start0, _ = transcripts.exon_bounds(np.minimum(exon + 1, last))
    intronic = (pos0 >= end) & (exon < last)
    after, before = pos0 - end + 1, next_start0 - pos0
    from_left = np.where(forward, after <= before, after < before)
    offset = transcripts.exon_offset[exon] + np.where(intronic, end - start0 - from_left, pos0 - start0)
    step = np.where(intronic, np.where(from_left, after, -before), 0)
    coding = transcripts.cds_end_offset[transcript] > transcripts.cds_start_offset[transcript]
    left = np.where(coding, transcripts.cds_start_offset[transcript], 0)
    right = np.where(coding, transcripts.cds_end_offset[transcript], transcripts.length[transcript])
    return np.where(forward, offset - left, right - 1 - offset), np.where(forward, step, -step)


def position_name(position0: int, step: int, length: int) -> str:
    """`length` is that of the coding sequence, or of a non-coding transcript."""
    base = position0 if position0 < 0 else position0 + 1 if position0 < length else f"*{position0 - length + 1}"
    return f"{base}{step:+}" if step else str(base)


def transcript_names(transcripts: Transcripts, transcript: Array, change: Changes) -> list[str]:
    """c. or n. of each change. An indel's name depends on the sequence around it, so without that it gets none."""
    forward = transcripts.forward[transcript]
    change = change.slid(forward)
    insertion = change.start0 == change.end
    duplication = insertion & (change.slack >= change.growth)
    # The leftmost and rightmost base named: those replaced, those copied, or the two either side of an insertion.
    left = np.select([duplication & forward, duplication, insertion], [-change.growth, 0, -1], 0) + change.start0
    right = np.select([duplication & forward, duplication, insertion], [-1, change.growth - 1, 0], -1) + change.end
    cds = transcripts.cds_end_offset[transcript] - transcripts.cds_start_offset[transcript]
    length = np.where(cds > 0, cds, transcripts.length[transcript]).tolist()
    first, last = (
        map(position_name, *(column.tolist() for column in coding_positions(transcripts, transcript, locus0)), length)
        for locus0 in (np.where(forward, left, right), np.where(forward, right, left))
    )
    columns = (cds > 0, forward, duplication, change.removed, change.inserted, change.verified)
    names = []
    for start, end, coding, plus, copied, old, new, verified in zip(
        first, last, *(c.tolist() for c in columns), strict=True
    ):
        if not plus:
            old, new = reverse_complement(old), reverse_complement(new)
        where = start if start == end else f"{start}_{end}"
        names.append(
            f"{'c' if coding else 'n'}.{where}{_edit_name(old, new, copied)}" if verified or (old and new) else ""
        )
    return names


def _edit_name(old: str, new: str, copied: bool) -> str:
    if len(old) == len(new) == 1:
        return f"{old}>{new}"
    if not old:
        return "dup" if copied else f"ins{new}"
    return "del" if not new else "inv" if new == reverse_complement(old) else f"delins{new}"


def protein_substitution(amino_acids: str, codon: int) -> str:
    before, after = (THREE_LETTERS[letter] for letter in amino_acids)
    if before == after:
        return f"p.({before}{codon}=)"
    return f"p.({before}{codon}{after}{'extTer?' if before == 'Ter' else ''})"

"""How a UTR variant may act: through an upstream reading frame, the Kozak sequence or the polyadenylation signal."""

from collections.abc import Iterator
from typing import NamedTuple

from analysis.variants.messenger import Edit, Messenger

KOZAK_BASES = 6
POLYA_SIGNALS = ("AATAAA", "ATTAAA")
POLYA_REACH = 100
"""The signal lies 10 to 30 bases before the cleavage site, which a transcript model gives only roughly."""
_STOPS = ("TAA", "TAG", "TGA")


class Mechanism(NamedTuple):
    kind: str
    detail: str


def mechanisms_of(rna: Messenger, edit: Edit) -> list[Mechanism]:
    mutant = edit.applied_to(rna.bases)
    if edit.high <= rna.cds_start:
        return [*_upstream_frames(rna, edit, mutant), *_kozak(rna, edit, mutant)]
    return list(_polyadenylation(rna, edit, mutant))


def _starts(bases: str, cds_start: int) -> list[int]:
    return [at for at in range(cds_start) if bases.startswith("ATG", at)]


def _stop_after(bases: str, start: int) -> int:
    return next((at for at in range(start, len(bases) - 2, 3) if bases[at : at + 3] in _STOPS), len(bases))


def _strength(bases: str, start: int) -> str:
    """Kozak's two key positions: a purine at -3 and a G at +4."""
    matches = (start >= 3 and bases[start - 3] in "AG") + (bases[start + 3 : start + 4] == "G")
    return ("weak", "moderate", "strong")[matches]


def _frame(bases: str, start: int, cds_start: int) -> str:
    stop = _stop_after(bases, start)
    if stop < cds_start:
        return f"ends in the UTR after {(stop - start) // 3} codons"
    return (
        "extends the protein in frame" if (cds_start - start) % 3 == 0 else "overlaps the coding sequence out of frame"
    )


def _upstream_frames(rna: Messenger, edit: Edit, mutant: str) -> Iterator[Mechanism]:
    cds_start = rna.cds_start + edit.growth
    old, new = _starts(rna.bases, rna.cds_start), _starts(mutant, cds_start)
    # A start codon that an indel only moves is neither gained nor lost.
    touched_old = [at for at in old if at + 3 > edit.low and at < edit.high]
    touched_new = [at for at in new if at + 3 > edit.low and at < edit.low + len(edit.inserted)]
    for at in touched_new[len(touched_old) :]:
        detail = f"New ATG in a {_strength(mutant, at)} Kozak context; its frame {_frame(mutant, at, cds_start)}"
        yield Mechanism("upstream_start_gained", detail)
    for at in touched_old[len(touched_new) :]:
        frame = _frame(rna.bases, at, rna.cds_start)
        detail = f"Loses an ATG in a {_strength(rna.bases, at)} Kozak context, whose frame {frame}"
        yield Mechanism("upstream_start_lost", detail)
    reported = set()
    for at in (at for at in old if at + 3 <= edit.low):
        was, now = _stop_after(rna.bases, at), _stop_after(mutant, at)
        if was + 3 > edit.low and now not in (was, was + edit.growth) and was not in reported:
            reported.add(was)
            kind = (
                "upstream_frameshift"
                if edit.growth % 3
                else "upstream_stop_gained"
                if now < was
                else "upstream_stop_lost"
            )
            yield Mechanism(kind, f"An upstream frame now {_frame(mutant, at, cds_start)}")


def _kozak(rna: Messenger, edit: Edit, mutant: str) -> Iterator[Mechanism]:
    start = rna.cds_start + edit.growth
    old, new = (bases[max(at - KOZAK_BASES, 0) : at] for bases, at in ((rna.bases, rna.cds_start), (mutant, start)))
    if old != new:
        was, now = _strength(rna.bases, rna.cds_start), _strength(mutant, start)
        verdict = f"it stays {was}" if was == now else f"from {was} to {now}"
        yield Mechanism("kozak_changed", f"The start codon's context changes from {old} to {new}: {verdict}")


def _polyadenylation(rna: Messenger, edit: Edit, mutant: str) -> Iterator[Mechanism]:
    first = max(edit.low - 5, len(rna.bases) - POLYA_REACH, 0)
    old, new = rna.bases[first : edit.high + 5], mutant[first : edit.low + len(edit.inserted) + 5]
    lost = [signal for signal in POLYA_SIGNALS if signal in old]
    if lost and not any(signal in new for signal in POLYA_SIGNALS):
        detail = f"Destroys {lost[0]}, {len(rna.bases) - edit.low} bases from the transcript's end"
        yield Mechanism("polyadenylation_signal_lost", detail)

"""A genome's FASTA, whole or some of its contigs. No index is needed."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from analysis.errors import InputError
from analysis.reference.build import Job
from analysis.reference.importers.reading import naming
from analysis.reference.sequence import BASES_FILE, LETTERS, Contigs
from analysis.reference.storage import save
from analysis.variants.blocks import open_blocks
from analysis.variants.genome import CONTIG_NAMES, HG19_CHRM_LENGTH, LENGTHS, MT, Assembly, contig_code

_CODES = bytes(max(LETTERS.find(chr(byte).upper()), 0) if byte < 128 else 0 for byte in range(256))


def build(job: Job) -> int:
    assert job.source.assembly
    contigs = Contigs(*np.zeros((2, len(CONTIG_NAMES)), np.int64))
    with (job.out / BASES_FILE).open("wb") as out:
        for path in job.source.files["fasta"]:
            with naming(path):
                for code, bases in _contigs(path):
                    if code == MT and len(bases) == HG19_CHRM_LENGTH:
                        continue  # not the rCRS, on which the genes are placed
                    _check_length(code, len(bases), job.source.assembly)
                    contigs.first_byte[code], contigs.length[code] = out.tell(), len(bases)
                    codes = np.frombuffer(bases + bytes(len(bases) % 2), np.uint8)
                    out.write((codes[::2] << 4 | codes[1::2]).tobytes())
    save(job.out, contigs)
    return int(contigs.length.sum())


def _contigs(path: Path) -> Iterator[tuple[int, bytearray]]:
    code, bases = 0, bytearray()
    with open_blocks(path) as (_, blocks):
        for block in blocks:
            for index, piece in enumerate(re.split(rb">(\S*)[^\n]*", block.text)):
                if index % 2:
                    if code:
                        yield code, bases
                    code, bases = contig_code(piece.decode(errors="replace")), bytearray()
                elif code:
                    bases += piece.translate(_CODES, delete=b" \t\r\n")
    if code:
        yield code, bases


def _check_length(code: int, length: int, assembly: Assembly) -> None:
    expected = LENGTHS[assembly][code]
    if length > expected or (length != expected and any(length == lengths[code] for lengths in LENGTHS.values())):
        raise InputError(f"Chromosome {CONTIG_NAMES[code]} has {length:,} bases, but {expected:,} in {assembly}.")

"""The zip archives in which echtvar and slivar pack a sites VCF.

Each reader yields batches of (allele keys, values). The values are keyed by the pattern that a field's name matched.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from analysis.columns import Array, offsets_of, run_starts
from analysis.errors import InputError
from analysis.variants.alleles import keys_of, split_alleles
from analysis.variants.genome import POSITION_BITS, contig_code
from analysis.variants.spans import PAD, Spans

Batch = tuple[Array, dict[str, Array]]
_ROWS_AT_ONCE = 500_000
_ECHTVAR_BLOCK_BITS, _ECHTVAR_LONG, _ECHTVAR_MISSING = 20, 0xF00, 0xFFFFFFFF


def _matching(names: Iterable[str], patterns: Iterable[str]) -> dict[str, str]:
    names = list(names)
    return {pattern: name for pattern in patterns for name in reversed(names) if re.fullmatch(pattern, name.lower())}


def _packed_keys(locus: Array, ref_length: Array, alt_length: Array, bases: Array, most: int) -> Array:
    """Both tools pack REF and then ALT at two bits a base, with the last base lowest."""
    codes = (bases[:, None].astype(np.uint32) >> np.arange(2 * most - 2, -1, -2, dtype=np.uint32)) & 3
    text = np.frombuffer(PAD + np.frombuffer(b"ACGT", np.uint8)[codes].tobytes() + PAD, np.uint8)
    end = len(PAD) + most * np.arange(1, len(bases) + 1)
    return split_alleles(
        locus, Spans(text, end - alt_length - ref_length, end - alt_length), Spans(text, end - alt_length, end)
    ).key


def read_slivar(path: Path, patterns: Iterable[str]) -> Iterator[Batch]:
    with ZipFile(path) as archive:
        if "sli.var/fields.txt" not in archive.namelist():
            raise InputError("It is not a slivar archive: it has no sli.var/fields.txt.")
        names = archive.read("sli.var/fields.txt").decode().split()
        fields = _matching(names, patterns)
        for member in (name for name in archive.namelist() if name.endswith("/gnotate-variant.bin")):
            folder = member.rpartition("/")[0]
            if origin := contig_code(folder.rpartition("/")[2]) << POSITION_BITS:
                yield from _slivar_short(archive, folder, origin, fields)
                rows = (line.decode().rstrip().split("\t") for line in archive.open(f"{folder}/long-alleles.txt"))
                rows = (row for row in rows if row[0].isdecimal())
                while batch := list(islice(rows, _ROWS_AT_ONCE)):
                    pos0, ref, alt, _, values = zip(*batch, strict=True)
                    key = keys_of(origin + np.array(pos0, np.int64) + 1, ref, alt)
                    table = np.array([text.split("|") for text in values], np.float64)
                    yield _passing_first(
                        key, {pattern: table[:, names.index(name)] for pattern, name in fields.items()}
                    )


def _slivar_short(archive: ZipFile, folder: str, origin: int, fields: dict[str, str]) -> Iterator[Batch]:
    """From the top of each word: 28 bits of position, 4 of each length, 26 of bases, and 2 for the filter."""
    variants = archive.open(f"{folder}/gnotate-variant.bin")
    columns = {pattern: archive.open(f"{folder}/gnotate-{name}.bin") for pattern, name in fields.items()}
    while len(words := np.frombuffer(variants.read(8 * _ROWS_AT_ONCE), "<u8")):
        values = {pattern: np.frombuffer(file.read(4 * len(words)), "<f4") for pattern, file in columns.items()}
        short = (words >> 32) & 15 > 0  # a long allele leaves a placeholder of no length
        pos0, ref_length, alt_length, bases = (
            ((words[short] >> shift) & mask).astype(np.int64)
            for shift, mask in ((36, 2**28 - 1), (32, 15), (28, 15), (2, 2**26 - 1))
        )
        key = _packed_keys(origin + pos0 + 1, ref_length, alt_length, bases, 13)
        yield _passing_first(key, {pattern: column[short] for pattern, column in values.items()})


def _passing_first(key: Array, values: dict[str, Array]) -> Batch:
    """An allele that failed gnomAD's filters in one data set follows the same allele that passed in another."""
    first = run_starts(key)
    return key[first], {pattern: np.where(column < 0, np.nan, column)[first] for pattern, column in values.items()}


def read_echtvar(path: Path, patterns: Iterable[str]) -> Iterator[Batch]:
    with ZipFile(path) as archive:
        if "echtvar/config.json" not in archive.namelist():
            raise InputError("It is not an echtvar archive: it has no echtvar/config.json.")
        config = {field["alias"]: field for field in json.loads(archive.read("echtvar/config.json"))}
        fields = _matching(config, patterns)
        for member in archive.namelist():
            found = re.fullmatch(r"(echtvar/([^/]+)/(\d+))/var32\.bin", member)
            if found and (origin := contig_code(found[2]) << POSITION_BITS):
                key = _echtvar_keys(archive, found[1], origin, int(found[3]))
                values = {}
                for pattern, alias in fields.items():
                    stored = stream_vbyte(archive.read(f"{found[1]}/{alias}.bin"))
                    signed = (stored >> 1) ^ -(stored & 1) if config[alias].get("zigzag") else stored
                    scale = config[alias].get("multiplier", 1) if config[alias].get("ftype") == "Float" else 1
                    values[pattern] = np.where(stored == _ECHTVAR_MISSING, np.nan, signed / scale)[key > 0]
                yield key[key > 0], values


def _echtvar_keys(archive: ZipFile, folder: str, origin: int, block: int) -> Array:
    """From the top of each word: 20 bits of position within the block, 2 of each length, and 8 of bases."""
    words = np.cumsum(stream_vbyte(archive.read(f"{folder}/var32.bin")))
    key, short = np.zeros(len(words), np.int64), words & 0xF00 != _ECHTVAR_LONG
    locus = origin + (block << _ECHTVAR_BLOCK_BITS) + (words[short] >> 12) + 1
    key[short] = _packed_keys(locus, (words[short] >> 10) & 3, (words[short] >> 8) & 3, words[short] & 0xFF, 4)
    if long := list(_echtvar_long(archive.read(f"{folder}/too-long-for-var32.enc"))):
        pos0, row, ref, alt = zip(*long, strict=True)
        key[list(row)] = keys_of(origin + np.array(pos0) + 1, ref, alt)
    return key


def _echtvar_long(data: bytes) -> Iterator[tuple[int, int, str, str]]:
    """(0-based position, row, REF, ALT). After the two lengths come words of 16 bases, or of 8 in early archives."""
    numbers = _bincode_integers(data)
    for _ in range(next(numbers, 0)):
        pos0, row, count = islice(numbers, 3)
        ref_length, alt_length, *words = islice(numbers, count)
        total, bases = ref_length + alt_length, ""
        per_word = 16 if len(words) == -(-total // 16) else 8
        for word in words:
            bases += "".join(
                "ACGT"[word >> 2 * place & 3] for place in reversed(range(min(per_word, total - len(bases))))
            )
        yield pos0, row, bases[:ref_length], bases[ref_length:]


def _bincode_integers(data: bytes) -> Iterator[int]:
    """A byte up to 250 is its own value; 251, 252 and 253 announce 2, 4 and 8 bytes."""
    at = 0
    while at < len(data):
        size = 0 if data[at] <= 250 else 2 << (data[at] - 251)
        yield int.from_bytes(data[at + 1 : at + 1 + size], "little") if size else data[at]
        at += 1 + size


def stream_vbyte(data: bytes) -> Array:
    """A count, then two bits for each integer's length, then the integers' bytes."""
    count = int.from_bytes(data[:4], "little")
    control = np.frombuffer(data, np.uint8, -(-count // 4), 4)
    size = ((control[:, None] >> np.array([0, 2, 4, 6])) & 3).ravel()[:count] + 1
    start = 4 + len(control) + offsets_of(size)
    if start[-1] != len(data):
        raise InputError("A block of the archive is damaged.")
    return np.ndarray(len(data), "<u4", data + bytes(3), strides=(1,))[start[:-1]] & ((1 << 8 * size) - 1)

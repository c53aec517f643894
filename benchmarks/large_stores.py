"""Import 100 M frequency rows and a dense ReMM chromosome, then rank a genome against them. The rows are simulated.

Usage: python -m benchmarks.large_stores WORLD SCRATCH

WORLD holds a GRCh37 genome.json, the gnomad.sites.vcf.bgz and ReMM.tsv.gz that go with it, and their built `release`.
Generated rows are added to those two files, so that the same variants survive in both releases.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pysam

from analysis.columns import Array
from analysis.reference.build import starter_release
from analysis.reference.release import Release
from analysis.variants.genome import CONTIG_NAMES, LENGTHS, Assembly, X
from benchmarks.timing import GENOMISER, compared, timed

ADDED_ROWS, ROWS_AT_ONCE = 90_000_000, 500_000
REAL_ROWS = {"gnomad": 760e6, "remm": 2.9e9}
LENGTH = LENGTHS[Assembly.GRCH37]


def text_rows(pos: Array, *parts: bytes | Array) -> Iterator[bytes]:
    """Lines of constant text and columns of bytes, with the position after the first part."""
    width = np.floor(np.log10(pos)).astype(int) + 1
    for digits in np.unique(width):
        rows = width == digits
        columns = [
            np.tile(np.frombuffer(p, np.uint8), (rows.sum(), 1)) if isinstance(p, bytes) else p[rows] for p in parts
        ]
        columns.insert(1, (pos[rows, None] // 10 ** np.arange(digits)[::-1] % 10 + ord("0")).astype(np.uint8))
        yield np.hstack(columns).tobytes()


def write_frequencies(path: Path, rng: np.random.Generator) -> None:
    fields = {"AC": "A", "AN": "1", "AF": "A", "nhomalt": "A", "AF_popmax": "A"}
    header = "".join(f'##INFO=<ID={name},Number={n},Type=Float,Description="">\n' for name, n in fields.items())
    step = int(LENGTH[: X + 1].sum() // ADDED_ROWS)
    with pysam.BGZFile(str(path), "wb1", None) as out:  # type: ignore[arg-type]
        out.write(f"##fileformat=VCFv4.2\n{header}#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n".encode())
        for code in range(1, X + 1):
            starts = np.arange(1, LENGTH[code] - step, step)
            for chunk in np.array_split(starts, len(starts) // ROWS_AT_ONCE + 1):
                base, count = rng.integers(4, size=(len(chunk), 1)), rng.integers(49, 58, (len(chunk), 1), np.uint8)
                ref, alt = (np.frombuffer(bases, np.uint8)[base] for bases in (b"ACGT", b"GTAC"))
                info = (
                    b"\t.\tPASS\tAC=",
                    count,
                    b";AN=100000;AF=",
                    count,
                    b"e-05;nhomalt=0;AF_popmax=",
                    count,
                    b".25e-04\n",
                )
                pos = chunk + rng.integers(step, size=len(chunk))
                for text in text_rows(pos, f"{CONTIG_NAMES[code]}\t".encode(), b"\t.\t", ref, b"\t", alt, *info):
                    out.write(text)


def write_remm(path: Path, rng: np.random.Generator) -> None:
    with pysam.BGZFile(str(path), "wb1", None) as out:  # type: ignore[arg-type]
        for first in range(1, LENGTH[1] + 1, ROWS_AT_ONCE):
            pos = np.arange(first, min(first + ROWS_AT_ONCE, LENGTH[1] + 1))
            for text in text_rows(pos, b"1\t", b"\t0.", rng.integers(48, 58, (len(pos), 3), np.uint8), b"\n"):
                out.write(text)


def main(world: Path, scratch: Path) -> None:
    root, manifest = scratch / "release", ""
    starter_release(root, print)
    sources = {
        "gnomad": ("sites", "gnomad.sites.vcf.bgz", write_frequencies),
        "remm": ("scores", "ReMM.tsv.gz", write_remm),
    }
    for kind, (role, own, write) in sources.items():
        if not (generated := scratch / f"{kind}.gz").exists():
            write(generated, np.random.default_rng(1))
        manifest += (
            f'[[source]]\nkind = "{kind}"\nassembly = "GRCh37"\nfiles.{role} = ["{generated}", "{world / own}"]\n'
        )
        (scratch / "large.toml").write_text(manifest)
        timing = timed(*GENOMISER, "reference", "build", scratch / "large.toml", "--out", root)
        part = next(part for part in Release(root).parts if part.kind == kind)
        row_bytes = sum(path.stat().st_size for path in (root / "parts" / part.folder).iterdir()) / part.rows
        rate, real = part.rows / timing.seconds, REAL_ROWS[kind]
        print(f"{kind}: {part.rows:,} rows in {timing}; {rate:,.0f} rows/s; {row_bytes:.2f} bytes/row")
        print(f"  {real:,.0f} rows would take {real / rate / 60:.0f} min and {real * row_bytes / 1e9:.1f} GB")

    # The same other sources on both sides.
    others = (world / "reference.toml").read_text().split("[[source]]")
    kept = [entry for entry in others if not any(f'kind = "{kind}"' in entry for kind in sources)]
    (world / "large.toml").write_text("[[source]]".join(kept) + manifest)
    timed(*GENOMISER, "reference", "build", world / "large.toml", "--out", root)
    rank: list[str | Path] = [*GENOMISER, "rank", world / "genome.json", "--out", scratch / "out", "--reference"]
    small, large = compared([[*rank, world / "release"], [*rank, root]])
    print(f"ranking: small stores {small}; large {large}; ratio {large.seconds / small.seconds:.2f}")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:3]))

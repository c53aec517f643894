"""Whole processes, timed as a user meets them."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

GENOMISER = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.peak_mb:,.0f} MB"


def timed(*command: str | Path) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        complaints = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(complaints.decode())
    return Timing(time.perf_counter() - start, usage.ru_maxrss / 1024)


def compared(commands: list[list[str | Path]], rounds: int = 5) -> list[Timing]:
    """Median times with a warm cache. The commands take turns, so that a busy moment hits all alike."""
    results = [[timed(*command) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        Timing(statistics.median(t.seconds for t in timings), max(t.peak_mb for t in timings))
        for timings in zip(*results, strict=True)
    ]

"""Download and build sources from the catalogue, one at a time. Each goes live when it has passed its checks."""

import fcntl
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

from analysis.errors import InputError, listed
from analysis.reference.build import add, live_release
from analysis.reference.catalogue import Entry, read_catalogue
from analysis.reference.download import Download, download
from analysis.reference.manifest import KINDS, Source
from analysis.reference.release import Release
from analysis.variants.genome import Assembly

Progress = Callable[[str, float], None]
"""What is happening, and the share of the whole installation that is done."""
_DOWNLOAD_SHARE = 0.7


def choose(
    release: Release, assembly: Assembly, *, only: Sequence[str] = (), also: Sequence[str] = (), update: bool = False
) -> list[Entry]:
    """The default sources that are missing, or else just those named. A restricted source must be named."""
    catalogue = {entry.name: entry for entry in read_catalogue(assembly) if entry.files}
    if unknown := [name for name in [*only, *also] if name not in catalogue]:
        raise InputError(f"{listed(unknown)} can't be downloaded for {assembly}. These can: {', '.join(catalogue)}.")

    def wanted(entry: Entry) -> bool:
        if only:
            return entry.name in {*only, *also}
        if part := entry.installed_in(release):
            return update and bool(part.name) and (not entry.version or entry.version != part.version)
        return entry.by_default or entry.name in also

    return [entry for entry in catalogue.values() if wanted(entry)]


def space_needed_gb(entries: list[Entry]) -> float:
    """At the fullest moment. A source's download goes once it is built; sorting takes no room of its own."""
    built = accumulate(entry.built_gb for entry in entries)
    return max((so_far + entry.download_gb for so_far, entry in zip(built, entries, strict=True)), default=0)


def check_space(entries: list[Entry], root: Path) -> None:
    resumable = sum(path.stat().st_size for path in root.glob("downloads/*/*"))
    needed, free = space_needed_gb(entries), (shutil.disk_usage(root).free + resumable) / 1e9
    if needed > free:
        raise InputError(
            f"The installation needs about {needed:,.1f} GB of free disk space in {root}, which has {free:,.1f} GB."
        )


def install(entries: list[Entry], root: Path, progress: Progress) -> list[str]:
    """Returns a message for each entry that failed. One dead address doesn't hold up the rest."""
    live_release(root, lambda text: progress(text, 0))
    check_space(entries, root)
    failures, total, done = [], sum(entry.download_gb for entry in entries) or 1, 0.0
    with (root / "install.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("Another installation is running.") from None
        for entry in entries:
            try:
                _install(entry, root, partial(_within, progress, done / total, entry.download_gb / total))
            except InputError as error:
                failures.append(f"{entry.name}: {error}")
            done += entry.download_gb
    return failures


def _within(progress: Progress, start: float, width: float, text: str, share: float) -> None:
    progress(text, start + width * share)


def _install(entry: Entry, root: Path, progress: Progress) -> None:
    addresses = list(dict.fromkeys(a for roles in entry.files.values() for each in roles.values() for a in each))
    downloads: dict[str, Download] = {}
    for address in addresses:
        width = _DOWNLOAD_SHARE / len(addresses)
        report = partial(_within, progress, width * len(downloads), width, f"Downloading {entry.name}")
        report(0)
        downloads[address] = download(address, root / "downloads", report)
    sources = []
    for kind, roles in entry.files.items():
        files = {role: [downloads[address].path for address in each] for role, each in roles.items()}
        version = entry.version or max(downloads[address].modified for each in roles.values() for address in each)
        assembly = entry.assembly if KINDS[kind].per_assembly else None
        sources.append(
            Source(kind, assembly, files, version, entry.origin, entry.licence, entry.name, entry.whole_genome)
        )
    try:
        add(sources, root, lambda text: progress(text, _DOWNLOAD_SHARE))
    except InputError:
        for unverified in (each for each in downloads.values() if not each.verified):
            unverified.discard()  # it may be corrupt, and would fail again
        raise
    for finished in downloads.values():
        finished.discard()

"""The live release, kept loaded between requests."""

from functools import lru_cache
from pathlib import Path

from analysis.home import reference_folder
from analysis.reference.build import live_release
from analysis.reference.release import Release


def installed_release() -> Release:
    return _loaded(reference_folder(), live_release(reference_folder(), lambda _: None).id)


@lru_cache(maxsize=1)
def _loaded(root: Path, release_id: str) -> Release:
    return Release(root, release_id)

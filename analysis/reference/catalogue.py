"""The sources that can be downloaded, and where from."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from analysis.errors import InputError
from analysis.reference.manifest import KINDS
from analysis.reference.release import Part, Release
from analysis.variants.genome import Assembly

_UCSC_NAMES = {Assembly.GRCH37: "hg19", Assembly.GRCH38: "hg38"}


@dataclass(frozen=True)
class Entry:
    name: str
    title: str
    without: str
    """What is lost without it."""
    origin: str
    licence: str
    download_gb: float
    built_gb: float
    assembly: Assembly
    version: str = ""
    """Empty for a source that changes in place. It is then known by the date of its files."""
    optional: bool = False
    non_commercial: bool = False
    whole_genome: bool = False
    files: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    """Addresses by kind and role."""

    @property
    def by_default(self) -> bool:
        return bool(self.files) and not self.optional and not self.non_commercial

    def installed_in(self, release: Release) -> Part | None:
        """Its main part. A manifest's unnamed source stands for the entry that is named after its kind."""
        return next(
            (part for part in release.parts_for(self.assembly)[::-1] if (part.name or part.kind) == self.name), None
        )


def read_catalogue(assembly: Assembly) -> list[Entry]:
    """GENOMISER_CATALOGUE may name another file, such as one with a site's own mirror."""
    path = Path(os.environ.get("GENOMISER_CATALOGUE") or Path(__file__).with_name("catalogue.toml"))
    text = path.read_text(encoding="utf-8-sig").replace("{assembly}", assembly).replace("{ucsc}", _UCSC_NAMES[assembly])
    try:
        entries = [
            Entry(**entry | {"assembly": assembly, "files": _addresses(entry.get("files", {}))})
            for entry in tomllib.loads(text)["entry"]
            if entry.get("assembly", assembly) == assembly
        ]
    except (tomllib.TOMLDecodeError, AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{path} is not a valid catalogue: {error}") from None
    return entries


def _addresses(files: dict[str, dict[str, str | list[str]]]) -> dict[str, dict[str, list[str]]]:
    if unknown := files.keys() - KINDS.keys():
        raise KeyError(*unknown)
    return {
        kind: {role: [a] if isinstance(a, str) else a for role, a in roles.items()} for kind, roles in files.items()
    }

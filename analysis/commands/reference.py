"""Build reference data."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.commands import say
from analysis.home import reference_folder
from analysis.reference.build import build


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    from_manifest = actions.add_parser("build", help="build a release from the local files that a manifest lists")
    from_manifest.add_argument("manifest", type=Path, metavar="MANIFEST.toml")
    from_manifest.add_argument(
        "--out", type=Path, metavar="DIR", help="default: the installed reference, which the app uses"
    )


def run(arguments: Namespace) -> int:
    release = build(arguments.manifest, arguments.out or reference_folder(), say)
    print(f"Release {release.id} is live in {release.root}")
    for part in release.parts:
        print(f"  {part.kind:<14} {part.assembly or '':<7} {part.rows:>14,} rows  {part.version}")
    return 0

"""Install, list or build reference data."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from analysis.commands import say
from analysis.home import reference_folder
from analysis.reference.build import add, build, live_release
from analysis.reference.catalogue import read_catalogue
from analysis.reference.install import choose, install, space_needed_gb
from analysis.reference.manifest import read_sources
from analysis.reference.release import Release
from analysis.variants.genome import Assembly


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")
    installing = actions.add_parser("install", help="download and build what a clinical installation needs")
    listing = actions.add_parser("list", help="show each source's state, size and licence")
    adding = actions.add_parser("add", help="add a manifest's local files to the installed reference")
    building = actions.add_parser("build", help="build a release of just a manifest's local files and the starter")
    for action, run_action in ((installing, _install), (listing, _list), (adding, _add), (building, _build)):
        action.set_defaults(action=run_action)
    for action in (installing, listing):
        action.add_argument("--assembly", required=True, metavar="GRCh37|GRCh38")
    for action in (adding, building):
        action.add_argument("manifest", type=Path, metavar="MANIFEST.toml")
    building.add_argument("--out", type=Path, required=True, metavar="DIR")
    installing.add_argument(
        "--with", dest="also", default="", metavar="NAMES", help="optional or non-commercial sources too"
    )
    installing.add_argument("--only", default="", metavar="NAMES", help="install or update just these")
    installing.add_argument("--update", action="store_true", help="also fetch installed sources that change over time")


def run(arguments: Namespace) -> int:
    return arguments.action(arguments)


def _install(arguments: Namespace) -> int:
    root, assembly = reference_folder(), Assembly.named(arguments.assembly)
    only, also = (names.replace(",", " ").split() for names in (arguments.only, arguments.also))
    entries = choose(live_release(root, say), assembly, only=only, also=also, update=arguments.update)
    if not entries:
        print(f"Everything is installed for {assembly}. --update fetches newer versions.")
        return 0
    say(f"To download: about {sum(e.download_gb for e in entries):.1f} GB. Disk: {space_needed_gb(entries):.1f} GB.")
    for entry in (entry for entry in entries if entry.non_commercial):
        say(f"{entry.title} is for non-commercial use only. See the terms of {entry.origin}.")
    last = ""

    def progress(text: str, share: float) -> None:
        nonlocal last
        if (line := f"{share:4.0%} {text}") != last:
            say(last := line)

    failures = install(entries, root, progress)
    _show(Release(root))
    for failure in failures:
        say(f"Error: {failure}")
    if failures:
        say("The other sources are installed. Run the same command again to retry these.")
    return int(bool(failures))


def _list(arguments: Namespace) -> int:
    release = live_release(reference_folder(), say)
    for entry in read_catalogue(Assembly.named(arguments.assembly)):
        part = entry.installed_in(release)
        offer = "default" if entry.by_default else "opt-in" if entry.files else "by manifest"
        state = f"installed ({part.version})" if part else f"not installed; {offer}"
        print(
            f"{entry.name:<22} {state}. {entry.title}: "
            f"{entry.download_gb:g} GB to download, {entry.built_gb:g} GB built; {entry.licence}"
        )
        if not part:
            print(f"{'':<22} Without it: {entry.without}")
    return 0


def _add(arguments: Namespace) -> int:
    sources, without = read_sources(arguments.manifest)
    return _show(add(sources, reference_folder(), say, without))


def _build(arguments: Namespace) -> int:
    return _show(build(arguments.manifest, arguments.out, say))


def _show(release: Release) -> int:
    print(f"Release {release.id} is live in {release.root}")
    for part in release.parts:
        print(f"  {part.kind:<14} {part.assembly or '':<7} {part.rows:>14,} rows  {part.version}")
    return 0

import gzip
import os
import signal
import subprocess
import sys
import time

import pytest

from analysis.errors import InputError
from analysis.home import reference_folder
from analysis.reference.build import pin
from analysis.reference.catalogue import read_catalogue
from analysis.reference.download import download
from analysis.reference.install import choose, install, space_needed_gb
from analysis.reference.manifest import KINDS
from analysis.reference.release import Release
from analysis.variants.genome import Assembly
from tests.making import remm_source
from tests.test_command_line import MANAGE

INSTALL = [sys.executable, MANAGE, "reference", "install", "--assembly", "GRCh37"]


def live():
    return Release(reference_folder())


def installed():
    return {part.name: part for part in live().parts_for(Assembly.GRCH37) if part.origin == "A test"}


def run(**options):
    return install(choose(live(), Assembly.GRCH37, **options), reference_folder(), lambda *_: None)


def test_one_command_takes_the_starter_to_a_full_installation(mirror, rank):
    mirror.cut_next.add("/remm.tsv.gz")
    assert subprocess.run(INSTALL, capture_output=True).returncode == 0
    assert {name: part.version for name, part in installed().items()} == {
        "gnomad": "3",
        "clinvar": "2027-01-01",
        "remm": "0.4",
    }
    assert [start > 0 for path, start in mirror.requests if "remm" in path] == [False, True]
    assert not any(reference_folder().glob("downloads/*"))
    outcome = rank(["1 11856378 G A", "19 49468597 G A", "10 123243319 T G"], release=live())
    assert (outcome.steps["common"], outcome.row("FTL")["remm"], outcome.row("FGFR2")["clinvar"]) == (
        1,
        f"0.{49468597 % 997}",
        "Pathogenic",
    )
    assert not outcome.document["preliminary"]
    assert "Everything is installed" in subprocess.run(INSTALL, capture_output=True, text=True).stdout


def test_a_non_commercial_source_must_be_asked_for(mirror):
    assert "revel" not in [entry.name for entry in choose(live(), Assembly.GRCH37)]
    assert run(also=["revel"]) == [] and "revel" in installed()


@pytest.mark.parametrize(
    ("name", "path", "cause"),
    [("remm", "/remm.tsv.gz", "arrived corrupt"), ("gnomad", "/gnomad.vcf.gz", "compressed data")],
)
def test_a_corrupt_file_is_refused_with_or_without_a_checksum_and_fetched_anew(mirror, name, path, cause):
    mirror.damage_next.add(path)
    (failure,) = run()
    assert failure.startswith(name) and cause in failure
    assert len(installed()) == 2 and name not in installed()
    assert run() == [] and name in installed()


def test_a_dead_address_does_not_hold_up_the_rest(mirror):
    del mirror.files["/gnomad.vcf.gz"]
    (failure,) = run()
    assert "could not be downloaded: Not Found" in failure and set(installed()) == {"clinvar", "remm"}


def test_a_kill_in_mid_build_leaves_the_live_release_and_the_download(mirror, tmp_path, rank):
    mirror.files["/remm.tsv.gz"] += gzip.compress(b"1\t5\t0.5\n" * 500_000) * 10  # long enough to be caught at it
    (tmp_path / "catalogue.toml").write_text(mirror.catalogue())
    before = live().id
    with subprocess.Popen([*INSTALL, "--only", "remm"], stderr=subprocess.DEVNULL) as process:
        while not any(reference_folder().glob("scratch/remm-*/scores.bin")):
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(signal.SIGKILL)
    assert live().id == before and rank(["10 123243319 T G"], release=live()).symbols == ["FGFR2"]
    assert run(only=["remm"]) == [] and "remm" in installed()
    assert mirror.requests[-1] == ("/remm.tsv.gz", len(mirror.files["/remm.tsv.gz"]) - 1)


def test_part_of_an_older_version_is_never_continued(mirror, tmp_path):
    url = f"http://127.0.0.1:{mirror.server_port}/clinvar.vcf"
    os.truncate(download(url, tmp_path, print).path, 100)
    mirror.files["/clinvar.vcf"] = b"new" * 100
    assert download(url, tmp_path, print).path.read_bytes() == b"new" * 100


def test_an_update_touches_one_source_and_old_releases_go_unless_a_run_pins_them(mirror):
    run()
    pinned, before = live(), installed()
    pin(pinned.root, pinned.id, "a run")
    mirror.requests.clear()
    versions = []
    for significance in ("Benign", "Likely_benign", "Uncertain_significance"):
        mirror.publish_clinvar(significance)
        assert run(update=True) == []
        versions.append(installed()["clinvar"].folder)
    assert {path for path, _ in mirror.requests} == {"/clinvar.vcf", "/clinvar.vcf.md5"}
    assert [name for name, part in installed().items() if part != before[name]] == ["clinvar"]
    assert [(pinned.root / "parts" / folder).exists() for folder in [before["clinvar"].folder, *versions]] == [
        True,
        False,
        True,
        True,
    ]


def test_local_files_are_added_without_losing_what_is_installed(mirror, tmp_path):
    run(only=["gnomad"])
    (tmp_path / "more.toml").write_text(remm_source(tmp_path, {"1 5": 0.5}))
    subprocess.run(
        [sys.executable, MANAGE, "reference", "add", tmp_path / "more.toml"], check=True, capture_output=True
    )
    assert "gnomad" in installed() and live().on(Assembly.GRCH37).scores.remm
    assert [entry.name for entry in choose(live(), Assembly.GRCH37, update=True)] == ["clinvar"]


def test_too_little_disk_is_found_before_anything_is_fetched(mirror, tmp_path):
    (tmp_path / "catalogue.toml").write_text(mirror.catalogue().replace("built_gb = 0.001", "built_gb = 1e9"))
    with pytest.raises(InputError, match="free disk space"):
        run()
    assert mirror.requests == []


@pytest.mark.parametrize("assembly", Assembly)
def test_the_real_catalogue_is_well_formed_and_within_its_budget(assembly):
    entries = read_catalogue(assembly)
    defaults = [entry for entry in entries if entry.by_default]
    assert len({entry.name for entry in entries}) == len(entries)
    assert {"genome", "gnomad", "remm", "clinvar", "mouse", "zebrafish", "string"} <= {entry.name for entry in defaults}
    assert sum(entry.built_gb for entry in defaults) < 25 and space_needed_gb(defaults) < 40
    for entry in entries:
        assert entry.non_commercial == ("non-commercial" in entry.licence.lower())
        for kind, roles in entry.files.items():
            assert (
                {*KINDS[kind].roles}
                <= {*roles}
                <= {*KINDS[kind].roles, *KINDS[kind].optional_roles, *KINDS[kind].formats}
            )
            assert all(
                address.startswith("https://") and "{" not in address for each in roles.values() for address in each
            )

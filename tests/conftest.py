import os
from pathlib import Path

import pytest
from hypothesis import settings

from analysis.home import reference_folder
from analysis.reference.build import build, starter_release
from tests.making import Outcome, copy_reference, run_engine, write_vcf
from tests.mirror import running_mirror

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def starter():
    return starter_release(reference_folder(), print)


@pytest.fixture(scope="session")
def data():
    """Real public data that can't be part of this repository."""
    folder = Path(os.environ.get("GENOMISER_TEST_DATA", Path(__file__).parents[2] / "shared/data"))
    if not folder.is_dir():
        pytest.skip("GENOMISER_TEST_DATA is not set to the public test data")
    return folder.resolve()


@pytest.fixture
def release_with(starter, tmp_path):
    """Builds a release of the starter and the given manifest text, whose paths are relative to tmp_path."""

    def make(manifest):
        (tmp_path / "reference.toml").write_text(manifest)
        return build(tmp_path / "reference.toml", copy_reference(starter, tmp_path / "reference"), print)

    return make


@pytest.fixture
def rank(starter, tmp_path):
    """Ranks records written as "chrom pos ref alt [call ...]", or a VCF that exists."""

    def run(records, *, release=starter, vcf=None, **options) -> Outcome:
        path = records if isinstance(records, Path) else write_vcf(tmp_path / "sample.vcf", records, **vcf or {})
        return run_engine(path, release, tmp_path, **options)

    return run


@pytest.fixture
def mirror(starter, tmp_path, monkeypatch):
    """A new installation with just the starter, whose catalogue points at a server on loopback."""
    with running_mirror() as server:
        (tmp_path / "catalogue.toml").write_text(server.catalogue())
        copy_reference(starter, tmp_path / "home/reference")
        monkeypatch.setenv("GENOMISER_CATALOGUE", str(tmp_path / "catalogue.toml"))
        monkeypatch.setenv("GENOMISER_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server

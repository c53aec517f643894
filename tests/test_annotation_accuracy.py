"""Against ClinVar's own names and `bcftools csq`, on real chromosomes. docs/benchmarks.md explains the remainder."""

import pytest

from analysis.variants.genome import Assembly
from benchmarks.annotation import against_clinvar, against_csq, consequence_differences, release_with_sequence
from tests.making import copy_reference


@pytest.fixture(scope="module")
def release(data, starter, tmp_path_factory):
    folder = tmp_path_factory.mktemp("accuracy")
    copy_reference(starter, folder / "reference")
    return release_with_sequence(data, folder)


@pytest.mark.parametrize(("assembly", "same_term"), [(Assembly.GRCH38, 0.986), (Assembly.GRCH37, 0.99)])
def test_against_clinvar(data, release, tmp_path, assembly, same_term):
    table = against_clinvar(data, release.on(assembly), tmp_path)
    assert len(table) > 1500
    assert (table.ours == table.theirs).mean() >= same_term
    assert (consequence_differences(table) == "other").sum() <= 1
    assert (table.our_c == table.their_c).mean() >= 0.98


def test_against_bcftools_csq(data, release, tmp_path):
    table = against_csq(data, release.on(Assembly.GRCH37), tmp_path)
    assert len(table) > 40_000
    assert (table.ours != table.theirs).sum() <= 9

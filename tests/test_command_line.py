import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.making import FGFR2_MISSENSE, PFEIFFER, TRIO_VCF, copy_reference, read_tsv, remm_source, write_vcf
from tests.test_settings import ANALYSIS

MANAGE = Path(__file__).parents[1] / "manage.py"


@pytest.fixture
def genomiser(starter, tmp_path):
    def run(*arguments, python=()):
        return subprocess.run(
            [sys.executable, *python, MANAGE, *arguments], cwd=tmp_path, capture_output=True, text=True
        )

    return run


def write_packet(path, case_id, vcf):
    features = [{"type": {"id": term}} for term in PFEIFFER]
    path.write_text(
        json.dumps(
            {"id": case_id, "subject": {"id": "proband"}, "phenotypicFeatures": features, "files": [{"uri": vcf}]}
        )
    )


def test_rank_writes_the_three_files(genomiser, tmp_path):
    write_vcf(tmp_path / "patient.GRCh37.vcf", [f"{FGFR2_MISSENSE} 0/1 0/0 0/0"], **TRIO_VCF)
    (tmp_path / "family.ped").write_text("\ufeffF child father mother 2 2\nF father 0 0 1 1\nF mother 0 0 2 1\n")
    done = genomiser(
        "rank", "--vcf", "patient.GRCh37.vcf", "--hpo", ", ".join(PFEIFFER), "--ped", "family.ped", "--out", "out"
    )
    assert done.returncode == 0
    assert "FGFR2" in done.stdout and "Preliminary:" in done.stderr
    (gene,), (variant,) = (read_tsv(tmp_path / f"out/patient.{kind}.tsv") for kind in ("genes", "variants"))
    assert " ".join(gene).startswith(
        "rank gene_symbol hgnc_id score inheritance disease_id phenotype_score variant_score"
    )
    assert " ".join(variant).startswith(
        "rank gene_symbol chrom pos ref alt genotype consequence hgvs_c hgvs_p frequency remm contributes"
    )
    result = json.loads((tmp_path / "out/patient.json").read_text())
    assert (result["schema_version"], result["genes"][0]["score"]) == (1, float(gene["score"]))
    assert result["genes"][0]["variants"][0]["origin"] == "de novo"


def test_ranking_imports_none_of_the_slow_libraries(genomiser, tmp_path):
    write_vcf(tmp_path / "a.vcf", [FGFR2_MISSENSE])
    imported = genomiser(
        "rank", "--vcf", "a.vcf", "--hpo", PFEIFFER[0], "--out", "out", python=["-X", "importtime"]
    ).stderr.split()
    assert "cyvcf2" in imported
    assert not {"django", "pandas", "pyarrow", "scipy", "sklearn", "pronto"} & set(imported)


def test_a_batch_goes_on_past_a_bad_case_and_keeps_files_in_their_folder(genomiser, tmp_path):
    (tmp_path / "in").mkdir()
    write_vcf(tmp_path / "in/a.vcf", [FGFR2_MISSENSE])
    for name, case_id, vcf in [
        ("1", "lost", "absent.vcf"),
        ("2", "../escape", "a.vcf"),
        ("3", "b", "a.vcf"),
        ("4", "b", "a.vcf"),
    ]:
        write_packet(tmp_path / f"in/{name}.json", case_id, vcf)
    done = genomiser("rank", *(f"in/{name}.json" for name in "1234"), "--out", "out")
    assert done.returncode == 1
    assert "absent.vcf does not exist" in done.stderr and "would be overwritten" in done.stderr
    assert sorted(path.name for path in tmp_path.rglob("*.genes.tsv")) == ["_._escape.genes.tsv", "b.genes.tsv"]


def test_a_result_never_overwrites_its_phenopacket(genomiser, tmp_path):
    write_vcf(tmp_path / "a.vcf", [FGFR2_MISSENSE])
    write_packet(tmp_path / "a.json", "a", "a.vcf")
    assert "would overwrite the Phenopacket" in genomiser("rank", "a.json", "--out", ".").stderr
    assert "phenotypicFeatures" in (tmp_path / "a.json").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rank --out out", "Give a VCF"),
        ("rank --vcf empty.vcf --out out", "is empty"),
        ("rank --vcf a.vcf --hpo HP:0001250,fits --out out", "'fits' is not an HPO id"),
        ("rank --vcf a.vcf --ped absent.ped --out out", "absent.ped can't be read"),
        ("rank --vcf a.vcf --proband nobody --out out", "'nobody' is not in the VCF"),
        ("rank --vcf a.vcf --reference absent --out out", "holds no reference release"),
        ("rank --vcf a.vcf --out a.vcf", "File exists"),
        ("rank a.vcf --out out", "goes after --vcf"),
        ("reference build absent.toml --out release", "No such file"),
    ],
)
def test_refusals_are_plain_messages(genomiser, tmp_path, arguments, cause):
    write_vcf(tmp_path / "a.vcf", [FGFR2_MISSENSE])
    (tmp_path / "empty.vcf").touch()
    done = genomiser(*arguments.split())
    assert done.returncode == 1
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_a_built_release_is_used_for_ranking(genomiser, starter, tmp_path):
    copy_reference(starter, tmp_path / "release")
    (tmp_path / "reference.toml").write_text(remm_source(tmp_path, {"19 49468597": 0.995}))
    write_vcf(tmp_path / "a.vcf", ["19 49468597 G A"])
    assert genomiser("reference", "build", "reference.toml", "--out", "release").returncode == 0
    genomiser("rank", "--vcf", "a.vcf", "--hpo", "HP:0003281", "--reference", "release", "--out", "out")
    first = read_tsv(tmp_path / "out/a.variants.tsv")[0]
    assert (first["gene_symbol"], first["remm"]) == ("FTL", "0.995")


@pytest.mark.parametrize("arguments", ["in/analysis.yml", "--analysis in/analysis.yml"])
def test_an_exomiser_analysis_runs_and_its_skipped_steps_are_named(genomiser, tmp_path, arguments):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/analysis.yml").write_text(ANALYSIS)
    write_vcf(tmp_path / "in/a.vcf", [FGFR2_MISSENSE, "13 20763600 AC A"])
    assert "skipped: phenixPrioritiser" in genomiser("rank", *arguments.split(), "--out", "out").stderr
    assert [gene["gene_symbol"] for gene in read_tsv(tmp_path / "out/a.genes.tsv")] == ["FGFR2"]


def test_options_override_a_saved_settings_file(genomiser, tmp_path):
    write_vcf(tmp_path / "a.vcf", [FGFR2_MISSENSE])
    (tmp_path / "panel.txt").write_text("\ufeffFGFR2\r\nGJB2\r\n")
    common = ["rank", "--vcf", "a.vcf", "--out", "out"]
    genomiser(*common, "--preset", "exome", "--genes", "panel.txt", "--modes", "AR", "--save-settings", "mine.toml")
    genomiser(*common, "--settings", "mine.toml", "--modes", "AD")
    settings = json.loads((tmp_path / "out/a.json").read_text())["settings"]
    assert (settings["preset"], settings["genes"], settings["modes"]) == ("exome", ["FGFR2", "GJB2"], ["AD"])

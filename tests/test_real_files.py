import pytest

from analysis.errors import InputError
from analysis.variants.genome import Assembly
from tests.making import PFEIFFER, source


def test_the_pfeiffer_exome_ranks_fgfr2_first_with_only_the_starter(rank, data):
    outcome = rank(data / "samples/pfeiffer_exome.GRCh37.vcf.gz", present=PFEIFFER)
    assert [outcome.genes[0][key] for key in ("gene_symbol", "inheritance")] == ["FGFR2", "AD"]
    assert outcome.document["counts"]["records"] == 37_709


@pytest.mark.parametrize(
    ("name", "proband", "records"),
    [
        ("NA12878_gatk.GRCh38.g", "", 301_244),
        ("NA20787_chr21_with_af.GRCh37", "", 61_651),
        ("ceph_17_members.GRCh37", "NA12878", 743_154),
        ("corpas_genome_chr20.GRCh37", "", 105_006),
        ("giab_HG002_chr22.GRCh38", "", 50_284),
        ("giab_trio_slice.GRCh37", "HG002", 9940),
        ("vep115_HG002.GRCh38", "", 100),
        ("vep_snpeff_trio.GRCh37", "ADM1059A2", 678),
    ],
)
def test_real_vcfs_rank_with_every_record_counted(rank, data, name, proband, records):
    outcome = rank(
        data / f"samples/{name}.vcf.gz", proband=proband, assembly=Assembly(name.split(".")[1]), present=PFEIFFER
    )
    assert outcome.document["counts"]["records"] == records <= sum(outcome.steps.values())
    assert outcome.steps.get("ranked", 0) == len({(v["chrom"], v["pos"], v["ref"], v["alt"]) for v in outcome.variants})


def test_a_file_of_copy_number_calls_is_refused_by_name(rank, data):
    with pytest.raises(InputError, match="structural variants"):
        rank(data / "samples/NA12878_dragen_cnv.GRCh37.vcf.gz")


@pytest.mark.parametrize(
    ("kind", "assembly", "role", "path", "rows"),
    [
        ("gnomad", "GRCh37", "sites", "frequency/gnomad.exomes.r2.1.1.head.vcf.gz", range(50, 101)),
        ("remm", "GRCh38", "scores", "remm/ReMM.v0.4.hg38.slice.tsv.gz", range(10, 1000)),
        ("clinvar", "GRCh37", "vcf", "clinvar/clinvar_2023_head.GRCh37.vcf.gz", range(900, 5000)),
        ("clinvar", "GRCh38", "vcf", "clinvar/clinvar_2020_benign.GRCh38.vcf.gz", range(50_000, 53_000)),
    ],
)
def test_real_slices_of_upstream_files_build(release_with, data, kind, assembly, role, path, rows):
    release = release_with(source(kind, assembly, **{role: data / path}))
    assert next(part.rows for part in release.parts_for(Assembly(assembly)) if part.kind == kind) in rows

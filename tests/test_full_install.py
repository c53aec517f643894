"""The real catalogue's default sources, served from loopback as real slices of each upstream file."""

import re
from pathlib import Path

from analysis.home import reference_folder
from analysis.inputs.settings import Settings
from analysis.reference import catalogue
from analysis.reference.install import choose, install
from analysis.reference.release import Release
from analysis.variants.genome import Assembly
from tests.making import PFEIFFER, info_lines, vcf_text
from tests.test_importers import PREDICTORS, orphadata, write_slivar

SLICES = {
    "hgnc_complete_set": "genes/hgnc_complete_set.txt.gz",
    "/hp.obo": "hpo/2026-06-06/hp.obo.gz",
    "phenotype.hpoa": "hpo/2026-06-06/phenotype.hpoa.gz",
    "genes_to_disease": "hpo/2026-06-06/genes_to_disease.txt.gz",
    "MANE": "genome/MANE.GRCh38.v1.5.summary.txt.gz",
    "ncbiRefSeq": "genome/ncbiRefSeq.GRCh38.txt.gz",
    "no_alt": "genome/GRCh38.chr19.fa.gz",
    "clinvar": "clinvar/clinvar_2020_pathogenic.GRCh38.vcf.gz",
    "product6": "exomiser/upstream_slices/en_product6_test.xml",
    "/mp.obo": "mouse/mp.obo.gz",
    "MGI_GenePheno": "mouse/MGI_PhenoGenoMP.2017.rpt.gz",
    "HMD_": "mouse/HMD_HumanPhenotype.rpt.gz",
    "assertions": "exomiser/upstream_slices/ALL_genotype_phenotype_test.csv.gz",
    "mp_hp_mgi": "mouse/mp_hp_mgi_all.sssom.tsv.gz",
    "species-independent": "mouse/upheno-species-independent.sssom.tsv.gz",
    "hp-to-mp": "mouse/hp-to-mp-bestmatches.tsv.gz",
    "/zp.obo": "zebrafish/zp.2019.obo.gz",
    "phenoGeneClean": "zebrafish/phenoGeneCleanData_fish.txt.gz",
    "human_orthos": "zebrafish/human_orthos.txt.gz",
    "id_map_zfin": "zebrafish/id_map_zfin.tsv.gz",
    "hp-to-zp": "zebrafish/hp-to-zp-bestmatches.tsv.gz",
    "protein.links": "genes/string_v12.links.txt.gz",
    "protein.info": "genes/string_v12.info.txt.gz",
    "constraint": "genes/gnomad_v4.1.1_constraint.tsv.gz",
    "gene-validity": "genes/Clingen-Gene-Disease-Summary.csv.gz",
    "cytoBand": "genome/cytoBand.GRCh38.txt.gz",
    "ReMM": "remm/ReMM.v0.4.hg38.slice.tsv.gz",
}
MADE_UP = {
    "chrM": vcf_text(["chrM 73 A G INFO=AF_hom=0.7"], samples=(), assembly="GRCh38", header=info_lines("AF_hom")),
    "AlphaMissense": PREDICTORS["alphamissense"][0],
    "regulatory_features": "12\tEnsembl\tenhancer\t114270000\t114270100\t.\t.\t.\tID=ENSR1\n",
    "product9": orphadata((710, "<TypeOfInheritance><Name>Autosomal dominant</Name></TypeOfInheritance>")),
}


def test_every_default_source_installs_and_is_used(data, mirror, tmp_path, rank):
    # Slices have other checksums and sizes than the whole files, and don't cover the genome.
    text = (
        Path(catalogue.__file__)
        .with_suffix(".toml")
        .read_text()
        .replace("https:/", f"http://127.0.0.1:{mirror.server_port}")
    )
    (tmp_path / "catalogue.toml").write_text(
        re.sub(r"#md5=\w+|whole_genome = true|(?<=_gb = )\d+", "", text).replace("= .", "= 0.")
    )
    write_slivar(tmp_path / "slivar.zip")
    contents = {name: (data / path).read_bytes() for name, path in SLICES.items()}
    contents |= {name: text.encode() for name, text in MADE_UP.items()} | {
        "slivar": (tmp_path / "slivar.zip").read_bytes()
    }
    entries = choose(Release(reference_folder()), Assembly.GRCH38)
    for address in (a for entry in entries for roles in entry.files.values() for each in roles.values() for a in each):
        assert address.startswith("http://127.0.0.1:")
        path = address.removeprefix(f"http://127.0.0.1:{mirror.server_port}")
        mirror.files[path] = next(content for name, content in contents.items() if name in path)

    assert install(entries, reference_folder(), lambda *_: None) == []
    release = Release(reference_folder())
    assert choose(release, Assembly.GRCH38) == []
    assert [part.kind for part in release.parts_for(Assembly.GRCH38) if part.name == "starter"] == [
        "regulatory",
        "tads",
    ]
    outcome = rank(
        ["10 121496701 T G", "19 11120431 TG T"],
        vcf={"assembly": "GRCh38"},
        release=release,
        present=PFEIFFER,
        settings=Settings(min_phenotype_score=0),
    )
    fgfr2 = outcome.gene("FGFR2")
    assert fgfr2["rank"] == 1 and fgfr2["animal_models"][0]["score"] > 0.6 and fgfr2["network"] and fgfr2["clingen"]
    assert outcome.row("LDLR")["hgvs_p"].startswith("p.(Ala684Pro")

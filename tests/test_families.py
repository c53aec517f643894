import json
from pathlib import Path

import pytest

from analysis.errors import InputError
from analysis.inputs.family import Person, Sex, assemble_family
from analysis.inputs.ped import parse_ped
from analysis.inputs.phenopacket import parse_phenopacket
from analysis.inputs.request import Request
from analysis.inputs.subject import family_of

PED = "F\tchild\tdad\tmum\t2\t2\nF\tdad\t0\t0\t1\t1\nF\tmum\t0\t0\t2\t1\n"
SAMPLES = ["mum", "child", "dad"]


@pytest.mark.parametrize(
    "text",
    [
        PED.replace("\t", "   "),
        PED.replace("\t", "\t\t"),
        PED.replace("\t", ","),
        PED.replace("\t", ";").replace("\n", "\r\n") + ";;;;;\r\n",
        PED.replace("\t0", "\t"),
        PED.replace("\t2\t2", "\tfemale\tAffected").replace("\t1\t1", "\t1.0\t1.0"),
        PED.replace("child", '"child"'),
        "FID\tIID\tPAT\tMAT\tSEX\tPHENOTYPE\n" + PED,
        "#comment\n\n" + PED.replace("\n", "\textra\n"),
    ],
)
def test_ped_files_as_people_save_them(text):
    assert parse_ped(text) == parse_ped(PED)


def test_the_affected_sample_is_the_proband_and_other_families_are_ignored():
    family = assemble_family(parse_ped(PED + "G\tstranger\t0\t0\t1\t2\n"), SAMPLES)
    assert family.samples == ["child", "dad", "mum"]
    assert len(family.people) == 3


def test_a_parent_who_is_only_named_is_added_unsequenced():
    family = assemble_family(parse_ped("F child dad 0 2 2"), ["child"])
    assert (family.people[1], family.sequenced) == (Person("dad", sex=Sex.MALE, family="F"), 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("F child dad dad 2 2", "'dad' is given as both the father and the mother of 'child'"),
        (PED.replace("dad\tmum", "mum\tdad"), "'mum' is the father of 'child', but is recorded as female"),
        (PED.replace("mum\t0\t0", "mum\t0\tchild"), "their own ancestor"),
        (PED + "F dad 0 0 1 2", "lists dad more than once"),
        (PED.replace("2\t2", "2\t7"), "Line 1 of the PED file has the status '7'"),
        ("F child dad mum", "six columns"),
        (PED.replace("2\t2", "2\t1"), "No sample of the VCF is affected"),
        ("", "lists nobody"),
    ],
)
def test_an_impossible_pedigree_names_the_person_or_line(text, cause):
    with pytest.raises(InputError, match=cause):
        assemble_family(parse_ped(text), SAMPLES)


V2 = {
    "id": "case 1",
    "subject": {"id": "P1", "sex": "MALE"},
    "phenotypicFeatures": [{"type": {"id": "HP:0001250"}}, {"type": {"id": "HP:0001249"}, "excluded": True}],
    "files": [
        {"uri": "reads.bam"},
        {
            "uri": "file://a%20b.vcf.gz",
            "individualToFileIdentifiers": {"P1": "007"},
            "fileAttributes": {"genomeAssembly": "GRCh38"},
        },
    ],
}
V1 = """
id: case 1
subject: {id: 007, sex: MALE}
phenotypicFeatures:
  - type: {id: HP:0001250}
    negated: false
  - type: {id: HP:0001249}
    negated: true
htsFiles:
  - {uri: a b.vcf.gz, htsFormat: VCF, genomeAssembly: hg38}
"""


@pytest.mark.parametrize("text", [json.dumps(V2, indent="\t"), V1])
def test_both_schemas_give_the_same_request(text):
    expected = Request(
        "case 1",
        Path("/in/a b.vcf.gz"),
        ("HP:0001250",),
        ("HP:0001249",),
        subject=Person("007", sex=Sex.MALE),
        assembly="GRCh38",
    )
    assert parse_phenopacket(text, Path("/in"), "unused") == expected


def test_a_family_message_brings_its_pedigree():
    persons = [
        {"individualId": "P1", "maternalId": "mum", "paternalId": "0"},
        {"individualId": "mum", "affectedStatus": "UNAFFECTED"},
    ]
    request = parse_phenopacket(json.dumps({"proband": V2, "pedigree": {"persons": persons}}), Path(), "x")
    family, _ = family_of(request, ["mum", "007"])
    assert [(p.id, p.sex, p.status) for p in family.people] == [
        ("007", "male", "affected"),
        ("mum", "female", "unaffected"),
    ]


def test_a_subject_with_another_name_than_the_only_sample_is_pointed_out():
    family, (notice,) = family_of(parse_phenopacket(V1, Path(), "x"), ["NA12878"])
    assert (family.proband.id, family.proband.sex) == ("NA12878", Sex.MALE)
    assert "'007'" in notice.text


@pytest.mark.parametrize(
    "text", ["", "[1]", "{", '{"id": "x"}', '{"subject": "x"}', '{"phenotypicFeatures": ["HP:0001250"]}', "a: [b"]
)
def test_what_is_not_a_phenopacket_is_refused(text):
    with pytest.raises(InputError, match=r"Phenopacket|JSON"):
        parse_phenopacket(text, Path(), "x")

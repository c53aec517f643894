"""Match a request's people to a VCF's samples."""

from collections.abc import Sequence
from dataclasses import replace

from analysis.errors import InputError, Level, Notice, listed
from analysis.inputs.family import Family, Person, Sex, assemble_family
from analysis.inputs.request import Request


def family_of(request: Request, samples: Sequence[str]) -> tuple[Family, list[Notice]]:
    people, proband, subject, notices = list(request.people), request.proband, request.subject, []
    if subject and not proband and (subject.id in samples or subject.id in {person.id for person in people}):
        proband = subject.id
    family = assemble_family(people, samples, proband)
    if subject:
        if subject.id and subject.id != family.proband.id:
            text = f"The Phenopacket describes {subject.id!r}, but the sample used is {family.proband.id!r}."
            notices.append(Notice(Level.WARNING, text))
        family = replace(family, people=(_with_sex(family.proband, subject.sex), *family.people[1:]))
    if unused := [name for name in samples if name not in family.index]:
        notices.append(Notice(Level.WARNING, f"Samples that are not in the family were left out: {listed(unused)}."))
    if unsequenced := [person.id for person in family.people[family.sequenced :]]:
        notices.append(Notice(Level.INFO, f"Relatives with no sample in the VCF: {listed(unsequenced)}."))
    return family, notices


def _with_sex(person: Person, sex: Sex) -> Person:
    if Sex.UNKNOWN not in (person.sex, sex) and person.sex != sex:
        raise InputError(f"{person.id!r} is {sex} in the Phenopacket but {person.sex} in the pedigree.")
    return replace(person, sex=sex) if person.sex == Sex.UNKNOWN else person

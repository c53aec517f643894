"""PED files, as pipelines write them and as spreadsheets save them."""

import csv
import re

from analysis.errors import InputError
from analysis.inputs.family import Person, Sex, Status

_NOBODY = {"0", "", ".", "-", "-9", "na", "n/a"}
_SEXES = dict.fromkeys(["1", "m", "male"], Sex.MALE) | dict.fromkeys(["2", "f", "female"], Sex.FEMALE)
_STATUSES = (
    dict.fromkeys([*_NOBODY, "unknown"], Status.UNKNOWN)
    | dict.fromkeys(["1", "unaffected"], Status.UNAFFECTED)
    | dict.fromkeys(["2", "affected"], Status.AFFECTED)
)
_COLUMNS = "family, person, father, mother, sex and status"


def parse_ped(text: str) -> list[Person]:
    people: list[Person] = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip(' \t,;"') or line.lstrip(' "').startswith(("#", "sep=")):
            continue
        fields = _fields(line)
        if len(fields) < 6 or not fields[1]:
            raise InputError(f"Line {number} of the PED file doesn't have the six columns {_COLUMNS}.")
        family, name, father, mother = fields[:4]
        sex, status = (re.sub(r"[.,]0+$", "", field.lower()) for field in fields[4:6])
        if not people and sex in ("sex", "gender"):
            continue
        if status not in _STATUSES:
            raise InputError(
                f"Line {number} of the PED file has the status {fields[5][:20]!r}. "
                "Use 1 for unaffected, 2 for affected, or 0 if unknown."
            )
        father, mother = ("" if parent.lower() in _NOBODY else parent for parent in (father, mother))
        people.append(Person(name, father, mother, _SEXES.get(sex, Sex.UNKNOWN), _STATUSES[status], family))
    if not people:
        raise InputError("The PED file lists nobody.")
    return people


def _fields(line: str) -> list[str]:
    """Names may hold spaces if the columns are separated by something else."""
    for separator in "\t;,":
        fields = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True))
        if len(fields) >= 6 and (all(fields[:6]) or len(line.split()) < 6 or " " in line):
            return [field.strip() for field in fields]
    return line.split()

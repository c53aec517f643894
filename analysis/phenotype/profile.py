"""A patient's features, checked against the ontology."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.errors import InputError, Level, Notice
from analysis.phenotype.ontology import Ontology, canonical_id

MAX_TERMS = 500


@dataclass(frozen=True)
class Profile:
    present: list[int]
    absent: list[int]
    notices: list[Notice]


def read_profile(ontology: Ontology, present: Sequence[str], absent: Sequence[str]) -> Profile:
    if len(present) + len(absent) > MAX_TERMS:
        raise InputError(f"A case may have at most {MAX_TERMS} HPO terms.")
    notices = []

    def resolve(ids: Sequence[str]) -> list[int]:
        terms = []
        for typed in ids:
            term = ontology.resolve(typed)
            if canonical_id(typed) != ontology.id[term]:
                text = f"{canonical_id(typed)} is obsolete; its replacement {ontology.describe(term)} was used."
                notices.append(Notice(Level.INFO, text))
            if ontology.is_feature[term]:
                terms.append(term)
            else:
                notices.append(
                    Notice(Level.INFO, f"{ontology.describe(term)} is not a clinical feature, so it was not used.")
                )
        return list(dict.fromkeys(terms))

    seen, excluded = resolve(present), resolve(absent)
    for term in (term for term in excluded if term in seen):
        notices.append(
            Notice(Level.WARNING, f"{ontology.describe(term)} is given as present and as absent. It counts as present.")
        )
    return Profile(seen, [term for term in excluded if term not in seen], notices)

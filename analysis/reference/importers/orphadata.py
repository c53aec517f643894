"""Orphadata's types of gene-disease link (en_product6.xml) and modes of inheritance (en_product9_ages.xml)."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from pathlib import Path
from xml.etree.ElementTree import Element, iterparse

import numpy as np

from analysis.columns import objects
from analysis.phenotype.diseases import LINK_TYPES, Inheritance, OrphanetFacts
from analysis.reference.build import Job
from analysis.reference.importers.reading import contents, naming
from analysis.reference.storage import save

_HGNC_NUMBER = ".//ExternalReference[Source='HGNC']/Reference"
_TYPES = {
    "Disease-causing germline": "causal",
    "Major susceptibility": "susceptibility",
    "Candidate gene": "candidate",
    **dict.fromkeys(
        ["Role in the", "Disease-causing somatic", "Modifying", "Part of a fusion", "Biomarker"], "not causal"
    ),
}
_MODES = {
    "Autosomal dominant": Inheritance.AD,
    "Autosomal recessive": Inheritance.AR,
    "Semi-dominant": Inheritance.AD | Inheritance.AR,
    "X-linked dominant": Inheritance.XD,
    "X-linked recessive": Inheritance.XR,
    "Y-linked": Inheritance.Y,
    "Mitochondrial inheritance": Inheritance.MT,
}


def build(job: Job) -> int:
    links: dict[str, int] = {}
    for disease, disorder in _disorders(job.source.file("genes")):
        for association in disorder.iter("DisorderGeneAssociation"):
            wording = association.findtext("DisorderGeneAssociationType/Name", "")
            kind = next((LINK_TYPES.index(name) for start, name in _TYPES.items() if wording.startswith(start)), 0)
            link = f"{disease} {association.findtext(_HGNC_NUMBER)}"
            links[link] = min(kind, links.get(link, kind))
    modes = {
        disease: reduce(or_, (_MODES.get(n.text or "", 0) for n in disorder.iterfind(".//TypeOfInheritance/Name")), 0)
        for path in job.source.files.get("inheritance", [])
        for disease, disorder in _disorders(path)
    }
    types, flags = (np.array(list(column.values()), np.uint8) for column in (links, modes))
    save(job.out, OrphanetFacts(objects(links), types, objects(modes), flags))
    return len(links)


def _disorders(path: Path) -> Iterator[tuple[str, Element]]:
    with naming(path):
        for _, element in iterparse(contents(path)):
            if element.tag == "Disorder":
                yield f"ORPHA:{element.findtext('OrphaCode')}", element
                element.clear()

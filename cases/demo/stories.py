"""The three demo cases, on GRCh38. The patients, frequencies and scores are all made up."""

from dataclasses import dataclass

from analysis.inputs.family import Person, Sex, Status


@dataclass(frozen=True)
class Planted:
    chrom: str
    pos: int
    ref: str
    alt: str
    carriers: tuple[str, ...]
    frequency: float | None = None
    remm: float | None = None
    annotation: str = ""
    """Consequence|SYMBOL|Amino_acids, as VEP would give them."""


@dataclass(frozen=True)
class Story:
    name: str
    notes: str
    present: tuple[str, ...]
    absent: tuple[str, ...]
    people: tuple[Person, ...]
    variants: tuple[Planted, ...]


STORIES = (
    Story(
        "Demo: anaemia in a trio",
        "A nonsense allele from the father and a published promoter allele (PMID 17516066) from the mother. "
        "An exome would show only the first, and a healthy carrier.",
        ("HP:0004840", "HP:0011904", "HP:0001744", "HP:0001978", "HP:0002240"),
        (),
        (
            Person("child", "father", "mother", Sex.FEMALE, Status.AFFECTED),
            Person("father", sex=Sex.MALE, status=Status.UNAFFECTED),
            Person("mother", sex=Sex.FEMALE, status=Status.UNAFFECTED),
        ),
        (
            Planted("11", 5226774, "G", "A", ("child", "father"), frequency=0.0005, annotation="stop_gained|HBB|Q/*"),
            Planted("11", 5227144, "T", "A", ("child", "mother"), remm=0.93),
        ),
    ),
    Story(
        "Demo: heart and hand malformations",
        "A made-up variant in a real FANTOM5 enhancer, far from any gene. It reaches its target because both lie "
        "in one topologically associating domain (TAD).",
        ("HP:0001684", "HP:0001199", "HP:0002984", "HP:0011705"),
        ("HP:0001249",),
        (Person("proband", sex=Sex.MALE, status=Status.AFFECTED),),
        (Planted("12", 114276150, "G", "T", ("proband",), remm=0.97),),
    ),
    Story(
        "Demo: cataracts with high ferritin",
        "A published variant in the iron-responsive element of a 5′ UTR (PMID 9226182). It changes no protein, so "
        "an exome filter drops it; ReMM finds it.",
        ("HP:0003281", "HP:0100018"),
        ("HP:0001903",),
        (Person("proband", sex=Sex.FEMALE, status=Status.AFFECTED),),
        (Planted("19", 48965340, "G", "A", ("proband",), remm=0.99),),
    ),
)

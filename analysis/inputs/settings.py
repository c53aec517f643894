"""How a run filters and ranks."""

from dataclasses import dataclass

MODELS = ("genomiser",)


@dataclass(frozen=True)
class Settings:
    model: str = "genomiser"
    max_frequency: float = 0.01
    """A fraction. The paper's cut."""
    min_phenotype_score: float = 0.501
    """The gate of Exomiser's genome preset."""

"""What the engine tells people: a refusal that stops a run, or a notice that travels with its result."""

from dataclasses import dataclass
from enum import StrEnum


class InputError(Exception):
    """Input that can't be used. The message names the cause and is shown to the user as it stands."""


class Level(StrEnum):
    PRELIMINARY = "preliminary"
    """The result lacks data that a diagnosis needs."""
    WARNING = "warning"
    INFO = "info"


@dataclass(frozen=True)
class Notice:
    level: Level
    text: str


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: list[str], most: int = 8) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest

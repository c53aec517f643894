"""Small text files that people write or save themselves."""

from pathlib import Path
from typing import IO

from analysis.errors import InputError

MAX_BYTES = 5 << 20


def read_text(file: IO[bytes], kind: str) -> str:
    content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"The {kind} is larger than the limit of {MAX_BYTES >> 20} MB. Is it the right file?")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"The {kind} is not UTF-8 text. Save it as UTF-8.") from None


def read_file(path: Path, kind: str) -> str:
    try:
        with path.open("rb") as file:
            return read_text(file, kind)
    except OSError as error:
        raise InputError(f"The {kind} {path} can't be read: {error.strerror}.") from None

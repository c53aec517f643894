"""Small text files that people write or save themselves."""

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

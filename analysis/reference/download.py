"""Downloads that resume where they stopped, and are checked before use."""

import hashlib
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from ssl import SSLError
from urllib.error import HTTPError, URLError
from urllib.parse import urldefrag, urlsplit
from urllib.request import Request, urlopen

from analysis import __version__
from analysis.errors import InputError

ATTEMPTS_WITHOUT_PROGRESS, PAUSE_SECONDS, TIMEOUT_SECONDS = 4, 2.0, 60


@dataclass(frozen=True)
class Download:
    path: Path
    modified: str
    """The date that the server gives it, or else today's."""
    verified: bool
    """It matched a checksum."""

    def discard(self) -> None:
        shutil.rmtree(self.path.parent, ignore_errors=True)


def download(address: str, folder: Path, progress: Callable[[float], None]) -> Download:
    """The address may end in #md5=… or #sha256=…; the value `published` reads it from the file of that suffix."""
    url, fragment = urldefrag(address)
    if urlsplit(url).scheme not in ("http", "https"):
        raise InputError(f"{url} is not an http or https address.")
    path = folder / hashlib.sha256(url.encode()).hexdigest()[:16] / (Path(urlsplit(url).path).name or "file")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    failures = 0
    while True:
        before = path.stat().st_size
        try:
            modified, expected = _transfer(url, path, progress), _expected_checksum(url, fragment)
            break
        except (URLError, HTTPException, ConnectionError, TimeoutError, SSLError) as error:
            failures = 0 if path.stat().st_size > before else failures + 1
            refused = isinstance(error, HTTPError) and error.code < 500 and error.code != HTTPStatus.TOO_MANY_REQUESTS
            if refused or failures >= ATTEMPTS_WITHOUT_PROGRESS:
                raise InputError(f"{url} could not be downloaded: {getattr(error, 'reason', error)}.") from None
            time.sleep(PAUSE_SECONDS * failures)
    result = Download(path, modified, bool(expected))
    if expected:
        with path.open("rb") as file:
            actual = hashlib.file_digest(file, fragment.partition("=")[0]).hexdigest()
        if actual != expected:
            result.discard()
            raise InputError(f"{path.name} arrived corrupt: its checksum is not the published one. Try again.")
    return result


def _open(url: str, headers: dict[str, str]) -> HTTPResponse:
    return urlopen(Request(url, headers={"User-Agent": f"Genomiser/{__version__}", **headers}), timeout=TIMEOUT_SECONDS)


def _transfer(url: str, path: Path, progress: Callable[[float], None]) -> str:
    """Brings the file up to date, and returns its date. A part of an older version is never continued."""
    note = path.parent / ".validator"
    # Asking again for the last byte keeps the range valid when the file is already whole.
    have, validator = max(path.stat().st_size - 1, 0), note.read_text() if note.exists() else ""
    with _open(url, {"Range": f"bytes={have}-", "If-Range": validator} if have and validator else {}) as response:
        if response.status != HTTPStatus.PARTIAL_CONTENT:
            have = 0
        total = have + (response.length or 0)
        if total - path.stat().st_size > shutil.disk_usage(path.parent).free:
            raise InputError(f"There is not enough free disk space for {path.name}, which takes {total / 1e9:.1f} GB.")
        tag, modified = response.headers.get("ETag", ""), response.headers.get("Last-Modified", "")
        with path.open("r+b") as file:
            file.truncate(have)
            file.seek(have)
            note.write_text(tag if tag.startswith('"') else modified)  # a weak ETag can't guard a range
            while data := response.read1(1 << 20):
                file.write(data)
                progress(min(file.tell() / total, 1) if total else 0)
            if file.tell() < total:
                raise ConnectionError("the connection closed early")
    with suppress(ValueError):
        return parsedate_to_datetime(modified).date().isoformat()
    return date.today().isoformat()


def _expected_checksum(url: str, fragment: str) -> str:
    algorithm, _, value = fragment.partition("=")
    if value != "published":
        return value.lower()
    with _open(f"{url}.{algorithm}", {}) as response:
        found = re.search(rb"\b[0-9a-f]{32,}\b", response.read(4096).lower())
    if not found:
        raise InputError(f"{url}.{algorithm} holds no checksum.")
    return found[0].decode()

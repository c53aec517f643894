"""Where an installation keeps its state."""

import os
from pathlib import Path


def home() -> Path:
    """GENOMISER_HOME, created private to its owner because it holds patient data."""
    path = Path(os.environ.get("GENOMISER_HOME") or "~/.genomiser").expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def reference_folder() -> Path:
    return home() / "reference"

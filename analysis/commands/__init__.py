"""Commands that need no server or database. Each module has `add_arguments(parser)` and `run(arguments)`."""

import sys


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)

#!/usr/bin/env python3
"""The same program as `genomiser`."""

import sys

from genomiser_site.cli import main

if __name__ == "__main__":
    sys.exit(main())

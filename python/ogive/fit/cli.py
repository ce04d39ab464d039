"""The `ogive-fit` command."""

import argparse
import sys
from collections.abc import Sequence

from .errors import UsageError
from .regenerate import find_checkout, regenerate


def run(argv: Sequence[str] | None = None) -> int:
    """Runs the command and returns its exit status."""
    parser = argparse.ArgumentParser(prog="ogive-fit")
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--regenerate", nargs="*", metavar="RECIPE")
    mode.add_argument("--check", nargs="*", metavar="RECIPE")
    options = parser.parse_args(argv)
    write = options.check is None
    status = 0
    try:
        names = options.regenerate if write else options.check
        for path, stale in regenerate(find_checkout(), names, write=write):
            print(f"{path}: {('written' if write else 'out of date') if stale else 'up to date'}")
            status |= stale and not write
    except UsageError as error:
        print(f"ogive-fit: {error}", file=sys.stderr)
        return 2
    return status

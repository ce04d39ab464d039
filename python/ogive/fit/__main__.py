"""The entry point of `ogive-fit` and `python -m ogive.fit`."""

import sys
from collections.abc import Sequence

_NOT_AVAILABLE = 3


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command and returns its exit status."""
    try:
        from .cli import run
    except ModuleNotFoundError as error:
        if error.name not in ("numpy", "scipy", "mpmath"):
            raise
        print(
            f"ogive-fit: {sys.executable} has no {error.name}; install it with "
            "`pip install 'ogive[fit]'`, or `apt install python3-scipy python3-mpmath`",
            file=sys.stderr,
        )
        return _NOT_AVAILABLE
    return run(argv)


if __name__ == "__main__":
    sys.exit(main())

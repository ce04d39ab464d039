"""The process around `ogive-fit` and `python -m ogive.fit`: its signals and its streams."""

import io
import os
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout, suppress

from .errors import NOT_AVAILABLE

_STDOUT, _STDERR = 1, 2


def _run() -> int:
    if sys.__stdout__ is None:
        print("ogive-fit: cannot write the output: it is closed", file=sys.stderr)
        return NOT_AVAILABLE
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
        return NOT_AVAILABLE
    return run(sys.argv[1:])


def _write(descriptor: int, text: str) -> None:
    data = os.fsencode(text)
    while data:
        data = data[os.write(descriptor, data) :]


def main() -> int:
    """Runs the command and returns its exit status."""
    # Python would turn these two into tracebacks.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # argparse hides a write that fails, so the text is gathered and written here.
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as messages:
        status = _run()
    try:
        _write(_STDOUT, output.getvalue())
    except OSError as error:
        messages.write(f"ogive-fit: cannot write the output: {error.strerror}\n")
        status = NOT_AVAILABLE
    with suppress(OSError):
        _write(_STDERR, messages.getvalue())
    return status


if __name__ == "__main__":
    sys.exit(main())

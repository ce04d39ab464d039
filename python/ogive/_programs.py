"""Starts the native programs that the package holds."""

import os
import signal
import sys
from typing import NoReturn


def _start(name: str) -> NoReturn:
    program = os.path.join(os.path.dirname(__file__), "bin", name)
    # Python ignores these, and exec would hand that on: `ogive ... | head` must end quietly.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *sys.argv[1:]])


def ogive() -> NoReturn:
    _start("ogive")


def ascsim() -> NoReturn:
    _start("ascsim")

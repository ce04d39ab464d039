"""File output that loses nothing. A link is followed, and stays a link."""

import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .errors import UsageError


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds back the signals that end the process, so that no file is left half written."""
    with ExitStack() as afterwards, ExitStack() as handlers:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            previous = signal.signal(
                number, lambda n, _: afterwards.callback(signal.raise_signal, n)
            )
            handlers.callback(signal.signal, number, previous)
        yield


def _write_new(path: Path, text: str) -> None:
    with ExitStack() as on_failure:
        with path.open("xb") as file:
            on_failure.callback(path.unlink)
            file.write(text.encode())
        on_failure.pop_all()


def require_place_for_file(path: Path) -> None:
    """Refuses a name that no text could be written to, before any work is done."""
    folder = Path(os.path.realpath(path)).parent
    if path.is_dir():
        cause = "it is a folder"
    elif path.exists() and not path.is_file():
        cause = "it is not a regular file; without -o, the code is printed"
    elif not folder.is_dir():
        cause = f"there is no folder {folder}"
    else:
        return
    raise UsageError(f"cannot write {path}: {cause}")


def create(path: Path, text: str) -> None:
    """Writes a file that is there to be edited, so one that differs is never replaced."""
    try:
        with _uninterrupted():
            _write_new(Path(os.path.realpath(path)), text)
    except FileExistsError:
        wanted = text.encode()
        if not (
            path.is_file() and path.stat().st_size == len(wanted) and path.read_bytes() == wanted
        ):
            raise UsageError(
                f"{path} exists and differs; move it away, or choose another name"
            ) from None


def replace(path: Path, text: str) -> None:
    """Replaces a generated file in one step, and keeps its mode."""
    require_place_for_file(path)
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    with _uninterrupted():
        _write_new(temporary, text)
        try:
            if target.exists():
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)

"""Runs the recipes, and writes or checks the headers that they give."""

import importlib
import pkgutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from . import files, recipes
from .errors import UsageError


def recipe_names() -> list[str]:
    """The recipes that can be run."""
    found = pkgutil.iter_modules(recipes.__path__)
    return sorted(module.name for module in found if not module.name.startswith("_"))


def find_checkout() -> Path:
    """The Ogive source tree that this package was loaded from."""
    root = Path(__file__).resolve().parents[3]
    if not (root / "src" / "formulas").is_dir():
        raise UsageError(
            "the coefficient headers are part of Ogive's source tree; "
            "run build/bin/ogive-fit in a checkout"
        )
    return root


def regenerate(root: Path, names: Sequence[str], *, write: bool) -> Iterator[tuple[str, bool]]:
    """Yields each header's path and whether it was out of date. No names means every recipe."""
    known = recipe_names()
    for name in names:
        if name not in known:
            raise UsageError(f"there is no recipe '{name}'; choose from {', '.join(known)}")
    for name in names or known:
        header = importlib.import_module(f"{recipes.__name__}.{name}").header()
        text, path = header.render(name), root / header.path
        stale = not path.is_file() or path.read_text(encoding="utf-8") != text
        if stale and write:
            path.parent.mkdir(parents=True, exist_ok=True)
            files.replace(path, text)
        yield header.path, stale

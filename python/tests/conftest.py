"""Gives the package in the source tree the compiled extension from the build tree."""

import os
from pathlib import Path

import pytest

import ogive

ROOT = Path(__file__).resolve().parents[2]
BUILT = Path(os.environ.get("OGIVE_BUILD_DIR", ROOT / "build")).resolve() / "python"

ogive.__path__.append(str(BUILT / "ogive"))


@pytest.fixture(autouse=True)
def _same_package_in_child_processes(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(BUILT))

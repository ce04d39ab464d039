"""Puts the build's programs on PATH, for every test folder."""

import os
from pathlib import Path

BUILD = Path(os.environ.setdefault("OGIVE_BUILD_DIR", str(Path(__file__).parent / "build")))
os.environ["PATH"] = f"{BUILD.resolve() / 'bin'}{os.pathsep}{os.environ['PATH']}"

"""The annotations are part of the interface."""

import ast
import subprocess
import sys
from pathlib import Path

USER_CODE = """
from typing import Any
import numpy as np
from numpy.typing import NDArray
from typing_extensions import assert_type
import ogive

x: NDArray[np.float32] = np.zeros(3, np.float32)
assert_type(ogive.gelu(x, approximate="tanh"), NDArray[np.float32])
assert_type(ogive.erf([1.0]), NDArray[Any])
assert_type(ogive.erf([1.0], out=x), NDArray[np.float32])
assert_type(ogive.erf(1.0), float)
assert_type(ogive.devices()[0].available, bool)
ogive.erf(x, accuracy="best")  # type: ignore[call-overload]
"""


def test_a_type_checker_follows_the_callers_kind(tmp_path):
    (tmp_path / "user.py").write_text(USER_CODE)
    command = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "user.py"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_the_stub_names_what_the_extension_holds():
    from ogive import _core

    def public(names):
        return {name for name in names if not name.startswith("_")}

    def declared(node):
        return {child.name: child for child in node.body if hasattr(child, "name")}

    stub = declared(ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text()))
    assert set(stub) == public(dir(_core))
    for name in ("Operator", "TensorRunner"):
        assert public(declared(stub[name])) == public(dir(getattr(_core, name)))

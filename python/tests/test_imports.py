"""How the package's files depend on each other, and on PyTorch's private names."""

import ast
import graphlib
import importlib.util
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[1]


def modules_in(root):
    """Each module's name, its package, and every node of its source."""
    for path in (root / "ogive").rglob("*.py"):
        parts = path.relative_to(root).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        yield name, ".".join(parts[:-1]), list(ast.walk(ast.parse(path.read_text())))


def imported(node, package):
    """The dotted names that a statement imports."""
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        source = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
        return [f"{source}.{alias.name}" for alias in node.names]
    return []


def require_no_circle(root):
    modules = list(modules_in(root))
    known = {name for name, _, _ in modules} | {"ogive._core"}
    graph = {
        name: {
            target if target in known else target.rpartition(".")[0]
            for node in nodes
            for target in imported(node, package)
        }
        for name, package, nodes in modules
    }
    graphlib.TopologicalSorter(graph).prepare()


def test_no_files_import_in_a_circle():
    require_no_circle(SOURCES)


def test_a_circle_is_found_through_an_import_inside_a_function(tmp_path):
    (tmp_path / "ogive").mkdir()
    (tmp_path / "ogive/a.py").write_text("def f():\n    from ogive.b import g\n")
    (tmp_path / "ogive/b.py").write_text("from . import a\n")
    with pytest.raises(graphlib.CycleError):
        require_no_circle(tmp_path)


def test_private_names_of_pytorch_stay_in_one_file():
    def is_private(name):
        return name.startswith("_") and not name.endswith("__")

    users = set()
    for name, package, nodes in modules_in(SOURCES):
        for node in nodes if package == "ogive.torch" else ():
            paths = [path for path in imported(node, package) if path.startswith("torch")]
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
                paths.append(node.attr)
            if any(is_private(part) for path in paths for part in path.split(".")):
                users.add(name)
    assert users == {"ogive.torch._private"}

"""Keeps the arrows of docs/architecture.md: which folder may include which."""

import graphlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# A folder may include those that it names here, and whatever those may include.
ARROWS = {
    "ascsim/src": {
        "model": [],
        "system": [],
        "chips": ["model"],
        "numerics": ["model"],
        "core": ["chips", "numerics"],
        "calls": ["core"],
        "library": ["calls"],
        "checker": ["chips"],
        "dataflow": ["checker", "numerics"],
        "timing": ["chips"],
        "profile": ["timing", "system"],
        "runtime": ["core", "dataflow", "profile"],
        "host": ["runtime", "library"],
        "worker": ["host", "system"],
        "vendor": [],
        "frontend": ["vendor"],
        "toolchain": ["worker", "frontend"],
        "judge": ["toolchain"],
        "server": ["judge"],
        "package": ["toolchain"],
        "cli": ["package"],
    },
    "src": {
        "core": [],
        "formulas": ["core"],
        "cpu": ["formulas"],
        "cuda": ["formulas"],
        "ascend": ["formulas"],
        "sim": ["ascend"],
        "api": ["cpu", "cuda", "sim"],
        "export": ["ascend"],
        "lab": ["api"],
        "contest": ["lab"],
        "cli": ["contest", "export"],
    },
}
NAME_ASCSIM = {"src/sim", "src/contest"}  # Through its public headers.


def reachable(tree, folder):
    return {folder}.union(*(reachable(tree, other) for other in ARROWS[tree].get(folder, [])))


def target_of(source, tree, name):
    """The folder that an #include leads to, as "src/core"; None for another project's header."""
    trees = [ROOT / tree, *(ROOT / other for other in ARROWS)]
    for path in (source.parent / name, *(folder / name for folder in trees)):
        if path.is_file():
            holder = next((t for t in trees if t in path.resolve().parents), None)
            if holder is not None:
                return f"{holder.relative_to(ROOT)}/{path.resolve().relative_to(holder).parts[0]}"
    return {"ascsim": "ascsim/include", "ogive": "include"}.get(name.split("/")[0])


def arrows_in(tree):
    """Each (folder, included folder), with a place that makes it."""
    found = {}
    for source in sorted((ROOT / tree).glob("*/**/*")):
        if source.suffix not in {".h", ".cpp", ".cu", ".asc", ".in"}:
            continue
        folder = f"{tree}/{source.relative_to(ROOT / tree).parts[0]}"
        for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', source.read_text(), flags=re.M):
            if target := target_of(source, tree, name):
                found.setdefault((folder, target), f"{source.relative_to(ROOT)} includes {name}")
    return found


def is_allowed(tree, folder, target):
    if target == "include":
        return tree == "src"
    if target == "ascsim/include":
        return tree != "src" or folder in NAME_ASCSIM
    return target in {f"{tree}/{other}" for other in reachable(tree, Path(folder).name)}


@pytest.mark.parametrize("tree", ARROWS)
def test_every_include_follows_an_arrow(tree):
    found = arrows_in(tree)
    assert len(found) > len(ARROWS[tree])
    strays = {arrow: place for arrow, place in found.items() if not is_allowed(tree, *arrow)}
    assert strays == {}


@pytest.mark.parametrize("tree", ARROWS)
def test_the_arrows_form_no_circle(tree):
    assert len(list(graphlib.TopologicalSorter(ARROWS[tree]).static_order())) == len(ARROWS[tree])

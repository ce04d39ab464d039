"""Lists the calls and classes that kernel_operator.h offers, and looks for each in the tables."""

import re
import subprocess
from pathlib import Path

import pytest

TABLES = Path(__file__).parent
INCLUDE = TABLES.parents[1] / "include"

# Members through which the model's own headers reach an object's state.
INTERNAL = {"view", "operand", "queue"}
NOT_NAMES = {"static_assert", "decltype", "sizeof", "alignas", "noexcept", "operator", "auto"}


def tokens(source, keep, *flags):
    """The preprocessed words and marks of the files that `keep` accepts."""
    command = ["c++", "-E", "-x", "c++", "-std=c++17", "-D__NPU_ARCH__=3510", f"-I{INCLUDE}"]
    text = subprocess.run([*command, *flags, source], capture_output=True, text=True, check=True)
    parts = re.split(r'^# \d+ "([^"]*)".*$', text.stdout, flags=re.M)
    code = " ".join(parts[i + 1] for i in range(1, len(parts), 2) if keep(Path(parts[i])))
    return re.findall(r"\w+|::|\S", re.sub(r'"(\\.|[^"\\])*"', "", code))


def offered(words):
    """Functions, public member functions and classes, as "Add", "Reg::Add" and "TPipe"."""
    names = set()
    scopes = []  # A namespace's name, "public" or "private" in a class, and None in other braces.
    statement = []
    for word in words:
        in_api = "AscendC" in scopes and None not in scopes and "private" not in scopes
        prefix = "Reg::" if "Reg" in scopes else ""
        if word == "{":
            head = " ".join(statement)
            if space := re.fullmatch(r"(?:inline )?namespace ?(.*)", head):
                scopes += ["{", *space[1].split(" :: ")]
            elif kind := re.search(r"(?<!enum )\b(class|struct) (\w+)( : [^(]*)?$", head):
                if in_api and kind[1] == "class":
                    names.add(prefix + kind[2])
                scopes += ["{", "public" if kind[1] == "struct" else "private"]
            else:
                scopes += ["{", None]
        elif word == "}":
            while scopes.pop() != "{":
                pass
        elif word == ":" and statement[-1:] in (["public"], ["private"], ["protected"]):
            scopes[-1] = "public" if statement[-1] == "public" else "private"
        elif word == "(" and in_api and "(" not in statement:
            # Something stands before a function's name, and an initialiser has `=` outside <>.
            head = re.sub(r"^template <.*>|explicit|constexpr", "T", " ".join(statement))
            name = re.fullmatch(r"[^=~]*[\w>&*] (\w+)", head)
            if name and name[1] not in NOT_NAMES | INTERNAL:
                names.add(prefix + name[1])
        statement = [] if word in ("{", "}", ";") or statement == ["public"] else [*statement, word]
    return names


def used(words):
    return set(re.findall(r"(?:Reg::)?\w+", " ".join(words).replace("Reg :: ", "Reg::")))


@pytest.fixture(scope="module")
def calls():
    def is_modelled(file):
        return INCLUDE in file.parents and file.name != "not_modelled.h"

    return offered(tokens(INCLUDE / "kernel_operator.h", is_modelled))


def test_the_list_has_each_kind_of_name(calls):
    assert {"Sub", "Sort32", "Gelu", "TBufPool", "AllocTensor", "Reg::Sub", "Reg::MaskNot"} <= calls
    assert len(calls) > 290


def test_every_call_has_a_row(calls):
    rows = set()
    for chip in (910, 950):
        source = TABLES / "calls.asc"
        rows |= used(tokens(source, lambda file: file.parent == TABLES, f"-DCHIP={chip}"))
    assert sorted(calls - rows) == []

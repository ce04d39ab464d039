"""Fails on a call of kernel_operator.h that no row runs. Usage: find_untested_calls.py CLANG

Each overload of a function counts by itself, and a member function by its name. Clang's syntax tree
says which are used.
"""

import re
import subprocess
import sys
from pathlib import Path

TABLES = Path(__file__).parent
INCLUDE = TABLES.parents[1] / "include"

# Members through which the model's own headers reach an object's state.
INTERNAL = {"view", "operand", "queue"}
# Forms that a family's macro declares though the vendor lacks them. The front end refuses these.
REFUSED = re.compile(r"AscendC::(\w*Gelu(V2)? (?!.*uint32_t)|(Neg|Prelu) .*Mask)")
SCOPES = {"Namespace", "CXXRecord", "ClassTemplateSpecialization"}
TEMPLATES = {"FunctionTemplate", "ClassTemplate"}
DECLARATION = re.compile(r"([|` -]*)(\w+)Decl 0x\w+ [^']*?> \S+:\d+ ([^']*)(?:'(.*?)')?")


def syntax_tree(clang, arch, chip):
    compiler = [clang, "-std=c++17", "-w"]
    macros = [f"-D__NPU_ARCH__={arch}", f"-DCHIP={chip}", f"-I{INCLUDE}"]
    text = subprocess.check_output(
        [*compiler, "-E", "-x", "c++", *macros, TABLES / "calls.asc"], text=True
    )
    modelled = re.sub(r'(/not_modelled\.h".*\n)(?:(?!# \d).*\n)*', r"\1", text)
    dump = ["-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang", "-ast-dump-filter=AscendC"]
    return subprocess.check_output(
        [*compiler, *dump, "-x", "c++-cpp-output", "-"],
        input=re.sub(r"<<<.*?>>>", "", modelled),
        text=True,
    )


def functions(tree):
    """Yields each public function's name, its declared type unless it is a member, and its use."""
    parents = []
    for line in re.findall(r"^[|` -]*\w+Decl .*", tree, re.M):
        if not (found := DECLARATION.match(line)):
            continue
        indent, kind, words, signature = found.groups()
        words = words.split()
        del parents[len(indent) // 2 :]
        # What lies inside a function is no part of the interface.
        if len(parents) != len(indent) // 2:
            continue
        if kind == "AccessSpec":
            parents[-1]["is_public"] = words == ["public"]
        elif kind in SCOPES | TEMPLATES:
            names = [word for word in words if word not in ("definition", "inline", "nested")]
            name = names[-1] if names and kind in SCOPES else None
            parents.append({"name": name, "is_public": "class" not in words})
        elif kind in ("Function", "CXXMethod") and all(each["is_public"] for each in parents):
            if "implicit" in words or words[-1] in INTERNAL or "operator" in " ".join(words):
                continue
            if parents[-1]["name"] is None:  # A template's instances follow its declaration.
                signature = parents[-1].setdefault("signature", signature)
            name = "::".join([*filter(None, (each["name"] for each in parents)), words[-1]])
            is_used = "used" in words or "referenced" in words
            yield name, signature if kind == "Function" else "", is_used


def main(clang):
    offered, used = set(), set()
    for arch, chip in ((2201, 910), (3510, 950)):
        for name, signature, is_used in functions(syntax_tree(clang, arch, chip)):
            # The form with `Operands...` only lets a kernel take another form's address.
            if "Operands..." in signature or REFUSED.match(f"{name} {signature}"):
                continue
            # An older name forwards any arguments to the newer one.
            call = (name, "" if "-> decltype" in signature else signature)
            offered.add(call)
            if is_used:
                used.add(call)
    names = {name.removeprefix("AscendC::") for name, _ in offered}
    assert {"Sub", "Sort32", "Gelu", "TPipe::Reset", "Reg::Sub", "Reg::MaskNot"} <= names
    assert len(offered) > 700
    for name, signature in sorted(offered - used):
        print("No row runs", name, signature)
    print(f"The rows run {len(used)} of {len(offered)} calls and forms.")
    return offered != used


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

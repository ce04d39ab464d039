"""Prints a program as MemBase or RegBase Ascend C, or as C++."""

from importlib import resources
from string import Template

from ..header import comment_lines, literal
from .functions import FUNCTIONS
from .lowering import INPUT, OUTPUT, Instruction, Operand, Program
from .problem import MEASURES, Problem
from .search import Candidate
from .targets import Op, Style

_TYPES = {"f32": "float", "f16": "half"}
# The tensor types that each arithmetic serves, by the contest's type code.
_TENSOR_TYPES = {"f32": {0: "float", 1: "half", 2: "bfloat16_t"}, "f16": {1: "half"}}
_CPU_SYNTAX = {
    Op.ABS: "std::fabs({})",
    Op.ADD: "{} + {}",
    Op.SUB: "{} - {}",
    Op.MUL: "{} * {}",
    Op.DIV: "{} / {}",
    Op.MIN: "std::min({}, {})",
    Op.MAX: "std::max({}, {})",
    Op.EXP: "std::exp({})",
    Op.FMA: "std::fma({}, {}, {})",
    Op.COPY_SIGN: "std::copysign({}, {})",
}


def _function_name(problem: Problem) -> str:
    if problem.function.name not in FUNCTIONS:
        return "FittedFunction"
    return "Fitted" + problem.function.name.replace("backward", "slope").title().replace("-", "")


def _text(operand: Operand, problem: Problem) -> str:
    if isinstance(operand, str):
        return operand
    return literal(operand) if problem.dtype == "f32" else f"half({literal(operand)})"


def _ascend_call(step: Instruction) -> tuple[str, list[Operand]]:
    """The Ascend C call and its sources, with constants left as scalars."""
    if step.op is not Op.FMA:
        takes_scalar = len(step.operands) == 2 and not isinstance(step.operands[1], str)
        return step.op.value + "s" * takes_scalar, list(step.operands)
    a, b, c = step.operands
    if step.destination in (a, b):
        return "MulDstAdd", [b if step.destination == a else a, c]
    return ("MulAddDst" if isinstance(b, str) else "Axpy"), [a, b]


def _membase(program: Program) -> list[str]:
    problem = program.problem
    tensor = f"const AscendC::LocalTensor<{_TYPES[problem.dtype]}>&"
    names = [OUTPUT, INPUT, *program.temporaries]
    skewed = " and ".join(sorted(program.skewed))
    advice = (
        f"\nAgainst bank conflicts, put {skewed} 256 bytes out of step with the rest, modulo 512."
    )
    lines = comment_lines("The tensors must not overlap." + (advice if skewed else ""))
    lines += [f"__aicore__ inline void {_function_name(problem)}("]
    lines += [f"    {tensor} {name}," for name in names]
    lines += ["    int32_t count) {"]
    for step in program.instructions:
        call, sources = _ascend_call(step)
        arguments = ", ".join([step.destination, *(_text(source, problem) for source in sources)])
        lines += [f"  AscendC::{call}({arguments}, count);", "  AscendC::PipeBarrier<PIPE_V>();"]
    return [*lines, "}"]


def _regbase(program: Program) -> list[str]:
    problem = program.problem
    ctype = _TYPES[problem.dtype]
    constants: dict[float, str] = {}  # Those that have to sit in a register.
    body = []
    for step in program.instructions:
        call, sources = _ascend_call(step)
        if call in ("MulDstAdd", "Div"):
            sources = [
                s if isinstance(s, str) else constants.setdefault(s, f"c{len(constants)}")
                for s in sources
            ]
        arguments = ", ".join([step.destination, *(_text(source, problem) for source in sources)])
        body.append(f"    Reg::{call}({arguments}, mask);")
    registers = ", ".join([INPUT, OUTPUT, *program.temporaries, *constants.values()])
    return [
        "// Call it through asc_vf_call. The last load reads a whole register of 256 bytes.",
        f"__simd_vf__ inline void {_function_name(problem)}(",
        f"    __ubuf__ {ctype}* out, __ubuf__ {ctype}* in, uint32_t count) {{",
        "  namespace Reg = AscendC::Reg;",
        f"  constexpr uint32_t kLanes = 256 / sizeof({ctype});",
        f"  Reg::RegTensor<{ctype}> {registers};",
        *(f"  Reg::Duplicate({name}, {_text(c, problem)});" for c, name in constants.items()),
        "  const uint16_t repeats = (count + kLanes - 1) / kLanes;",
        "  for (uint16_t i = 0; i < repeats; ++i) {",
        f"    Reg::MaskReg mask = Reg::UpdateMask<{ctype}>(count);",
        f"    Reg::LoadAlign({INPUT}, in + i * kLanes);",
        *body,
        f"    Reg::StoreAlign(out + i * kLanes, {OUTPUT}, mask);",
        "  }",
        "}",
    ]


def _cpu(program: Program) -> list[str]:
    lines = [
        "// To round as measured it needs -ffp-contract=off, and no -ffast-math.",
        f"inline float {_function_name(program.problem)}(float {INPUT}) {{",
    ]
    declared: set[str] = set()
    for step in program.instructions:
        value = _CPU_SYNTAX[step.op].format(*(_text(o, program.problem) for o in step.operands))
        kind = "" if step.destination in declared else "float "
        declared.add(step.destination)
        lines.append(f"  {kind}{step.destination} = {value.replace('+ -', '- ')};")
    return [*lines, f"  return {OUTPUT};", "}"]


def function_code(candidate: Candidate) -> str:
    """The formula as one function, with the headers that it needs."""
    program, accuracy = candidate.program, candidate.accuracy
    problem = program.problem
    style = problem.target.style
    name = problem.function.name
    name = name.replace("-backward", "'") + "(x)" if name in FUNCTIONS else name
    span = (
        "the line"
        if problem.where == "every x"
        else f"the range.\nIt holds only for {problem.where}"
    )
    about = (
        f"{name} ~ {candidate.formula}{'; multiply it by dy' if problem.is_slope else ''}.\n"
        f"Fitted by ogive-fit for the {problem.target.name.upper()}. The worst "
        f"{MEASURES[problem.measure]} is {accuracy.error:.2e},\n"
        f"at x = {accuracy.worst_input:.9g}, among {accuracy.inputs} inputs that span {span}.\n"
        "Relative error is not bounded where the function is near zero."
    )
    headers = ["<algorithm>", "<cmath>"] if style is Style.CPU else ['"kernel_operator.h"']
    write = {Style.MEMBASE: _membase, Style.REGBASE: _regbase, Style.CPU: _cpu}[style]
    lines = [*(f"#include {name}" for name in headers), "", *comment_lines(about), *write(program)]
    return "\n".join(lines) + "\n"


def _slots(program: Program) -> tuple[list[str], str]:
    """The lines that place the formula's temporaries, and the call of the formula."""
    name = _function_name(program.problem)
    if program.problem.target.style is Style.REGBASE:
        pointers = (f"(__ubuf__ Real*){tensor}.GetPhyAddr()" for tensor in (OUTPUT, INPUT))
        return [], f"asc_vf_call<{name}>({', '.join(pointers)},\n      uint32_t(count));"
    lines = [
        f"const auto {tensor} = Slot<Real>(kFirstTemporary + {index}, "
        f"{str(tensor in program.skewed).lower()});"
        for index, tensor in enumerate(program.temporaries)
    ]
    return lines, f"{name}({', '.join([OUTPUT, INPUT, *program.temporaries])}, count);"


def file_code(candidate: Candidate) -> str:
    """A complete file: on Ascend a contest kernel.asc with `run_kernel`, on the CPU a header."""
    program = candidate.program
    problem = program.problem
    if problem.target.style is Style.CPU:
        return "#pragma once\n\n" + function_code(candidate)
    backward = problem.is_slope
    declarations, call = _slots(program)
    template = (resources.files(__package__) / "kernel.asc.in").read_text(encoding="utf-8")
    membase = problem.target.style is Style.MEMBASE
    return Template(template).substitute(
        formula=function_code(candidate),
        real=_TYPES[problem.dtype],
        backward=str(backward).lower(),
        temporaries=len(declarations),
        buffer_kb=183 if membase else 248,
        skew_y=str(membase and OUTPUT in program.skewed).lower(),
        call="\n  ".join([*declarations, call]),
        dy_parameter=" GM_ADDR dy,\n" + " " * 27 + "const TensorGroupInfo&," if backward else "",
        launches="\n  ".join(
            f"if (tensor.dtype == {code}) fitted::Launch<{ctype}>"
            f"(x, {'dy' if backward else 'x'}, y, length, cores, stream);"
            for code, ctype in _TENSOR_TYPES[problem.dtype].items()
        ),
    )

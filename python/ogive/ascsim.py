"""Calls an Ascend C operator on NumPy arrays or CPU tensors, on a model of the AI Core.

    from ogive import ascsim

    add = ascsim.load("AddCustom")  # An op_host/op_kernel project, or a contest entry.
    result = add(x, y)
    torch.testing.assert_close(result.output, x + y)
    print(result.time.task_us)

The operator runs in a process of its own, so its crash or hang is an exception here.
"""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ogive._ascsim_server import Server, ServerLostError

__all__ = [
    "BuildError",
    "Finding",
    "KernelError",
    "ModelledTime",
    "NotModelledError",
    "Operator",
    "Output",
    "Result",
    "load",
]


@dataclass(frozen=True)
class Finding:
    """Something that would go wrong on a card. The message has both sides, and the fix."""

    id: str
    severity: Literal["error", "warning"]
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        first, *rest = self.message.split("\n")
        place = f"{self.file}:{self.line}" if self.line else self.file
        return "\n".join([f"{place}: {self.severity}: {first} [{self.id}]", *rest])


class KernelError(RuntimeError):
    """The operator would fail on a card. `findings` has the errors, and any warnings."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)


class BuildError(KernelError):
    """The vendor's compiler would refuse the operator."""


class NotModelledError(RuntimeError):
    """The model or this machine lacks something. That says nothing about the operator."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = tuple(findings)


@dataclass(frozen=True)
class ModelledTime:
    """Microseconds on the model, summed over a call's launches."""

    task_us: float
    error_us: float
    """How far a card's task time is likely to lie from it."""
    vec_us: float
    """For which the vector pipe is busy, as a mean over the cores."""


@dataclass(frozen=True)
class Output:
    """An output's shape and type, where the operator does not infer them."""

    shape: Sequence[int] | None = None
    dtype: Any = None


@dataclass(frozen=True)
class Result:
    outputs: tuple[Any, ...]
    """Tensors if an input was one, else arrays. A list of them or None, as it is declared."""
    findings: tuple[Finding, ...]
    """Warnings, since an error raises."""
    time: ModelledTime
    launches: int
    blocks: int
    tiling_key: int

    @property
    def output(self) -> Any:
        """The only output."""
        if len(self.outputs) != 1:
            raise ValueError(f"the operator has {len(self.outputs)} outputs; use .outputs")
        return self.outputs[0]


def load(
    path: str | os.PathLike[str],
    *,
    chip: str | None = None,
    cann: str | None = None,
    macros: Mapping[str, object] | None = None,
    cores: int | None = None,
    cache: Literal["warm", "cold", "replay"] = "warm",
    numerics: Literal["nominal", "worst-case"] = "nominal",
    time_limit: float | None = None,
) -> Operator:
    """Builds an operator project, a contest entry's folder or its kernel.asc.

    `chip` is "910b", "950" or a SoC name; by default one that a project declares, or the 910B.
    `cann` is the release whose rules hold, such as "9.0". `macros` are defined as by -D. `cores`
    is the number of vector cores that the platform reports. After `time_limit` CPU seconds, and
    as many again for each 2**20 elements, a kernel has hung; the default is 5.

    A project's kernel is built for each combination of types when it is first called with it.
    """
    if numerics not in ("nominal", "worst-case"):
        raise ValueError(f"numerics must be 'nominal' or 'worst-case', not {numerics!r}")
    if cache not in ("warm", "cold", "replay"):
        raise ValueError(f"cache must be 'warm', 'cold' or 'replay', not {cache!r}")
    if cores is not None and cores not in range(1, 1025):
        raise ValueError(f"cores must be a whole number from 1 to 1024, not {cores!r}")
    if time_limit is not None and not 0 < time_limit <= 1e9:
        raise ValueError(f"time_limit must be above 0 and at most 1e9, not {time_limit!r}")
    if "" in (chip, cann):
        raise ValueError("chip and cann must not be empty; leave them out for the default")
    os.stat(path)
    return Operator(
        {
            "path": list(os.fsencode(os.path.abspath(path))),
            "chip": str(chip or ""),
            "cann": str(cann or ""),
            "macros": {name: _as_text(value) for name, value in (macros or {}).items()},
            "cores": int(cores or 0),
            "cache": cache,
            "worst_case": numerics == "worst-case",
            "time_limit": float(time_limit or 0),
        }
    )


class Operator:
    """What `load` returns. Threads may share it, and their calls take turns."""

    name: str
    chip: str
    findings: tuple[Finding, ...]
    """The compiler's warnings."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._server = self._start()

    def __call__(
        self, /, *inputs: Any, outputs: Sequence[Any] | None = None, **attributes: Any
    ) -> Result:
        """Runs the operator once, checked and timed. No input is changed.

        Each input is an array or a tensor, a list of them for a tensor list, or None for an
        optional one. `outputs` has, for each output, an `Output` or an array like it, a list of
        those, or None to leave an optional one out. Without it a project infers its outputs, and
        an entry's are like its first input. An entry takes its attributes in the order given.

        Raises KernelError for an error finding, and TypeError or ValueError for a call that does
        not fit the operator.
        """
        if outputs is not None and not isinstance(outputs, list | tuple):
            raise TypeError("outputs must be a list, with an item for each output")
        given = [[_as_array(each) for each in _members(operand)] for operand in inputs]
        first = next((members[0] for members in given if members), None)
        if self._declaration is None:
            wanted = self._entry_outputs(inputs, outputs)
        else:
            inputs, wanted = self._project_operands(inputs, outputs, attributes)
            given += [[] for _ in inputs[len(given) :]]
            first = None
        specs = [[_output_spec(each, first) for each in _members(operand)] for operand in wanted]
        has_shape = {spec["shape"] is not None for members in specs for spec in members}
        if len(has_shape) > 1:
            raise ValueError("give the shapes of all the outputs, or of none")
        request = {
            "inputs": _operands(inputs, [[_spec(each) for each in members] for members in given]),
            "outputs": _operands(wanted, specs),
            "infers_shapes": has_shape == {False},
            "attributes": [[name, _as_text(value)] for name, value in attributes.items()],
        }
        arrays = [each for members in given for each in members]
        reply, results = self._call(request, arrays, any(map(_is_tensor, arrays)))
        sys.stdout.write(reply["printed"])
        findings = _checked(reply["findings"], KernelError if reply["built"] else BuildError)
        time = ModelledTime(**reply["time"])
        return Result(results, findings, time, *(reply[key] for key in _COUNTS))

    def close(self) -> None:
        """Ends its process, as dropping it does. Another call starts a new one."""
        self._server.close()

    def __enter__(self) -> Operator:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ascsim.Operator {self.name} on {self.chip}>"

    def _start(self) -> Server:
        with _as_not_modelled():
            server = Server()
            try:
                reply = _accepted(server.ask(self._settings))
                self.findings = _checked(reply["findings"], BuildError)
            except BaseException:
                server.close()
                raise
        self._declaration: dict[str, Any] | None = reply["declaration"]
        self._operand_count: int = reply["operands"]
        self.name = self._declaration["name"] if self._declaration else "run_kernel"
        self.chip = reply["chip"]
        return server

    def _call(
        self, request: dict[str, Any], arrays: list[Any], as_tensors: bool
    ) -> tuple[Any, tuple[Any, ...]]:
        with self._lock, _as_not_modelled():
            if not self._server.is_usable:
                self._server = self._start()
            try:
                reply = self._server.ask(request, [_bytes_of(each) for each in arrays])
                results = []
                for operand in reply.get("outputs", ()):
                    members = [_empty(spec, as_tensors) for spec in operand["tensors"]]
                    for member in members:
                        self._server.receive(_bytes_of(member))
                    results.append(members if operand["is_list"] else next(iter(members), None))
            except BaseException:
                self._server.close()  # It is in the middle of a message.
                raise
        return _accepted(reply), tuple(results)

    def _entry_outputs(self, inputs: Sequence[Any], outputs: Sequence[Any] | None) -> list[Any]:
        left = self._operand_count - len(inputs)
        if left < 1 or (outputs is not None and len(outputs) != left):
            raise TypeError(
                f"run_kernel takes {self._operand_count} tensors, outputs included, and is given "
                f"{len(inputs)} input(s)" + (f" and {len(outputs)} output(s)" if outputs else "")
            )
        return [Output()] * left if outputs is None else list(outputs)

    def _project_operands(
        self, inputs: Sequence[Any], outputs: Sequence[Any] | None, attributes: Mapping[str, Any]
    ) -> tuple[tuple[Any, ...], list[Any]]:
        assert self._declaration is not None
        known = self._declaration["attributes"]
        for name in attributes.keys() - known:
            raise TypeError(
                f"{self.name} has no attribute {name!r}; it has {', '.join(known) or 'none'}"
            )
        if outputs is None:
            outputs = [Output()] * len(self._declaration["outputs"])
        return (
            tuple(self._completed("input", self._declaration["inputs"], inputs)),
            self._completed("output", self._declaration["outputs"], outputs),
        )

    def _completed(self, kind: str, parameters: list[Any], operands: Sequence[Any]) -> list[Any]:
        """One for each parameter, since trailing optional ones may be left out."""
        if len(operands) > len(parameters):
            names = ", ".join(parameter["name"] for parameter in parameters)
            raise TypeError(f"{self.name} has the {kind}s {names}, and is given {len(operands)}")
        completed = [*operands, *[None] * (len(parameters) - len(operands))]
        for parameter, operand in zip(parameters, completed, strict=True):
            title = f"the {kind} {parameter['name']} of {self.name}"
            if operand is None and not parameter["optional"]:
                raise TypeError(f"{title} is missing")
            if operand is not None and _is_list(operand) != parameter["is_list"]:
                raise TypeError(f"{title} must {'' if parameter['is_list'] else 'not '}be a list")
        return completed


_COUNTS = ("launches", "blocks", "tiling_key")


@contextmanager
def _as_not_modelled() -> Iterator[None]:
    try:
        yield
    except ServerLostError as error:
        raise NotModelledError(str(error)) from None


def _accepted(reply: Any) -> Any:
    if "refusal" in reply:
        raise (ValueError if reply["refusal"] == "usage" else NotModelledError)(reply["message"])
    return reply


def _checked(listed: list[Any], fault: type[KernelError]) -> tuple[Finding, ...]:
    findings = tuple(Finding(**each) for each in listed)
    errors = [finding for finding in findings if finding.severity == "error"]
    if not errors:
        return findings
    is_gap = all(finding.id == "not-modelled" for finding in errors)
    raise (NotModelledError if is_gap else fault)("\n".join(map(str, errors)), findings)


def _as_text(value: object) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, list | tuple):
        return ",".join(
            f"[{_as_text(each)}]" if _is_list(each) else _as_text(each) for each in value
        )
    if isinstance(value, int | float | str):
        return str(value)
    raise TypeError(f"expected a number, a string or a list of numbers, not {value!r}")


def _is_list(operand: object) -> bool:
    return isinstance(operand, list | tuple)


def _members(operand: Any) -> list[Any]:
    return [] if operand is None else list(operand) if _is_list(operand) else [operand]


def _operands(operands: Sequence[Any], specs: list[list[dict[str, Any]]]) -> list[dict[str, Any]]:
    return [
        {
            "is_list": _is_list(operand),
            "tensors": [{**spec, "shape": spec["shape"] or []} for spec in members],
        }
        for operand, members in zip(operands, specs, strict=True)
    ]


def _is_tensor(value: object) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def _as_array(value: Any) -> Any:
    """Dense and in the machine's byte order."""
    if _is_tensor(value):
        if value.device.type != "cpu":
            raise ValueError(f"a tensor is on {value.device}; the model takes CPU tensors")
        return value.detach().resolve_conj().resolve_neg().contiguous()
    if not isinstance(value, np.ndarray | np.generic) or isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"expected a NumPy array or a CPU tensor, not {type(value).__name__}")
    _type_name(value.dtype)
    return np.asarray(value, dtype=value.dtype.newbyteorder("="), order="C")


def _type_name(dtype: Any) -> str:
    if isinstance(dtype, str) and dtype == "bfloat16":
        return dtype
    if str(dtype).startswith("torch."):
        return str(dtype).removeprefix("torch.")
    if np.dtype(dtype).kind not in "biuf" and np.dtype(dtype).name != "bfloat16":
        raise ValueError(f"an operator cannot take {np.dtype(dtype).name}")
    return str(np.dtype(dtype).name)


def _spec(array: Any) -> dict[str, Any]:
    return {"dtype": _type_name(array.dtype), "shape": list(array.shape)}


def _output_spec(wanted: Any, default: Any) -> dict[str, Any]:
    """`default` is an entry's first input; a project fills in what is None."""
    if not hasattr(wanted, "shape") or not hasattr(wanted, "dtype"):
        raise TypeError(f"an output is given by an Output or an array, not {wanted!r}")
    shape = getattr(default, "shape", None) if wanted.shape is None else wanted.shape
    dtype = getattr(default, "dtype", None) if wanted.dtype is None else wanted.dtype
    if shape is not None and any(length < 0 for length in shape):
        raise ValueError(f"an output's shape has a negative length: {tuple(shape)}")
    return {
        "dtype": None if dtype is None else _type_name(dtype),
        "shape": None if shape is None else [int(length) for length in shape],
    }


def _bytes_of(array: Any) -> memoryview:
    if 0 in array.shape:
        return memoryview(bytearray())
    if _is_tensor(array):
        flat = array.as_strided((array.numel(),), (1,))
        return memoryview(flat.view(sys.modules["torch"].uint8).numpy())
    return memoryview(array.reshape(-1).view(np.uint8))


def _empty(spec: dict[str, Any], as_tensor: bool) -> Any:
    if as_tensor:
        torch = sys.modules["torch"]
        return torch.empty(spec["shape"], dtype=getattr(torch, spec["dtype"]), device="cpu")
    if spec["dtype"] == "bfloat16":
        import ml_dtypes  # NumPy has no such type of its own.

        return np.empty(spec["shape"], ml_dtypes.bfloat16)
    return np.empty(spec["shape"], spec["dtype"])

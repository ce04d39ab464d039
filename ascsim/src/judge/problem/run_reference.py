"""Runs a problem's own Python for the judge, which does everything else.

A message on descriptor 3 is a 64-bit length, that much JSON, and then the bytes of its tensors.
"""

from __future__ import annotations

import ast
import contextlib
import inspect
import io
import json
import os
import struct
import sys
import time
import traceback
import types
import warnings
from collections.abc import Callable, Sequence
from typing import Any

Message = dict[str, Any]
Answer = tuple[Message, list[Any]]
Function = Callable[..., Any]

MOST_FIXED_VALUES = 64
VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
np: Any = None


class Refusal(Exception):
    """What is wrong with the problem's code, in words that follow its file's name."""


def dtype_named(name: str) -> Any:
    if name == "bfloat16":
        return np.dtype(__import__("ml_dtypes").bfloat16)
    return np.dtype(name)


def describe(array: Any, arrays: list[Any]) -> Message:
    array = np.asarray(array)
    if array.dtype.kind not in "biufc" and array.dtype.name != "bfloat16":
        raise Refusal(f"gave an array of {array.dtype}, where numbers are needed")
    arrays.append(array)
    return {"type": array.dtype.name, "shape": array.shape}


def operand(value: Any, arrays: list[Any]) -> Message:
    is_list = isinstance(value, (list, tuple))
    members = value if is_list else [] if value is None else [value]
    return {"is_list": is_list, "tensors": [describe(member, arrays) for member in members]}


def as_json(value: Any) -> str:
    """What no kernel could be given, such as a dtype, becomes null."""

    def plain(item: Any) -> Any:
        return item.tolist() if isinstance(item, (np.ndarray, np.generic)) else None

    return json.dumps(value, separators=(",", ":"), default=plain)


def read_source(path: str) -> ast.Module:
    with open(path, "rb") as file:
        return ast.parse(file.read(), path)


def new_module(path: str, name: str) -> types.ModuleType:
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = path
    sys.path.insert(0, os.path.dirname(path))
    return module


def execute(statements: list[ast.stmt], module: types.ModuleType) -> None:
    exec(compile(ast.Module(statements, []), module.__file__ or "", "exec"), vars(module))


def stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def silently(function: Function, *arguments: Any, **keywords: Any) -> Any:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        result = function(*arguments, **keywords)
    if printed.getvalue():
        line = printed.getvalue().strip().split("\n")[0][:200]
        raise Refusal(f"printed {line!r}; a reference only returns its outputs (use sys.stderr)")
    return result


def compared_with(tree: ast.AST, name: str) -> list[str]:
    """The constants that the code compares a variable with: the values that it tells apart."""
    found = []
    for node in ast.walk(tree):
        if not isinstance(node, ast.Compare) or getattr(node.left, "id", None) != name:
            continue
        if isinstance(node.ops[0], (ast.Eq, ast.NotEq, ast.In, ast.NotIn)):
            for part in ast.walk(node.comparators[0]):
                if isinstance(part, ast.Constant) and isinstance(part.value, (int, str)):
                    found.append(as_json(part.value))
    return found


class Draws:
    """Watches NumPy's uniform draws, to learn the range that each input comes from."""

    def __init__(self) -> None:
        self.made: list[tuple[float, float, Any]] = []
        random = np.random
        random.uniform = self.watch(random.uniform, 0)
        random.randint = self.watch(random.randint, 0)
        base = random.Generator
        methods = {name: self.watch(getattr(base, name), 1) for name in ("uniform", "integers")}
        generator = type("Generator", (base,), methods)
        make = random.default_rng
        random.default_rng = lambda *seed, **named: generator(make(*seed, **named).bit_generator)

    def watch(self, draw: Function, skipped: int) -> Function:
        def watched(*arguments: Any, **keywords: Any) -> Any:
            result = np.asarray(drawn := draw(*arguments, **keywords))
            given = {**dict(zip(("low", "high"), arguments[skipped:], strict=False)), **keywords}
            low, high = given.get("low", 0), given.get("high")
            if high is None:
                low, high = (low, 1) if result.dtype.kind == "f" else (0, low)
            high = float(np.max(high)) + given.get("endpoint", False)
            self.made.append((float(np.min(low)), high, result.copy()))
            return drawn

        return watched

    def origin(self, array: Any) -> Message:
        for low, high, drawn in reversed(self.made):
            if np.array_equal(drawn.astype(array.dtype).ravel(), array.ravel()):
                return {"range": [low, high]}
        is_integer = array.dtype.kind in "iub"
        if array.size <= (MOST_FIXED_VALUES if is_integer else 1):
            return {"is_fixed": True}
        values = array.real.astype(np.float64)
        values = values[np.isfinite(values)]
        if values.size == 0 or (values.min() == values.max() and not is_integer):
            return {}
        return {"range": [values.min(), values.max() + is_integer]}


class Host:
    returned = ""  # What the reference last gave a script.
    guessed: Sequence[str] = ()  # The parameters that the script's last call left out.

    def load(self, request: Message) -> Answer:
        self.path, self.name = request["path"], request["function"]
        tree = read_source(self.path)
        self.module = new_module(self.path, stem(self.path))
        silently(execute, tree.body, self.module)
        self.function: Any = getattr(self.module, self.name, None)
        if not callable(self.function):
            raise Refusal(f"defines no function {self.name}")
        parameters = []
        for name, parameter in inspect.signature(self.function).parameters.items():
            if parameter.kind in VARIADIC:
                continue
            default = "" if parameter.default is parameter.empty else as_json(parameter.default)
            choices = compared_with(tree, name)
            parameters.append({"name": name, "default": default, "choices": choices})
        words = {getattr(node, "attr", getattr(node, "id", "")) for node in ast.walk(tree)}
        named = [name for name in ("float16", "bfloat16") if name in words]
        takes_any = inspect.getfullargspec(self.function).varkw is not None
        return {"parameters": parameters, "types": named, "takes_any_keyword": takes_any}, []

    def record(self, request: Message) -> Answer:
        """Runs the script that makes the sample data, and notes each call of the reference."""
        cases: list[Message] = []
        arrays: list[Any] = []
        draws = Draws()
        signature = inspect.signature(self.function)
        given = {name: json.loads(value) for name, value in request["attributes"]}
        required = [
            name
            for name, each in signature.parameters.items()
            if each.default is each.empty and each.kind not in VARIADIC
        ]

        def watched(*arguments: Any, **keywords: Any) -> Any:
            bound = signature.bind_partial(*arguments, **keywords).arguments
            missing = {name: given[name] for name in given if name not in bound}
            # Some templates' scripts call their own reference without its attributes.
            self.guessed = [name for name in required if name not in {*bound, *missing}]
            missing.update(dict.fromkeys(self.guessed, 1))
            case: Message = {"inputs": [], "attributes": [], "guessed": self.guessed}
            names = list(signature.parameters)
            named = [(names[min(at, len(names) - 1)], item) for at, item in enumerate(arguments)]
            for at, (name, value) in enumerate([*named, *keywords.items(), *missing.items()]):
                members = value if isinstance(value, (list, tuple)) else [value]
                is_positional = at < len(arguments)
                if any(isinstance(member, np.ndarray) for member in members) or (
                    is_positional and all(member is None for member in members)
                ):
                    start = len(arrays)
                    case["inputs"].append(entry := operand(value, arrays))
                    for index, tensor in enumerate(entry["tensors"], start):
                        arrays[index] = arrays[index].copy()
                        tensor.update(draws.origin(arrays[index]))
                elif value is not None:
                    case["attributes"].append([name, as_json(value)])
            cases.append(case)
            result = silently(self.function, *arguments, **keywords, **missing)
            self.returned = ", ".join(
                f"{item.dtype} {list(item.shape)}"
                if hasattr(item, "dtype")
                else type(item).__name__
                for item in (result if isinstance(result, tuple) else [result])
            )
            return result

        path = request["path"]
        statements = read_source(path).body
        script = new_module(path, "__main__")
        # The script gets this reference, even if it is not the one that it would import.
        for node in ast.walk(ast.Module(statements, [])):
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "impl" and node.module:
                sys.modules[node.module] = self.module
        sys.modules["reference"] = self.module
        vars(self.module).update({"impl": watched, self.name: watched})
        sys.argv = [path, *request["arguments"]]
        if path == self.path:  # It defines the function itself.
            end = 1 + max(i for i, s in enumerate(statements) if vars(s).get("name") == self.name)
            execute(statements[:end], script)
            setattr(script, self.name, watched)
            statements = statements[end:]
        try:
            execute(statements, script)
        except SystemExit as stop:
            # A script may catch what the reference raised, and exit.
            if stop.code:
                raise (stop.__context__ or stop) from None
        finally:
            vars(self.module).update({"impl": self.function, self.name: self.function})
        if not cases:
            raise Refusal(f"never calls {self.name} of {os.path.basename(self.path)}")
        outputs = [
            {"shape": shape, "type": np.dtype(dtype).name, "bounds": bounds[:3]}
            for _, shape, dtype, _, *bounds in getattr(script, "OUTPUTS", [])
        ]
        for case in cases:
            case["outputs"] = outputs
        return {"cases": cases}, arrays

    def read_bounds(self, request: Message) -> Answer:
        """The tolerances in verify_result.py."""
        module = new_module(request["path"], stem(request["path"]))
        execute(read_source(request["path"]).body, module)
        cases = [
            [{"type": np.dtype(dtype).name, "bounds": bounds} for _, dtype, *bounds in outputs]
            for _, outputs in sorted(getattr(module, "case_output_specs", {}).items())
        ]
        return {"cases": cases}, []

    def call(self, request: Message) -> Answer:
        inputs = []
        for entry in request["inputs"]:
            members = []
            for tensor in entry["tensors"]:
                array = np.frombuffer(tensor["bytes"], dtype_named(tensor["type"]))
                is_widened = request["widens"] and array.dtype.kind in "fV"
                array = array.astype(np.float64) if is_widened else array
                members.append(array.reshape(tensor["shape"]))
            inputs.append(members if entry["is_list"] else members[0] if members else None)
        attributes = {name: json.loads(value) for name, value in request["attributes"]}
        start = time.process_time()
        result = silently(self.function, *inputs, **attributes)
        seconds = time.process_time() - start
        arrays: list[Any] = []
        values = result if isinstance(result, tuple) else (result,)
        outputs = [operand(value, arrays) for value in values]
        return {"outputs": outputs, "seconds": seconds}, arrays


def explain(error: BaseException, host: Host, request: Message) -> Message:
    """Blames the last line that ran in the reference, or else in the file that was asked for."""
    frames = traceback.extract_tb(error.__traceback__)
    path = request.get("path") or host.path
    own = [frame for frame in frames if frame.filename in (path, host.path)]
    place = f"{own[-1].filename}:{own[-1].lineno}" if own else path
    if isinstance(error, Refusal):
        is_reference = any(frame.name == "silently" for frame in frames)
        return {"error": f"{host.path if is_reference else path} {error}", "is_refusal": True}
    if isinstance(error, ModuleNotFoundError):
        return {"error": place, "module": (error.name or str(error)).split(".")[0]}
    text = f"{place} raised {type(error).__name__}: {str(error)[:2000]}"
    if request["verb"] == "record" and host.returned and not place.startswith(host.path):
        text += f"\n  after {host.path} returned {host.returned}"
    for name in host.guessed if request["verb"] == "record" else ():
        text += f"\n  the script gives no {name}, so 1 was tried; give it as --attr {name}=VALUE"
    return {"error": text}


def main() -> None:
    global np
    os.set_inheritable(3, False)
    reader, writer = open(3, "rb"), open(os.dup(3), "wb")  # noqa: SIM115

    def send(message: Message, arrays: list[Any]) -> None:
        text = json.dumps(message).encode()
        writer.write(struct.pack("=Q", len(text)) + text)
        for array in arrays:
            writer.write(array.astype(array.dtype.newbyteorder("="), copy=False).tobytes())
        writer.flush()

    try:
        np = __import__("numpy")
    except ModuleNotFoundError:
        return send({"error": "the reference", "module": "numpy"}, [])
    np.seterr(all="ignore")
    warnings.simplefilter("ignore")
    send({}, [])
    host = Host()
    while head := reader.read(8):
        request = json.loads(reader.read(struct.unpack("=Q", head)[0]))
        if "path" in request:
            request["path"] = os.fsdecode(bytes(request["path"]))
        for entry in request.get("inputs", []):
            for tensor in entry["tensors"]:
                tensor["bytes"] = bytearray(reader.read(tensor["bytes"]))
        try:
            answer = getattr(host, request["verb"])(request)
        except BaseException as error:  # A script may call sys.exit.
            message = explain(error, host, request)
            message["error"] = message["error"].encode(errors="replace").decode()
            answer = message, []
        send(*answer)


if __name__ == "__main__":
    main()

"""Takes each kind of array to the extension, and the results back to that kind."""

from __future__ import annotations

import array
import sys
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ogive import _core
from ogive._operators import LINEAR, linear_shape

_HOST_DEVICES = (1, 3)  # DLPack's kDLCPU and kDLCUDAHost
_CUDA_DEVICES = (2, 13)  # kDLCUDA and kDLCUDAManaged
_LEGACY_STREAM = 1  # In DLPack and in CUDA alike.
_FLOATS = ("float16", "bfloat16", "float32", "float64")


def apply(
    op: _core.Operator,
    inputs: tuple[Any, ...],
    out: Any,
    approximate: str,
    accuracy: str,
    device: str | None,
) -> Any:
    """Run op and return its output, or a tuple if it has two."""
    result = op.try_run_on_numpy(inputs, out, approximate, accuracy, device)
    if result is not None:
        return result
    given = _given_outputs(op, out)
    if _is_tensor(inputs[0]):
        from ogive.torch._arrays import apply as run
    else:
        run = _run_on_gpu if _dlpack_device(inputs[0]) in _CUDA_DEVICES else _run_on_host
    results = run(op, inputs, given, approximate, accuracy, device)
    return results[0] if len(results) == 1 else results


def _new_outputs(op: _core.Operator, inputs: tuple[Any, ...], library: Any) -> tuple[Any, ...]:
    if op.name == LINEAR:
        return (library.empty(linear_shape(inputs), dtype=inputs[0].dtype),)
    return tuple(library.empty_like(inputs[position]) for position in op.outputs_like)


def _given_outputs(op: _core.Operator, out: Any) -> tuple[Any, ...]:
    if out is None:
        return ()
    given = out if isinstance(out, tuple) else (out,)
    if len(given) != len(op.outputs):
        raise TypeError(f"out must hold {' and '.join(op.outputs)}, but has {len(given)} item(s)")
    return given


def _run_on_host(
    op: _core.Operator,
    inputs: tuple[Any, ...],
    given: tuple[Any, ...],
    approximate: str,
    accuracy: str,
    device: str | None,
) -> tuple[Any, ...]:
    arrays: tuple[NDArray[Any], ...] = ()
    for name, value in zip(op.inputs, inputs, strict=False):
        arrays += (_as_input(name, value, arrays[0].dtype if arrays else None),)
    masked = [value for value in inputs if isinstance(value, np.ma.MaskedArray)]
    if op.name == LINEAR and any(map(np.ma.is_masked, masked)):
        raise ValueError("linear-gelu sums over its inputs, so it takes no masked elements")
    if not given:
        outputs = _new_outputs(op, arrays, np)
        op.run(arrays + outputs, approximate, accuracy, device)
        if masked:
            masks = _masks(masked, outputs)
            return tuple(map(partial(_as_masked, masked[0]), outputs, masks))
        return tuple(_as_kind_of(inputs[0], output) for output in outputs)

    targets = tuple(_as_output(value) for value in given)
    outputs = tuple(_usable(t) if isinstance(t, np.ndarray) else t for t in targets)
    op.run(arrays + outputs, approximate, accuracy, device)
    for target, output in zip(targets, outputs, strict=True):
        if output is not target:
            target[...] = output
    if any(isinstance(value, np.ma.MaskedArray) for value in given):
        for value, mask in zip(given, _masks(masked, outputs), strict=True):
            if isinstance(value, np.ma.MaskedArray):
                value.mask = mask
    return given


def _run_on_gpu(
    op: _core.Operator,
    inputs: tuple[Any, ...],
    given: tuple[Any, ...],
    approximate: str,
    accuracy: str,
    device: str | None,
) -> tuple[Any, ...]:
    """Queue the work on the first input's own stream, where its library will look for it."""
    first = inputs[0]
    if not given:
        if not hasattr(_namespace(first), "empty_like"):
            raise TypeError(f"cannot make a new {type(first).__name__} on the GPU; pass out=")
        given = _new_outputs(op, inputs, _namespace(first))
    stream = getattr(first, "__cuda_array_interface__", {}).get("stream") or _LEGACY_STREAM
    operands = tuple(
        value.__dlpack__(stream=stream) if _dlpack_device(value) in _CUDA_DEVICES else value
        for value in inputs + given
    )
    op.run(operands, approximate, accuracy, device, stream)
    return given


def _is_tensor(value: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def _dlpack_device(value: Any) -> int | None:
    return int(value.__dlpack_device__()[0]) if hasattr(value, "__dlpack_device__") else None


def _namespace(value: Any) -> Any:
    if hasattr(value, "__array_namespace__"):
        return value.__array_namespace__()
    return sys.modules.get(type(value).__module__.partition(".")[0])


def _usable(values: NDArray[Any]) -> NDArray[Any]:
    """Copy what no view can describe: swapped bytes, or strides that split an element."""
    if values.dtype.isnative and not any(step % values.itemsize for step in values.strides):
        return values
    return values.astype(values.dtype.newbyteorder("="))


def _as_input(name: str, value: Any, first_dtype: np.dtype[Any] | None) -> NDArray[Any]:
    if isinstance(value, int):
        if abs(value) > sys.float_info.max:
            raise ValueError(f"{name} is too large for a float")
        value = float(value)
    values = _from_dlpack(name, value) if _needs_dlpack(value) else np.asarray(value)
    is_integer = values.dtype.kind in "biu"
    if not is_integer and values.dtype.name not in _FLOATS:
        found = values.dtype if hasattr(value, "dtype") else type(value).__name__
        raise TypeError(f"{name} must hold integers or {', '.join(_FLOATS)}, not {found}")
    if first_dtype is not None and (is_integer or type(value) in (float, list, tuple)):
        return values.astype(first_dtype)
    return values.astype(np.float32) if is_integer else _usable(values)


def _needs_dlpack(value: object) -> bool:
    return hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray)


def _from_dlpack(name: str, value: Any) -> NDArray[Any]:
    if _dlpack_device(value) not in (None, *_HOST_DEVICES):
        raise ValueError(f"{name} is on DLPack device {value.__dlpack_device__()}, not the host")
    try:
        return np.from_dlpack(value)
    except (BufferError, RuntimeError) as error:
        relabelled = _core.swap_bfloat16_label(value)
        if relabelled is None:
            raise TypeError(f"cannot read {name} through DLPack: {error}") from error
    try:
        import ml_dtypes
    except ImportError as error:
        raise TypeError(f"{name} is bfloat16, which needs: pip install ml_dtypes") from error
    return np.asarray(np.from_dlpack(relabelled).view(ml_dtypes.bfloat16))


def _as_output(value: object) -> Any:
    if not isinstance(value, np.ndarray):
        return value
    if not value.flags.writeable:
        raise ValueError("out is read-only")
    if value.dtype.name not in _FLOATS:
        raise TypeError(f"out must hold one of {', '.join(_FLOATS)}, not {value.dtype}")
    return np.asarray(value)


def _as_kind_of(model: Any, result: NDArray[Any]) -> Any:
    if isinstance(model, np.ndarray):
        return result if type(model) is np.ndarray else model.__array_wrap__(result)
    if isinstance(model, np.generic):
        return result[()]
    if isinstance(model, (int, float)):
        return float(result)
    if isinstance(model, array.array) and result.dtype.char in "fd":
        return array.array(result.dtype.char, result.tobytes())
    if isinstance(model, memoryview):
        return result.data
    from_dlpack = getattr(_namespace(model), "from_dlpack", None)
    if from_dlpack is None or not _needs_dlpack(model):
        return result
    if result.dtype.name == "bfloat16":
        return from_dlpack(_core.swap_bfloat16_label(result.view(np.uint16)))
    return from_dlpack(result)


def _masks(masked: list[Any], outputs: tuple[Any, ...]) -> list[NDArray[np.bool_]]:
    """An output is masked where any input is. So is a sum over rows that has a masked term."""
    mask = np.zeros(np.shape(outputs[0]), bool)
    for value in filter(np.ma.is_masked, masked):
        mask |= value.mask
    return [np.asarray(mask.any(tuple(range(mask.ndim - np.ndim(y))))) for y in outputs]


def _as_masked(model: Any, result: NDArray[Any], mask: NDArray[np.bool_]) -> Any:
    fill = model.fill_value if model.dtype == result.dtype and model is not np.ma.masked else None
    return np.ma.MaskedArray(result, mask, fill_value=fill, hard_mask=model.hardmask)

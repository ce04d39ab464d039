from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, final

import numpy as np

class UnavailableError(RuntimeError): ...

@final
class Operator:
    """One row of the library's operator table."""

    @property
    def name(self) -> str: ...
    @property
    def inputs(self) -> tuple[str, ...]: ...
    @property
    def outputs(self) -> tuple[str, ...]: ...
    @property
    def rows(self) -> tuple[str, ...]:
        """The operands that lie along the first input's last axis instead of having its shape."""

    @property
    def outputs_like(self) -> tuple[int, ...]:
        """For each output, the position of an input that has its shape. Not for linear-gelu."""

    def try_run_on_numpy(
        self,
        inputs: tuple[object, ...],
        out: object,
        approximate: str,
        accuracy: str,
        device: str | None,
        /,
    ) -> Any:
        """Return the one output, or None unless all are plain NumPy arrays of one usable type."""

    def run(
        self,
        operands: tuple[object, ...],
        approximate: str,
        accuracy: str,
        device: str | None,
        stream: int = 0,
        gomp_parallel: int = 0,
        threads: int = 0,
        /,
    ) -> None:
        """Run on the inputs followed by the outputs.

        Data on a GPU uses the stream. Given the address of GOMP_parallel, the CPU uses an OpenMP
        team of that many threads instead of its own pool.
        """

@final
class TensorRunner:
    """Runs operators on PyTorch's tensors, without its dispatcher.

    Each observer says whether something, such as a tracer, would miss a call made that way.
    """

    def __init__(
        self, torch: ModuleType, observers: tuple[Callable[[], object], ...], gomp_parallel: int, /
    ) -> None: ...
    def accepts(self, inputs: tuple[object, ...], /) -> bool:
        """Whether these are plain CPU or CUDA tensors of our types, and nothing is observing."""

    def try_run(
        self,
        op: Operator,
        inputs: tuple[object, ...],
        approximate: str,
        accuracy: str,
        in_place: bool = False,
        only_if_faster: bool = False,
        /,
    ) -> Any:
        """Return the result, or None unless the call is accepted, valid, on the CPU and needs no
        gradient. With `only_if_faster`, return False for a slice of short rows."""

def make_ufuncs() -> dict[str, np.ufunc]: ...
def operators() -> dict[str, Operator]: ...
def linear_output_shape(
    x: Sequence[int], weight: Sequence[int], bias: Sequence[int] | None, /
) -> list[int]: ...
def swap_bfloat16_label(array: object, /) -> Any: ...
def version() -> str: ...
def devices() -> list[tuple[str, bool, bool, str]]: ...
def set_num_threads(count: int, /) -> None: ...
def get_num_threads() -> int: ...

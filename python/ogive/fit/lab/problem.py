"""What the user asked for."""

from dataclasses import dataclass

import numpy as np

from ..minimax import FloatType
from ..portable import Array
from .functions import WHOLE_LINE, Function
from .targets import Target
from .user_function import UserFunction

FLOAT_TYPES: dict[str, FloatType] = {"f32": np.float32, "f16": np.float16}
MEASURES = {"mixed": "|error| / max(1, |y|)", "contest": "|error| / (1 + |y|)"}


@dataclass(frozen=True)
class Problem:
    """`dtype` is the type of the arithmetic, and `measure` is a key of MEASURES."""

    function: Function | UserFunction
    tolerance: float
    target: Target
    dtype: str = "f32"
    measure: str = "mixed"

    @property
    def s_curve(self) -> Function:
        """The function, for the forms that need it to be made from an S-curve."""
        assert isinstance(self.function, Function)
        return self.function

    @property
    def is_slope(self) -> bool:
        """Whether the formula is a derivative, which a kernel multiplies by dy."""
        return self.function.name.endswith("-backward")

    @property
    def where(self) -> str:
        """The inputs at which the tolerance has to hold, in words."""
        low, high = self.function.domain
        return "every x" if (low, high) == WHOLE_LINE else f"x from {low:.9g} to {high:.9g}"

    @property
    def float_type(self) -> FloatType:
        """NumPy's name for `dtype`."""
        return FLOAT_TYPES[self.dtype]

    def rounded(self, value: float) -> float:
        """The nearest value that the arithmetic can hold."""
        with np.errstate(over="ignore"):
            return float(self.float_type(value))

    def error_scale(self, y: Array) -> Array:
        """What an error is divided by where the true value is y."""
        return np.maximum(np.abs(y), 1) if self.measure == "mixed" else np.abs(y) + 1

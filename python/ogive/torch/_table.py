"""The operators that PyTorch gets. Each takes its tensors, then `approximate` and `accuracy`."""

from ogive._operators import OPERATORS

# The function that each forward operator applies. The tanh rows are reached through `approximate`,
# and linear-gelu is composed of others.
CURVES = {
    "erf": "erf",
    "gelu": "gelu",
    "bias_gelu": "gelu",
    "geglu": "gelu",
    "gelu_quick": "gelu_quick",
    "silu": "silu",
    "swiglu": "silu",
}
BACKWARD = "_backward"
TABLE = {
    name: OPERATORS[name.replace("_", "-")]
    for forward in CURVES
    for name in (forward, forward + BACKWARD)
}

"""erf, erfc and ndtr as NumPy ufuncs, to use in place of scipy.special's on real numbers.

float32 gives float32, and every other real type float64. All are right in their tails.

>>> from ogive.special import ndtr
>>> f"{ndtr(-10):.6e}"
'7.619853e-24'
"""

from contextlib import suppress

from ogive import _core

__all__ = ["erf", "erfc", "ndtr"]

_UFUNCS = _core.make_ufuncs()
erf = _UFUNCS["erf"]
erfc = _UFUNCS["erfc"]
ndtr = _UFUNCS["ndtr"]

# This tells pickle where they live. Before NumPy 2.2 it cannot be set, and pickle searches.
with suppress(AttributeError):
    for _ufunc in _UFUNCS.values():
        _ufunc.__module__ = __name__

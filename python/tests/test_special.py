"""ogive.special's ufuncs, against mpmath for values and SciPy for behaviour."""

import math
import pickle

import ml_dtypes
import mpmath
import numpy as np
import pytest
import scipy.special

from ogive import special

TRUTH = {"erf": mpmath.erf, "erfc": mpmath.erfc, "ndtr": mpmath.ncdf}
each_ufunc = pytest.mark.parametrize(
    ("ours", "theirs"), [(getattr(special, n), getattr(scipy.special, n)) for n in TRUTH], ids=TRUTH
)
X = np.linspace(-3, 3, 3001)


@pytest.mark.parametrize("name", TRUTH)
@pytest.mark.parametrize(("dtype", "reach"), [(np.float32, 14), (np.float64, 38)])
def test_values_and_tails(name, dtype, reach):
    draw = np.random.default_rng(0).uniform
    x = np.concatenate([draw(-reach, reach, 300), draw(-3, 3, 300)]).astype(dtype)
    with mpmath.workprec(100):
        want = np.array([float(TRUTH[name](value)) for value in x.tolist()])
    bound = (2 if name == "erf" else 8) * np.spacing(np.abs(want).astype(dtype))
    error = np.abs(getattr(special, name)(x) - want)
    assert np.all(error <= np.maximum(bound, np.finfo(dtype).tiny))


@each_ufunc
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_special_values_raise_no_floating_point_error(ours, theirs, dtype):
    largest = np.finfo(dtype).max
    x = np.array([0, -0.0, math.inf, -math.inf, math.nan, largest, -largest, 50, -50], dtype)
    with np.errstate(all="raise"):
        got = ours(x)
    np.testing.assert_array_equal(got, theirs(x), strict=True)
    assert np.signbit(got[1]) == np.signbit(theirs(x)[1])


@each_ufunc
def test_the_type_rules_are_scipys(ours, theirs):
    assert isinstance(ours, np.ufunc)
    arrays = [np.ones(2, dtype) for dtype in [*"?bBhHiIlLefd", ">f4", ml_dtypes.bfloat16]]
    for x in [*arrays, 1, 1.0, True, np.float32(1), [1, 2], np.ones(())]:
        assert (type(ours(x)), ours(x).dtype) == (type(theirs(x)), theirs(x).dtype)
    assert ours(X, dtype=np.float32).dtype == np.float32
    with pytest.raises(TypeError, match="not supported for the input types"):
        ours(1j)


def where(f, x):
    return f(x, out=np.full_like(x, 7), where=x > 1)


def at(f, x):
    f.at(x, [0, 5, 5])
    return x


USES = {
    "where": where,
    "at": at,
    "in place": lambda f, x: f(x, out=x),
    "shifted down": lambda f, x: f(x[1:], out=x[:-1]),
    "shifted up": lambda f, x: f(x[:-1], out=x[1:]),
    "reversed in place": lambda f, x: f(x[::-1], out=x),
    "strided": lambda f, x: f(x[::-3], out=np.empty(2002)[::2]),
    "broadcast": lambda f, x: f(x[7], out=np.empty((3, 900))),
    "empty": lambda f, x: f(x[:0]),
    "masked": lambda f, x: f(np.ma.masked_less(x, 0)).filled(9),
}


@each_ufunc
@pytest.mark.parametrize("use", USES.values(), ids=USES)
def test_what_numpy_does_with_a_ufunc(ours, theirs, use):
    np.testing.assert_allclose(use(ours, X.copy()), use(theirs, X.copy()), 1e-14, strict=True)


@each_ufunc
def test_a_ufunc_pickles_by_name(ours, theirs):
    assert pickle.loads(pickle.dumps(ours)) is ours


@pytest.mark.parametrize(
    ("library", "wrap"),
    [
        ("pandas", lambda pandas: pandas.Series(X, index=-X)),
        ("xarray", lambda xarray: xarray.DataArray(X, dims="t")),
        ("dask.array", lambda array: array.from_array(X, chunks=500)),
    ],
)
def test_other_libraries_keep_their_kind(library, wrap):
    x = wrap(pytest.importorskip(library))
    y = special.ndtr(x)
    assert type(y) is type(x)
    np.testing.assert_allclose(y, scipy.special.ndtr(X), 1e-14)

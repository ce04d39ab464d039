"""ogive.torch against PyTorch's own operators in float64."""

import itertools
import math
import os
import re
import subprocess
import sys
import weakref
from functools import partial
from pathlib import Path

import pytest

import ogive

pytestmark = pytest.mark.torch
torch = pytest.importorskip("torch")
nn, F, ot = torch.nn, torch.nn.functional, ogive.torch
forward_ad = torch.autograd.forward_ad

NO_GPU = not torch.cuda.is_available()
needs_gpu = pytest.mark.skipif(NO_GPU, reason="PyTorch sees no CUDA GPU")
on_each_device = pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])

FULL, ROW = (3, 5), (5,)
# Each has our function, PyTorch's, and the inputs' shapes.
CASES = {
    "erf": (ot.erf, torch.erf, [FULL]),
    "gelu_quick": (ot.gelu_quick, lambda x: x * torch.sigmoid(1.702 * x), [FULL]),
    "silu": (ot.silu, F.silu, [FULL]),
    "swiglu": (ot.swiglu, lambda gate, up: F.silu(gate) * up, [FULL, FULL]),
}
for form in ("none", "tanh"):
    native = partial(F.gelu, approximate=form)
    for ours, theirs, shapes in [
        (ot.gelu, native, [FULL]),
        (ot.bias_gelu, lambda x, bias, f=native: f(x + bias), [FULL, ROW]),
        (ot.geglu, lambda gate, up, f=native: f(gate) * up, [FULL, FULL]),
    ]:
        CASES[f"{ours.__name__}-{form}"] = partial(ours, approximate=form), theirs, shapes
each_case = pytest.mark.parametrize(("ours", "theirs", "shapes"), CASES.values(), ids=CASES)

OPERATORS = {
    "erf": [FULL],
    "gelu": [FULL],
    "erf_backward": [FULL, FULL],
    "gelu_backward": [FULL, FULL],
    "bias_gelu": [FULL, ROW],
    "geglu": [FULL, FULL],
    "bias_gelu_backward": [FULL, ROW, FULL],
    "geglu_backward": [FULL, FULL, FULL],
    "gelu_quick": [FULL],
    "silu_backward": [FULL, FULL],
    "swiglu": [FULL, FULL],
    "swiglu_backward": [FULL, FULL, FULL],
}


def make(shapes, dtype=torch.float64, device="cpu"):
    torch.manual_seed(0)
    return [torch.randn(shape).to(device, dtype).requires_grad_() for shape in shapes]


def value_and_gradients(function, inputs):
    y = function(*inputs)
    dy = torch.linspace(-1, 1, y.numel()).bfloat16().to(y).reshape(y.shape)
    return y, *torch.autograd.grad(y, inputs, dy)


@each_case
@on_each_device
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [(torch.float32, 3e-6), (torch.float16, 2e-3), (torch.bfloat16, 2e-2)]
)
def test_values_and_gradients(ours, theirs, shapes, device, dtype, tolerance):
    inputs = make(shapes, dtype, device)
    wide = [tensor.detach().double().requires_grad_() for tensor in inputs]
    pairs = zip(value_and_gradients(ours, inputs), value_and_gradients(theirs, wide), strict=True)
    for got, want in pairs:
        assert got.dtype == dtype
        torch.testing.assert_close(got.double(), want, rtol=tolerance, atol=tolerance)


@each_case
def test_gradcheck_to_second_order_in_both_modes(ours, theirs, shapes):
    inputs = make(shapes)
    assert torch.autograd.gradcheck(ours, inputs, check_forward_ad=True, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(ours, inputs, check_fwd_over_rev=True)


@each_case
def test_torch_func(ours, theirs, shapes):
    def derivatives(function):
        def loss(*inputs):
            return function(*inputs).square().sum()

        every = tuple(range(len(shapes)))
        per_sample = torch.func.vmap(torch.func.grad(loss, every))
        batch = make([(4, *shape) for shape in shapes])
        return per_sample(*batch), torch.func.hessian(loss, every)(*make(shapes))

    torch.testing.assert_close(derivatives(ours), derivatives(theirs))


@each_case
@pytest.mark.parametrize("in_dims", [(0, 0), (2, None), (None, 1)])
def test_vmap(ours, theirs, shapes, in_dims, capfd):
    in_dims = in_dims if len(shapes) == 2 else (in_dims[0] or 0,)
    inputs = make(
        shape if dim is None else (*shape[:dim], 4, *shape[dim:])
        for shape, dim in zip(shapes, in_dims, strict=True)
    )
    got, want = (torch.vmap(function, in_dims)(*inputs) for function in (ours, theirs))
    torch.testing.assert_close(got, want)
    assert "batching rule" not in capfd.readouterr().err


UNARY = {name: case[0] for name, case in CASES.items() if len(case[2]) == 1}


def by_autograd(function):
    def derivative(x):
        x = x if x.requires_grad else x.clone().requires_grad_()
        return torch.autograd.grad(function(x).sum(), x, create_graph=True)[0]

    return derivative


def by_dual_numbers(function):
    def derivative(x):
        with forward_ad.dual_level():
            y = function(forward_ad.make_dual(x, torch.ones_like(x)))
            return forward_ad.unpack_dual(y).tangent

    return derivative


def test_forward_mode_twice():
    for function in (ot.gelu, ot.GELU(), ogive.gelu, torch.ops.ogive.gelu):
        second = torch.func.jacfwd(torch.func.jacfwd(function))(torch.tensor(0.5))
        assert second.item() == pytest.approx(0.616114322, abs=1e-6)


@each_case
def test_third_derivatives_in_every_mix_of_modes(ours, theirs, shapes):
    """Every input depends on one number, so that mixed derivatives count too."""
    starts = [x.detach() for x in make(shapes)]

    def third(function, modes):
        def along(t):
            return function(*(x * (1 + t) + t * t for x in starts)).sin().sum()

        for mode in modes:
            along = mode(along)
        return along(torch.tensor(0.25, dtype=torch.float64))

    want = third(theirs, [by_autograd] * 3)
    assert abs(want) > 0.1
    mixes = [
        *itertools.product((torch.func.jacfwd, torch.func.jacrev), repeat=3),
        [by_autograd] * 3,
        [by_autograd, by_autograd, by_dual_numbers],
        [by_dual_numbers, by_autograd, by_autograd],
        [torch.func.jacfwd, by_autograd, by_autograd],
    ]
    for modes in mixes:
        torch.testing.assert_close(third(ours, modes), want, rtol=1e-10, atol=1e-10)


@pytest.mark.parametrize("name", UNARY)
@pytest.mark.parametrize("mode", [by_autograd, by_dual_numbers])
def test_derivatives_keep_their_limits_and_nan(name, mode):
    x = torch.tensor([-math.inf, -1e30, 1e30, math.inf, math.nan])
    slope = mode(UNARY[name])
    rise = 0 if name == "erf" else 1
    for got, want in [(slope(x), [0, 0, rise, rise]), (by_autograd(slope)(x), [0, 0, 0, 0])]:
        assert got[:4].tolist() == want
        assert got[4].isnan()


def test_precise_keeps_its_tail_in_forward_mode():
    x = torch.tensor(-10.0)
    y, _ = torch.func.jvp(partial(ot.gelu, accuracy="precise"), (x,), (x,))
    assert y.item() == pytest.approx(-7.61985302e-23, rel=3e-7, abs=0)


@pytest.mark.parametrize("name", OPERATORS)
def test_a_device_that_refuses_a_call_gets_the_formula(name, monkeypatch):
    def refuse(*_):
        raise ogive.UnavailableError("no float64 here")

    inputs = [x.detach() for x in make(OPERATORS[name])]
    want = getattr(torch.ops.ogive, name)(*inputs)
    monkeypatch.setattr(ot._kernels, "run", refuse)
    torch.testing.assert_close(ot._kernels.compute(name, tuple(inputs), "none", "standard"), want)


@on_each_device
@pytest.mark.parametrize("name", OPERATORS)
def test_opcheck(name, device):
    inputs = make(OPERATORS[name], torch.float32, device)
    inputs[0] = inputs[0].detach().t().contiguous().t().requires_grad_()
    torch.library.opcheck(getattr(torch.ops.ogive, name).default, inputs)


LAYOUTS = {
    "transposed": lambda x: x[0, 0].t(),
    "channels last": lambda x: x.to(memory_format=torch.channels_last),
    "permuted and sliced": lambda x: x.permute(3, 0, 2, 1)[::2, :, 1:],
    "transposed and expanded": lambda x: x[:, :1].transpose(0, 3).expand(-1, 5, -1, -1),
    "sliced": lambda x: x[..., 1::2],
    "expanded": lambda x: x[:1].expand(3, -1, -1, -1),
    "0-d": lambda x: x[0, 0, 0, 0],
    "empty": lambda x: x[:, :0],
    "negated": lambda x: torch.complex(x, x).conj().imag,
}


@on_each_device
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_real_and_fake_kernels_agree_on_strides(layout, device):
    x = layout(torch.randn(2, 3, 4, 6, device=device))
    y = ot.gelu(x)
    torch.testing.assert_close(y, F.gelu(x))
    with torch._subclasses.FakeTensorMode() as mode:
        fake = torch.ops.ogive.gelu(mode.from_tensor(x))
    assert (fake.shape, fake.stride()) == (y.shape, y.stride())


def block(x, bias):
    gate, up = ot.bias_gelu(x, bias).chunk(2, -1)
    return ot.erf(ot.geglu(gate, up, "tanh")), ot.gelu(x.t())


@on_each_device
def test_compile_fullgraph_with_dynamic_shapes(device):
    compiled = torch.compile(block, fullgraph=True, dynamic=True)
    for rows in (3, 7):
        inputs = make([(rows, 10), (10,)], torch.float32, device)
        results = []
        for function in (compiled, block):
            a, b = function(*inputs)
            results.append((a, b, *torch.autograd.grad(a.sum() + b.sum(), inputs)))
        torch.testing.assert_close(*results)
        assert results[0][1].stride() == results[1][1].stride() == (1, 10)


def test_forward_mode_works_on_the_bare_operator_and_when_compiled():
    def slope(function, x):
        return torch.func.jvp(function, (x,), (torch.ones_like(x),))[1]

    x = torch.randn(5)
    compiled = torch.compile(lambda x: slope(ot.gelu, x), fullgraph=True, backend="aot_eager")
    dual = torch.compile(by_dual_numbers(ot.gelu), fullgraph=True, backend="aot_eager")
    for got in (slope(torch.ops.ogive.gelu, x), compiled(x), dual(x)):
        torch.testing.assert_close(got, slope(F.gelu, x))


@pytest.mark.filterwarnings("ignore:.*torch.jit.*deprecated")
def test_whatever_watches_the_dispatcher_sees_the_operator():
    from torch.fx.experimental.proxy_tensor import make_fx
    from torch.utils._python_dispatch import TorchDispatchMode

    seen, x = [], torch.randn(3)

    class DispatchMode(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args, kwargs=None):
            seen.append(str(func))
            return func(*args)

    class FunctionMode(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, func, types, args, kwargs=None):
            seen.append(str(func))
            return func(*args)

    for mode in (DispatchMode, FunctionMode):
        seen.clear()
        with mode():
            ot.erf(x)
        assert "ogive.erf.default" in seen
    with torch.profiler.profile() as profile:
        ot.erf(x)
    assert "ogive::erf" in [event.name for event in profile.events()]
    assert "ogive::erf" in str(torch.jit.trace(lambda x: ot.erf(x), x).graph)
    assert "ogive.erf" in make_fx(lambda x: ot.erf(x))(x).code


@pytest.mark.parametrize("function", [ot.gelu, torch.ops.ogive.gelu], ids=["function", "operator"])
def test_gradient_modes_and_checkpointing(function):
    from torch.utils.checkpoint import checkpoint

    (x,) = make([FULL])
    with torch.no_grad():
        assert not function(x).requires_grad
    with torch.inference_mode():
        frozen = function(x)
    assert frozen.is_inference()
    torch.testing.assert_close(function(frozen), F.gelu(frozen))
    got = value_and_gradients(partial(checkpoint, function, use_reentrant=False), [x])
    torch.testing.assert_close(got, value_and_gradients(F.gelu, [x]))


def test_a_result_is_freed_without_the_cycle_collector():
    (x,) = make([FULL])
    hidden = x * 2
    y = ot.gelu(hidden)
    watched = [weakref.ref(hidden), weakref.ref(y)]
    del hidden, y
    assert [reference() for reference in watched] == [None, None]


def test_export_and_symbolic_trace_keep_the_operator():
    model, x = nn.Sequential(nn.Linear(4, 4), ot.GELU("tanh")), torch.randn(2, 4)
    fused = torch.fx.symbolic_trace(lambda x, bias: ot.geglu(x, ot.bias_gelu(x, bias)))
    torch.testing.assert_close(fused(x, x[0]), F.gelu(x) * F.gelu(x + x[0]))
    for graph in (torch.export.export(model, (x,)).module(), torch.fx.symbolic_trace(model)):
        assert "ogive.gelu" in graph.code
        torch.testing.assert_close(graph(x), F.gelu(model[0](x), approximate="tanh"))


@on_each_device
def test_autocast(device):
    layer, x = nn.Linear(8, 8, device=device), torch.randn(4, 8, device=device)
    with torch.autocast(device, torch.bfloat16):
        hidden = F.linear(x, layer.weight)
        assert ot.gelu(hidden).dtype == F.gelu(hidden).dtype == torch.bfloat16
        assert ot.erf(x).dtype == torch.erf(x).dtype == torch.float32
        assert ot.geglu(hidden, x).dtype == (F.gelu(hidden) * x).dtype
        y, want = ot.bias_gelu(hidden, layer.bias), F.gelu(layer(x))
    torch.testing.assert_close(y, want, rtol=2e-2, atol=2e-2)
    got, want = (torch.autograd.grad(t.sum(), layer.bias)[0] for t in (y, want))
    torch.testing.assert_close(got, want, rtol=3e-2, atol=3e-2)


def test_integers_are_promoted_as_pytorch_does():
    torch.testing.assert_close(ot.erf(torch.arange(3)), torch.erf(torch.arange(3)))


ONES = torch.ones(2, 3)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: ot.gelu([1.0]), TypeError, "x must be a Tensor, not list"),
        (lambda: ot.gelu(ONES * 1j), TypeError, "not torch.complex64"),
        (lambda: ot.gelu(ONES, "fast"), ValueError, "choose from none, tanh"),
        (lambda: ot.gelu(ONES, None), TypeError, "approximate must be a str"),
        (lambda: ot.GELU(accuracy="best"), ValueError, "choose from fast, standard, precise"),
        (lambda: ot.geglu(ONES, ONES.t()), ValueError, "up has shape (3, 2)"),
        (lambda: ot.geglu(ONES.to("meta"), ONES.t().to("meta")), ValueError, "up does not match"),
        (lambda: ot.patch("gpt2"), TypeError, "not str"),
        (lambda: ogive.erf(nn.Parameter(ONES), out=ONES), ValueError, "record no gradient"),
        (lambda: ogive.erf(ONES, out=ONES[:1].expand(2, 3)), ValueError, "overlaps itself"),
    ],
)
def test_wrong_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=re.escape(cause)):
        call()


def test_top_level_functions_take_tensors():
    (x,) = make([FULL], torch.float32)
    got, want = (value_and_gradients(function, [x]) for function in (ogive.gelu, F.gelu))
    torch.testing.assert_close(got, want)
    torch.testing.assert_close(ogive.gelu(x.detach(), device="sim:910b"), want[0])


def test_autograd_notices_out_overwriting_a_saved_tensor():
    (x,) = make([FULL])
    y = x.exp()
    want = y.detach().erf()
    torch.testing.assert_close(ogive.erf(y.detach(), out=y.detach()), want)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()


def test_bfloat16_crosses_plain_dlpack():
    from test_arrays import Foreign

    x = torch.randn(9).bfloat16()
    torch.testing.assert_close(
        torch.from_dlpack(ogive.erf(Foreign(x))), x.double().erf().bfloat16()
    )


@pytest.mark.parametrize("order", ["torch, ogive", "ogive; ogive.erf(1.0); import torch"])
def test_tensors_run_on_pytorchs_threads_in_either_import_order(order):
    source = f"""
import {order}
import os
torch.set_num_threads(2)
ogive.set_num_threads(4)
ogive.torch.gelu(torch.ones(1))
x = torch.randn(1 << 22)
want = torch.nn.functional.gelu(x)
threads = len(os.listdir("/proc/self/task"))
assert torch.allclose(ogive.torch.gelu(x), want, atol=2e-6)
assert len(os.listdir("/proc/self/task")) == threads
ogive.gelu(x.numpy())
assert len(os.listdir("/proc/self/task")) > threads
"""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("KMP_")}
    subprocess.run([sys.executable, "-c", source], check=True, timeout=300, env=environment)


@needs_gpu
def test_cuda_graph_capture_on_a_side_stream():
    """Capture fails on any other stream, allocation or synchronisation."""
    x, bias = make([(300, 64), (64,)], torch.float32, "cuda")
    x, bias, dy = x.detach(), bias.detach(), torch.ones(300, 64, device="cuda")
    backward, graph = torch.ops.ogive.bias_gelu_backward, torch.cuda.CUDAGraph()
    backward(x, bias, dy)
    with torch.cuda.graph(graph):
        y, (dx, dbias) = ot.gelu(x), backward(x, bias, dy)
    x.mul_(2)
    graph.replay()
    want = torch.ops.aten.gelu_backward(dy, x + bias)
    torch.testing.assert_close((y, dx, dbias), (F.gelu(x), want, want.sum(0)), rtol=1e-5, atol=1e-5)


@needs_gpu
def test_gpu_data_through_plain_dlpack():
    from test_arrays import Foreign

    x = torch.randn(1000, device="cuda")
    y = torch.empty_like(x)
    ogive.erf(Foreign(x), out=Foreign(y))
    torch.testing.assert_close(y, x.erf())
    with pytest.raises(ValueError, match="up is on cpu but gate is on cuda:0"):
        ot.geglu(x, x.cpu())


def test_the_readmes_example(capsys):
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    (example,) = (b for b in re.findall(r"```python\n(.*?)```", readme, re.S) if "torch" in b)
    exec(example, {})
    assert capsys.readouterr().out == "1\n"


@on_each_device
@pytest.mark.parametrize("form", ["none", "tanh"])
@pytest.mark.parametrize("has_bias", [False, True])
def test_linear_gelu(device, form, has_bias):
    shapes = [(2, 3, 5), (4, 5), (4,)][: 2 + has_bias]
    inputs = [
        torch.randn(s, dtype=torch.float64, device=device, requires_grad=True) for s in shapes
    ]
    ours = partial(ot.linear_gelu, approximate=form)
    want = F.gelu(F.linear(*inputs), approximate=form)
    torch.testing.assert_close(ours(*inputs), want)
    torch.testing.assert_close(ogive.linear_gelu(*inputs, approximate=form), want)
    torch.testing.assert_close(
        torch.compile(ours, fullgraph=True, backend="aot_eager")(*inputs), want
    )
    assert torch.autograd.gradcheck(ours, inputs, check_forward_ad=True)
    assert torch.autograd.gradgradcheck(ours, inputs)
    out = torch.empty_like(want)
    with torch.no_grad():  # This way leads to the library's own kernel.
        ogive.linear_gelu(*inputs, approximate=form, out=out)
    torch.testing.assert_close(out, want)


def test_linear_gelu_under_autocast_and_with_wrong_shapes():
    x, layer = torch.randn(3, 5), nn.Linear(5, 4)
    with torch.autocast("cpu", torch.bfloat16):
        y = ot.linear_gelu(x, layer.weight, layer.bias)
    assert y.dtype == torch.bfloat16
    torch.testing.assert_close(y.float(), F.gelu(layer(x)), atol=0.03, rtol=0.03)
    with pytest.raises(ValueError, match=r"\(3, 5\) and weight has shape \(5, 4\)"):
        ot.linear_gelu(x, layer.weight.T)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("autocast", [False, True])
@pytest.mark.parametrize("function", [ot.linear_gelu, ogive.linear_gelu])
def test_16_bit_linear_gelu_keeps_the_bound(function, dtype, autocast):
    """The bias cancels most of the product, so rounding the product first would show."""
    x, weight = (t.detach().abs().to(dtype) for t in make([(40, 64), (30, 64)]))
    bias = torch.full((30,), -40.0, dtype=dtype)
    with torch.autocast("cpu", dtype, enabled=autocast):
        y = function(x.requires_grad_(), weight, bias)
    assert (y.dtype, y.requires_grad) == (dtype, True)
    product = x.double() @ weight.double().T
    want = F.gelu(product - 40)
    half_unit = torch.finfo(dtype).eps / 2 * 2 ** want.abs().clamp(min=2**-14).log2().floor()
    bound = 5e-7 * want.abs().clamp(min=1) + half_unit + 1.13 * 65 * 2**-23 * (product + 40)
    assert ((y - want).abs() <= bound).all()

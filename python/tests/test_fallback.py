"""Whatever PyTorch's operator takes, ours and a patched module take too.

The kinds are those of PyTorch's operator table and of its tests of gelu, silu and erf.
"""

import contextlib
import copy
import subprocess
import sys

import pytest

import ogive

pytestmark = [
    pytest.mark.torch,
    pytest.mark.filterwarnings("ignore:.*(prototype|beta|deprecated|experimental)"),
]
torch = pytest.importorskip("torch")
nn, F, ot = torch.nn, torch.nn.functional, ogive.torch


class Tagged(torch.Tensor):
    pass


def wrapped(x):
    from torch.testing._internal.two_tensor import TwoTensor

    return TwoTensor(x, x.clone())


def fake(x):
    return torch._subclasses.FakeTensorMode().from_tensor(x)


KINDS = {
    "float16": lambda x: x.half(),
    "bfloat16": lambda x: x.bfloat16(),
    "float64": lambda x: x.double(),
    "complex": lambda x: torch.complex(x, x / 2),
    "int64": lambda x: x.long(),
    "bool": lambda x: x > 0,
    "quantized": lambda x: torch.quantize_per_tensor(x, 0.05, 128, torch.quint8),
    "parameter": nn.Parameter,
    "0-d": lambda x: x[0, 0],
    "empty": lambda x: x[:0],
    "transposed": lambda x: x.t(),
    "sliced": lambda x: x[1:, ::2],
    "expanded": lambda x: x[:1].expand(3, -1),
    "channels last": lambda x: x.view(2, 2, 3, 2).to(memory_format=torch.channels_last),
    "64 axes": lambda x: x.view(*[1] * 63, -1),
    "negated": lambda x: torch.complex(x, x).conj().imag,
    "zero": lambda x: torch._efficientzerotensor(x.shape),
    "nested": lambda x: torch.nested.nested_tensor([x, x[1:]]),
    "jagged": lambda x: torch.nested.nested_tensor([x, x[1:]], layout=torch.jagged),
    "COO": lambda x: x.to_sparse(),
    "CSR": lambda x: x.to_sparse_csr(),
    "CSC": lambda x: x.to_sparse_csc(),
    "BSR": lambda x: x.to_sparse_bsr((2, 2)),
    "BSC": lambda x: x.to_sparse_bsc((2, 2)),
    "oneDNN": lambda x: x.to_mkldnn(),
    "masked": lambda x: torch.masked.masked_tensor(x, x > 0),
    "meta": lambda x: x.to("meta"),
    "fake": fake,
    "subclass": lambda x: x.as_subclass(Tagged),
    "wrapper subclass": wrapped,
}


@pytest.fixture(autouse=True)
def _no_size_is_too_small(monkeypatch):
    monkeypatch.setattr(ot._substitute, "_LEAST", 0)
    monkeypatch.setattr(ot._substitute, "_LEAST_TO_RECORD", 0)


def patched(module):
    module = copy.deepcopy(module)
    assert ot.patch(module) == 1
    return module


def in_context(function):
    return ot.patch_functions()(function)


PAIRS = {
    "erf": (ot.erf, torch.erf),
    "gelu": (ot.gelu, F.gelu),
    "silu": (ot.silu, F.silu),
    "swiglu": (lambda x: ot.swiglu(x, x), lambda x: F.silu(x) * x),
    "top-level": (ogive.gelu, F.gelu),
    "module": (ot.GELU("tanh"), nn.GELU("tanh")),
    "patched GELU": (patched(nn.GELU()), nn.GELU()),
    "patched SiLU": (patched(nn.SiLU()), nn.SiLU()),
    "patched in place": (patched(nn.SiLU(inplace=True)), nn.SiLU(inplace=True)),
    "erf in context": (in_context(torch.erf), torch.erf),
    "gelu in context": (in_context(F.gelu), F.gelu),
}


def values(y):
    if y.is_meta or isinstance(y, torch._subclasses.FakeTensor):
        return y.shape, y.stride()
    if y.is_nested:
        return y.unbind()
    if isinstance(y, torch.masked.MaskedTensor):
        return y.to_tensor(9)
    return y.dequantize() if y.is_quantized else getattr(y, "a", y).to_dense()


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_tensor(kind):
    def make():
        return KINDS[kind](torch.linspace(-3, 3, 24).view(4, 6))

    taken = 0
    for name, (ours, theirs) in PAIRS.items():
        try:
            want = theirs(make())
        except (RuntimeError, TypeError):
            continue
        taken += 1
        got = ours(make())
        assert (type(got), got.dtype, got.layout) == (type(want), want.dtype, want.layout), name
        assert got.requires_grad == want.requires_grad, name
        loose = {"rtol": 2e-2, "atol": 1e-3} if got.dtype.itemsize == 2 else {}
        torch.testing.assert_close(values(got), values(want), **loose, msg=name)
    assert taken


def count_flops():
    from torch.utils.flop_counter import FlopCounterMode

    return FlopCounterMode(display=False)


MODES = {
    "no_grad": torch.no_grad,
    "inference": torch.inference_mode,
    "autocast": lambda: torch.autocast("cpu"),
    "default device": lambda: torch.device("meta"),
    "dispatch mode": count_flops,
    "profiler": torch.profiler.profile,
    "forward mode": torch.autograd.forward_ad.dual_level,
    "anomaly": lambda: torch.autograd.set_detect_anomaly(True),
    "saved on the CPU": torch.autograd.graph.save_on_cpu,
    "none": contextlib.nullcontext,
}


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_every_mode(mode):
    x = torch.linspace(-3, 3, 100, requires_grad=True)
    for name, functions in PAIRS.items():
        with mode():
            results = [function(x * 1) for function in functions]
            assert results[0].requires_grad == results[1].requires_grad, name
            if results[0].requires_grad:
                results = [(y, *torch.autograd.grad(y.sum(), x)) for y in results]
        torch.testing.assert_close(*results, msg=name)


TRANSFORMS = {
    "vmap": torch.vmap,
    "functionalize": torch.func.functionalize,
    "jacrev": torch.func.jacrev,
    "jacfwd twice": lambda f: torch.func.jacfwd(torch.func.jacfwd(f)),
    "batched gradients": lambda f: (
        lambda x: torch.autograd.functional.jacobian(f, x, vectorize=True)
    ),
    "linearize": lambda f: lambda x: torch.func.linearize(f, x)[1](x),
}


@pytest.mark.filterwarnings("ignore:Attempted to insert a get_attr")
@pytest.mark.parametrize("transform", TRANSFORMS.values(), ids=TRANSFORMS)
def test_every_transform(transform):
    x = torch.linspace(-3, 3, 5)
    for name, functions in PAIRS.items():
        if name != "patched in place":
            torch.testing.assert_close(*(transform(f)(x) for f in functions), msg=name)


def test_each_private_name_says_what_it_is_taken_to():
    from ogive.torch import _private

    assert _private.MISSING == []
    for question, mode in [
        (_private.in_dispatch_mode, count_flops),
        (_private.is_profiling, torch.profiler.profile),
        (_private.in_forward_mode, torch.autograd.forward_ad.dual_level),
    ]:
        assert not question()
        with mode():
            assert question()
    assert not _private.in_transform()
    assert torch.vmap(lambda x: x * _private.in_transform())(torch.ones(1)) == 1
    assert "_C" in _private.EXTENSION_PATH
    assert list(vars(nn.Sequential(nn.SiLU()))[_private.CHILDREN]) == ["0"]


@pytest.mark.parametrize("when", ["forward_pre", "forward", "full_backward_pre", "full_backward"])
def test_each_kind_of_hook_is_noticed(when):
    from ogive.torch._private import has_hooks

    module = nn.SiLU()
    for owner, prefix in [(module, "register"), (nn.modules.module, "register_module")]:
        assert not has_hooks(module)
        with getattr(owner, f"{prefix}_{when}_hook")(print):
            assert has_hooks(module)


def test_a_pytorch_without_the_private_names():
    """PyTorch needs them itself, so they are hidden only from the file that looks for them."""
    source = """
import operator, re, torch, torch.distributed.tensor
real = operator.attrgetter
operator.attrgetter = lambda *paths: real(*(re.sub(r"\\b_(?!_)", "gone", p) for p in paths))
import ogive.torch as ot
operator.attrgetter = real
assert len(ot._private.MISSING) == 9, ot._private.MISSING
model = torch.nn.GELU()
assert ot.patch(model) == 1
x = torch.tensor(0.5, requires_grad=True)
for f in (model, ot.gelu):
    assert abs(f(x) - 0.345731231) < 1e-6
    assert abs(torch.autograd.grad(f(x), x)[0] - 0.867495125) < 1e-6
    assert abs(torch.func.jacfwd(torch.func.jacfwd(f))(x) - 0.616114322) < 1e-6
"""
    subprocess.run([sys.executable, "-c", source], check=True, timeout=300)

"""Whatever works before `patch` works after it."""

import copy
import io
import math
import pickle

import pytest

import ogive

pytestmark = [pytest.mark.torch, pytest.mark.filterwarnings("ignore:.*(deprecated|legacy|jit)")]
torch = pytest.importorskip("torch")
nn, F, ot = torch.nn, torch.nn.functional, ogive.torch

WIDTH = 64
LARGE = (1024, WIDTH)  # Enough that our kernels are worth recording for autograd.


class Gated(nn.Module):
    def __init__(self, activation=None):
        super().__init__()
        self.w1, self.w2, self.w3 = (nn.Linear(WIDTH, WIDTH) for _ in range(3))
        self.act = activation or nn.SiLU()

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        return self.w2(self.act(self.w1(hidden)) * self.w3(hidden))


class GatedByFunction(Gated):
    def __init__(self):
        super().__init__(nn.Identity())

    def forward(self, x):
        return self.w2(F.silu(self.w1(x)) * self.w3(x))


def new_model():
    torch.manual_seed(0)
    layers = [nn.Linear(WIDTH, WIDTH), nn.GELU(), Gated(), nn.SiLU(inplace=True)]
    return nn.Sequential(*layers, Gated(nn.GELU("tanh")), GatedByFunction()).eval()


@pytest.fixture
def models():
    """A patched model, and its twin."""
    model = new_model()
    assert ot.patch(model) == 5
    return model, new_model()


def uses_our_kernel(function):
    """PyTorch gives NaN here."""
    with torch.no_grad():
        return bool((function(torch.full(LARGE, -math.inf)) == 0).all())


def recorded(y):
    """The names of our nodes in y's graph."""
    names, nodes = [], {y.grad_fn}
    seen = set(nodes)
    while nodes:
        node = nodes.pop()
        names += [node.name()] if "Ogive" in node.name() else []
        parents = {parent for parent, _ in node.next_functions if parent} - seen
        seen |= parents
        nodes |= parents
    return sorted(name.removeprefix("Ogive").removesuffix("Backward") for name in names)


def test_modules_keep_their_identity_and_are_restored():
    class Custom(nn.GELU):
        pass

    shared, seen = nn.GELU("tanh"), []
    model = nn.Sequential(shared, nn.Sequential(nn.SiLU(), Custom()), shared).eval()
    before = [(module, type(module), dict(vars(module))) for module in model.modules()]
    handle = shared.register_forward_hook(lambda module, *_: seen.append(module))
    assert ot.patch(model) == 2
    assert ot.patch(model) == 0
    assert isinstance(shared, ot.GELU)
    assert isinstance(shared, nn.GELU)
    assert repr(shared) == repr(ot.GELU("tanh"))
    assert list(map(uses_our_kernel, [shared, *model[1]])) == [True, True, False]
    handle.remove()
    assert seen == [shared]

    shared.approximate = "none"
    assert shared(torch.full(LARGE, -2.7))[0, 0].item() == pytest.approx(-0.00936082927, abs=5e-7)
    shared.approximate = "tanh"
    assert ot.unpatch(model) == 2
    assert ot.unpatch(model) == 0
    assert [(module, type(module), vars(module)) for module in model.modules()] == before
    assert not uses_our_kernel(shared)


def test_patching_again_changes_the_accuracy():
    module = nn.GELU()
    assert ot.patch(module) == ot.patch(module, accuracy="precise") == 1
    y = module(torch.tensor(-10.0, requires_grad=True))
    assert y.item() == pytest.approx(-7.61985302e-23, rel=5e-7, abs=0)


def test_values_and_gradients(models):
    x = torch.randn(LARGE)
    with torch.no_grad():
        torch.testing.assert_close(*(model(x) for model in models))
    results = [model(x) for model in models]
    assert recorded(results[0]) == ["Geglu", "Gelu", "Swiglu", "Swiglu"]
    gradients = [
        torch.autograd.grad(y.square().mean(), list(model.parameters()))
        for y, model in zip(results, models, strict=True)
    ]
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-9)
    assert models[0].state_dict().keys() == models[1].state_dict().keys()


def test_small_calls_are_left_to_pytorch(models):
    assert models[0][3](torch.full((9,), -math.inf)).isnan().all()
    assert recorded(models[0](torch.randn(2, WIDTH))) == []


def test_keywords_still_work(models):
    x = torch.randn(2, WIDTH)
    torch.testing.assert_close(*((model[1](input=x), model[2](hidden=x)) for model in models))


def test_in_place_silu_overwrites_its_input_and_autograd_notices():
    module, leaf = nn.SiLU(inplace=True), torch.tensor([[-math.inf, 1]] * 8192, requires_grad=True)
    ot.patch(module)
    product = leaf * (saved := leaf.detach().clone())
    assert module(saved) is saved
    assert saved[0].tolist() == pytest.approx([0, 0.731058579])
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        product.sum().backward()


def test_a_fused_activation_is_called_while_it_has_a_hook_or_is_replaced(models):
    x = torch.randn(LARGE)
    for model in models:
        model[2].act.register_forward_hook(lambda _, __, y: y * 3)
        model[4].act = nn.Tanh()
    torch.testing.assert_close(*(model(x) for model in models))


def test_a_gate_that_a_hook_has_seen_is_not_overwritten(models):
    x, seen = torch.randn(LARGE), []
    for model in models:
        with torch.no_grad(), model[2].w1.register_forward_hook(lambda *call: seen.append(call[2])):
            model[2](x)
    torch.testing.assert_close(*seen)


def test_what_only_looks_like_a_gated_mlp_is_not_fused():
    class Sum(Gated):
        def forward(self, x):
            return self.w2(self.act(self.w1(x)) + self.w3(x))

    class Shared(Gated):
        def forward(self, x):
            return self.w2(self.act(self.w1(x)) * self.w1(x))

    broadcast = Gated()
    broadcast.w3 = nn.Linear(WIDTH, 1)
    x = torch.randn(LARGE)
    for mlp in (Sum(), Shared(), broadcast):
        want = mlp(x)
        assert ot.patch(mlp) == 1
        assert recorded(mlp(x)) == ["Silu"]
        with torch.no_grad():
            torch.testing.assert_close(mlp(x), want)


def test_a_checkpoint_survives_a_hook_that_is_there_only_once(models):
    from torch.utils.checkpoint import checkpoint

    x, gradients = torch.randn(LARGE, requires_grad=True), []
    for model in models:
        with model[2].act.register_forward_hook(lambda *_: None):
            y = checkpoint(model, x, use_reentrant=False)
        gradients.append(torch.autograd.grad(y.sum(), x))
    torch.testing.assert_close(*gradients)


def saved_and_loaded(model, _):
    torch.save(model, file := io.BytesIO())
    return torch.load(io.BytesIO(file.getvalue()), weights_only=False)


COPIES = {
    "deepcopy": lambda model, _: copy.deepcopy(model),
    "pickle": lambda model, _: pickle.loads(pickle.dumps(model)),
    "torch.save": saved_and_loaded,
}


@pytest.mark.parametrize("duplicate", COPIES.values(), ids=COPIES)
def test_a_copy_is_patched_and_stands_alone(models, duplicate):
    x = torch.randn(2, WIDTH)
    twin = duplicate(models[0], x)
    assert ot.report(twin) == ot.report(models[0])
    torch.testing.assert_close(twin(x), models[1](x))
    assert ot.unpatch(twin) == 5
    assert uses_our_kernel(models[0][1])


def through_make_fx(model, x):
    from torch.fx.experimental.proxy_tensor import make_fx

    return make_fx(model)(x)


GRAPHS = {
    "script": lambda model, _: torch.jit.script(model),
    "trace": torch.jit.trace,
    "symbolic_trace": lambda model, _: torch.fx.symbolic_trace(model),
    "make_fx": through_make_fx,
    "export": lambda model, x: torch.export.export(model, (x,)).module(),
    "strict export": lambda model, x: torch.export.export(model, (x,), strict=True).module(),
}


@pytest.mark.parametrize("capture", GRAPHS.values(), ids=GRAPHS)
@pytest.mark.parametrize("grad", [False, True])
def test_a_captured_graph_has_standard_operators_only(models, capture, grad):
    x, other = torch.randn(2, *LARGE)
    with torch.set_grad_enabled(grad):
        graph = capture(models[0], x)
    text = str(getattr(graph, "inlined_graph", graph.graph))
    assert "gelu" in text
    assert "ogive::" not in text
    assert "ops.ogive" not in text
    torch.testing.assert_close(graph(other), models[1](other))
    assert uses_our_kernel(models[0][1])


def test_compile_fullgraph(models):
    x = torch.randn(LARGE)
    compiled = torch.compile(models[0], fullgraph=True, backend="aot_eager")
    torch.testing.assert_close(compiled(x), models[1](x))
    with ot.patch_functions():
        torch.testing.assert_close(compiled(x), models[1](x))


class Direct(nn.Module):
    def forward(self, x):
        y = ot.swiglu(ot.erf(x), ot.bias_gelu(x, x[0], "tanh"))
        return ot.linear_gelu(ot.geglu(y, x), x, accuracy="precise")


def built_of_ours():
    return nn.Sequential(ot.GELU("tanh"), ot.SiLU(), ot.QuickGELU(), Direct()).eval()


def test_our_own_modules_and_functions_script():
    x = torch.randn(3, WIDTH)
    torch.testing.assert_close(torch.jit.script(built_of_ours())(x), built_of_ours()(x))


@pytest.mark.parametrize("dynamo", [True, False])
def test_onnx_runtime_runs_the_export(models, dynamo, tmp_path):
    onnx, runtime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
    model, path = (
        nn.Sequential(built_of_ours()[:3], models[0], Direct()).eval(),
        tmp_path / "m.onnx",
    )
    x, other = torch.randn(2, 3, WIDTH)
    torch.onnx.export(model, (x,), path, input_names=["x"], dynamo=dynamo)
    assert {node.domain for node in onnx.load(path).graph.node} == {""}
    (got,) = runtime.InferenceSession(path).run(None, {"x": other.numpy()})
    torch.testing.assert_close(torch.from_numpy(got), model(other))


def test_a_transformer_encoder_keeps_its_nested_path():
    layer = nn.TransformerEncoderLayer(8, 2, 16, activation=nn.GELU(), batch_first=True)
    encoder, x = nn.TransformerEncoder(layer, 2).eval(), torch.randn(2, 4, 8)
    padding = torch.arange(4) >= torch.tensor([[4], [2]])
    with torch.no_grad():
        want = encoder(x, src_key_padding_mask=padding)
        assert ot.patch(encoder) == 2
        torch.testing.assert_close(encoder(x, src_key_padding_mask=padding), want)


def test_the_report_says_what_was_changed_and_what_was_left(capsys):
    class MyGELU(nn.GELU):
        def forward(self, x):
            return x

    replaced = nn.GELU()
    replaced.forward = torch.relu
    model = nn.ModuleDict(
        {
            "layers": nn.ModuleList([Gated(), Gated()]),
            "relu": Gated(nn.ReLU()),
            "mine": MyGELU(),
            "replaced": replaced,
            "encoder": nn.TransformerEncoderLayer(8, 2, activation="gelu"),
            "scripted": torch.jit.script(nn.GELU()),
        }
    )
    assert ot.patch(model, verbose=True) == 2
    assert capsys.readouterr().out.splitlines() == [
        "changed layers.* (2): swiglu",
        "changed layers.*.act (2): silu",
        "left relu: its activation has no gated operator",
        "left mine: MyGELU is not a class that is known to be safe to patch",
        "left replaced: its forward has been replaced",
        "left encoder: it calls the function gelu, which patch_functions() reaches",
        "left scripted: it is TorchScript",
    ]
    assert ot.report(model).changed["layers.1"] == "swiglu"


def test_patch_functions_reaches_calls_until_it_ends(models):
    captured, x = F.gelu, torch.randn(LARGE, requires_grad=True)
    functions = [captured, F.silu, lambda x: F.gelu(x, approximate="tanh")]
    with ot.patch_functions():
        assert all(map(uses_our_kernel, functions))
        assert uses_our_kernel(lambda x: F.silu(x, inplace=True))
        assert recorded(x.erf()) == ["Erf"]
        assert recorded(models[0][2](x)) == ["Swiglu"]
        out = torch.empty(1)
        assert torch.erf(torch.ones(1), out=out) is out
        for tensor in (x, x.detach()):
            with pytest.raises(RuntimeError, match="approximate argument must be"):
                F.gelu(tensor, approximate="asdf")
    assert not any(map(uses_our_kernel, functions))

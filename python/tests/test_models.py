"""Patched and unpatched pretrained models behave alike."""

import copy
import pickle
import re

import pytest

import ogive

pytestmark = pytest.mark.models
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

TEXTS = ["The error function gives the area under a bell curve.", "A kernel reads its input once."]
MODELS = {
    # The masked-language head has a GELU of its own, besides one in each of the six layers.
    "distilbert/distilbert-base-uncased": ("AutoModelForMaskedLM", {"gelu"}, 7),
    "distilbert/distilgpt2": ("AutoModelForCausalLM", {"gelu (tanh)"}, 6),
    "HuggingFaceTB/SmolLM2-135M": ("AutoModelForCausalLM", {"silu", "swiglu"}, 30),
}


@pytest.fixture(scope="module", params=MODELS)
def subject(request):
    """The original model, a patched copy, and a batch."""
    loader, operators, count = MODELS[request.param]
    original = getattr(transformers, loader).from_pretrained(request.param).float().eval()
    patched = copy.deepcopy(original)
    assert ogive.torch.patch(patched) == count
    report = ogive.torch.report(patched)
    assert (set(report.changed.values()), report.left) == (operators, {})
    tokenizer = transformers.AutoTokenizer.from_pretrained(request.param)
    tokens = [tokenizer(text).input_ids for text in TEXTS]
    return original, patched, torch.tensor([row[: min(map(len, tokens))] for row in tokens])


@torch.no_grad()
def test_logits_agree(subject):
    original, patched, batch = subject
    # On some processors PyTorch's own float32 logits are over 1e-4 off, so float64 is the judge.
    exact = copy.deepcopy(original).double()(batch).logits
    ours, theirs = ((model(batch).logits - exact).abs().max() for model in (patched, original))
    assert ours <= max(1e-4, 2 * theirs)


@torch.no_grad()
def test_greedy_decoding_gives_the_same_tokens(subject):
    def decode(model):
        if not model.can_generate():
            return model(batch).logits.argmax(-1)
        mask = torch.ones_like(batch)
        return model.generate(batch, attention_mask=mask, do_sample=False, max_new_tokens=10)

    original, patched, batch = subject
    assert decode(patched).tolist() == decode(original).tolist()


def test_training_gives_the_same_loss(subject, monkeypatch):
    def losses(model):
        model = copy.deepcopy(model).train()
        optimizer = torch.optim.SGD(model.parameters(), lr=1e-3)
        torch.manual_seed(0)  # The same dropout for both.
        for _ in range(3):
            loss = model(batch, labels=batch).loss
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            yield loss.item()

    monkeypatch.setattr(ogive.torch._substitute, "_LEAST_TO_RECORD", 0)  # The batch is small.
    original, patched, batch = subject
    assert list(losses(patched)) == pytest.approx(list(losses(original)), rel=1e-5)


def test_every_transformers_activation_is_matched_or_left_alone():
    activations = transformers.activations.ACT2FN
    x = torch.linspace(-12, 12, 9001)
    left_alone = set()
    for name in (name for name in activations if re.search("gelu|silu|^swish", name)):
        module = activations[name]
        want = module(x.double())
        if ogive.torch.patch(module) == 0:
            left_alone.add(name)
        else:
            assert (module(torch.full((8192,), -torch.inf)) == 0).all()  # PyTorch's is NaN.
        for twin in (module, pickle.loads(pickle.dumps(module))):
            torch.testing.assert_close(twin(x).double(), want, rtol=1e-6, atol=1e-6)
    assert left_alone == {"gelu_10"}


def test_a_module_whose_function_was_replaced_is_left_alone():
    module = transformers.activations.GELUActivation()
    module.act = torch.relu
    assert ogive.torch.patch(module) == 0


@pytest.mark.filterwarnings("ignore:.*torch.jit")
@pytest.mark.parametrize("name", ["gelu_new", "quick_gelu", "silu"])
def test_transformers_activations_still_script(name):
    module, x = transformers.activations.ACT2FN[name], torch.randn(9)
    want = module(x)
    ogive.torch.patch(module)
    torch.testing.assert_close(torch.jit.script(module)(x), want)


@pytest.mark.parametrize(
    ("family", "operator"),
    [("Llama", "swiglu"), ("Mistral", "swiglu"), ("Qwen2", "swiglu"), ("Gemma", "geglu (tanh)")],
)
def test_gated_mlps_are_fused_and_save_as_before(family, operator, tmp_path):
    sizes = {"hidden_size": 16, "intermediate_size": 24, "vocab_size": 50, "num_hidden_layers": 1}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    config = getattr(transformers, f"{family}Config")(**sizes, **heads, initializer_range=0.5)
    model, tokens = transformers.AutoModel.from_config(config).eval(), torch.arange(200)[None] % 50
    assert ogive.torch.patch(model) == 1
    assert ogive.torch.report(model).changed["layers.0.mlp"] == operator
    model.save_pretrained(tmp_path)
    loaded = transformers.AutoModel.from_pretrained(tmp_path)
    with torch.no_grad():
        torch.testing.assert_close(model(tokens)[0], loaded(tokens)[0], rtol=0, atol=1e-5)

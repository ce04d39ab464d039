"""Patched and unpatched pretrained models behave alike."""

import copy

import pytest

import ogive

pytestmark = pytest.mark.models
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

TEXTS = ["The error function gives the area under a bell curve.", "A kernel reads its input once."]
MODELS = {
    # The masked-language head has a GELU of its own, besides one in each of the six layers.
    "distilbert/distilbert-base-uncased": ("AutoModelForMaskedLM", "none", 7),
    "distilbert/distilgpt2": ("AutoModelForCausalLM", "tanh", 6),
}


@pytest.fixture(scope="module", params=MODELS)
def subject(request):
    """The original model, a patched copy, and a batch."""
    loader, form, count = MODELS[request.param]
    original = getattr(transformers, loader).from_pretrained(request.param).eval()
    patched = copy.deepcopy(original)
    assert ogive.torch.patch(patched) == count
    assert {m.approximate for m in patched.modules() if isinstance(m, ogive.torch.GELU)} == {form}
    tokenizer = transformers.AutoTokenizer.from_pretrained(request.param)
    tokens = [tokenizer(text).input_ids for text in TEXTS]
    return original, patched, torch.tensor([row[: min(map(len, tokens))] for row in tokens])


@torch.no_grad()
def test_logits_agree(subject):
    original, patched, batch = subject
    torch.testing.assert_close(patched(batch).logits, original(batch).logits, rtol=0, atol=1e-4)


@torch.no_grad()
def test_greedy_decoding_gives_the_same_tokens(subject):
    def decode(model):
        if not model.can_generate():
            return model(batch).logits.argmax(-1)
        mask = torch.ones_like(batch)
        return model.generate(batch, attention_mask=mask, do_sample=False, max_new_tokens=20)

    original, patched, batch = subject
    assert decode(patched).tolist() == decode(original).tolist()


def test_training_gives_the_same_loss(subject):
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

    original, patched, batch = subject
    assert list(losses(patched)) == pytest.approx(list(losses(original)), rel=1e-5)


def test_every_transformers_gelu_is_matched_or_left_alone():
    activations = transformers.activations.ACT2FN
    x = torch.linspace(-12, 12, 1001)
    left_alone = set()
    for name in (name for name in activations if "gelu" in name):
        model = torch.nn.Sequential(activations[name])
        want = model(x.double())
        if ogive.torch.patch(model) == 0:
            left_alone.add(name)
        torch.testing.assert_close(model(x).double(), want, rtol=1e-6, atol=1e-6)
    assert left_alone == {"gelu_10", "quick_gelu"}

"""The activation's and the whole model's time, with and without ogive.torch.patch.

Usage: PYTHONPATH=build/python python bench/python/models.py [--model NAME] [--threads N] ...
"""

import argparse
import copy
import itertools
import time
from functools import partial
from typing import Any

import numpy as np
import torch
import transformers
from measure import interleaved

import ogive.torch

MODELS = [
    "distilbert/distilbert-base-uncased",
    "distilbert/distilgpt2",
    "HuggingFaceTB/SmolLM2-135M",
]

# The projections are timed from outside, since a hook on one would change what a patched MLP does.
PROJECTIONS: dict[torch.nn.Module, Any] = {}
MODULE_CALL = torch.nn.Module.__call__


def call_linear(layer: torch.nn.Module, x: torch.Tensor) -> Any:
    return PROJECTIONS[layer](x) if layer in PROJECTIONS else MODULE_CALL(layer, x)


class Subject:
    """A model that also records how long each run spends in its activations.

    In a gated MLP that is all of its time but the projections', so it includes the product.
    """

    def __init__(self, model: Any, changed: dict[str, str]) -> None:
        self.model = model
        self.activation_times: list[float] = []
        for name in changed:
            if name.rpartition(".")[0] in changed:
                continue
            module = model.get_submodule(name)
            module.forward = partial(self._timed, 1, module.forward)
            for child in module.children():
                if isinstance(child, torch.nn.Linear):
                    PROJECTIONS[child] = partial(self._timed, -1, partial(MODULE_CALL, child))

    def _timed(self, sign: int, forward: Any, x: torch.Tensor) -> Any:
        start = time.perf_counter()
        y = forward(x)
        elapsed = time.perf_counter() - start
        self.activation_times[-1] += sign * elapsed
        return y

    def run(self, tokens: torch.Tensor, train: bool) -> None:
        self.activation_times.append(0)
        with torch.inference_mode(not train):
            hidden = self.model(tokens).last_hidden_state
        if train:
            self.model.zero_grad()
            hidden.square().mean().backward()


def load(name: str, dtype: str) -> dict[str, Subject]:
    original = transformers.AutoModel.from_pretrained(name, dtype=dtype).eval()
    # The two share their weights, so that neither gains from where those lie in memory.
    patched = copy.deepcopy(original, {id(weight): weight for weight in original.parameters()})
    ogive.torch.patch(patched)
    places = ogive.torch.report(patched).changed
    return {"PyTorch": Subject(original, places), "Ogive": Subject(patched, places)}


def compare(theirs: list[float], ours: list[float]) -> str:
    """Both medians in ms, then the median speed-up of a round with its 95% bootstrap interval."""
    ratios = np.divide(theirs, ours)
    resampled = np.median(np.random.default_rng(0).choice(ratios, (2000, len(ratios))), axis=1)
    low, high = np.percentile(resampled, [2.5, 97.5])
    return (
        f"{np.median(theirs) * 1e3:.2f} | {np.median(ours) * 1e3:.2f} | "
        f"{np.median(ratios):.3f} ({low:.3f} to {high:.3f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", nargs="+", default=MODELS)
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--tokens", nargs="+", type=int, default=[1, 128])
    parser.add_argument("--dtype", choices=["float32", "bfloat16"], default="float32")
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--train", action="store_true", help="add backward to the model's time")
    arguments = parser.parse_args()

    torch.nn.Linear.__call__ = call_linear
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    print(f"PyTorch {torch.__version__}, transformers {transformers.__version__}; times in ms\n")
    timed = "| Activations | patched | speed-up | Whole | patched | speed-up |"
    print("| Model | Tokens | Threads", timed)
    print("|---" * 9 + "|")
    for name in arguments.model:
        subjects = load(name, arguments.dtype)
        for length, threads in itertools.product(arguments.tokens, arguments.threads):
            torch.set_num_threads(threads)
            torch.manual_seed(0)
            tokens = torch.randint(subjects["Ogive"].model.config.vocab_size, (1, length))
            work = {key: partial(s.run, tokens, arguments.train) for key, s in subjects.items()}
            rounds = arguments.rounds * (4 if length == 1 else 1)  # Those are short, and noisy.
            whole = interleaved(work, rounds).values()
            inside = [s.activation_times[-rounds:] for s in subjects.values()]
            cells = [name.split("/")[-1], length, threads, compare(*inside), compare(*whole)]
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()

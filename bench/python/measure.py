"""Timing that the Python benchmarks share."""

import random
import time
from collections.abc import Callable, Mapping


def interleaved(
    work: Mapping[str, Callable[[], object]], rounds: int, pause: float = 0
) -> dict[str, list[float]]:
    """Return each contender's times in seconds, one a round.

    A round runs them all in a new order, so that a change in the machine's speed hits each alike.
    """
    order, shuffle = list(work), random.Random(0).shuffle
    times: dict[str, list[float]] = {name: [] for name in work}
    for _ in range(rounds + 1):
        shuffle(order)
        for name in order:
            if pause:
                time.sleep(pause)
            start = time.perf_counter()
            work[name]()
            times[name].append(time.perf_counter() - start)
    return {name: all_rounds[1:] for name, all_rounds in times.items()}  # The first warms up.

"""Plots error against time from `bench/cpu/run --csv`. Usage: plot.py RESULTS.csv FIGURE.svg"""

import csv
import math
import sys
from pathlib import Path

import matplotlib.pyplot as plt

OPERATORS = ("gelu", "gelu-tanh", "erf")


def main(results: Path, figure_path: Path) -> None:
    rows = list(csv.DictReader(results.read_text().splitlines()))
    plt.rcParams.update({"svg.fonttype": "none", "font.size": 9})
    figure, panels = plt.subplots(1, len(OPERATORS), figsize=(11, 3.8), sharey=True)
    for panel, op in zip(panels, OPERATORS, strict=True):
        case = f"{op} f32, 65536 elements, 1 thread(s)"
        points = [row for row in rows if row["case"] == case and math.isfinite(float(row["error"]))]
        for rank, row in enumerate(sorted(points, key=lambda row: float(row["ns"]))):
            place = (float(row["ns"]), float(row["error"]))
            colour = "#c2410c" if row["contender"].startswith("Ogive") else "#475569"
            panel.plot(*place, "o", color=colour)
            # Neighbours take turns above and below, so that their names do not collide.
            shift = (0, 6 if rank % 2 == 0 else -12)
            panel.annotate(
                row["contender"],
                place,
                shift,
                textcoords="offset points",
                ha="center",
                color=colour,
            )
        panel.set(xscale="log", yscale="log", xlim=(0.08, 8), ylim=(1e-8, 4e-4))
        panel.set(title=op, xlabel="ns an element, float32, one thread")
        panel.grid(alpha=0.25)
    panels[0].set_ylabel("worst |error| / max(1, |y|)")
    figure.tight_layout()
    figure.savefig(figure_path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))

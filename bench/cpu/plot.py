"""Plots error against time from `bench/cpu/run --csv`. Usage: plot.py RESULTS.csv FIGURE.svg"""

import csv
import sys
from pathlib import Path

import matplotlib.pyplot as plt

OPERATORS = ("gelu", "gelu-tanh", "erf")
STYLES = {
    "Ogive": "oC3",
    "XNNPACK": "sC0",
    "Eigen": "DC2",
    "oneDNN": "^C1",
    "PyTorch": "vC4",
    "ONNX Runtime": "PC5",
    "MKL": "XC7",
    "libmvec": "*C9",
}


def main(results: Path, figure_path: Path) -> None:
    rows = list(csv.DictReader(results.read_text().splitlines()))
    plt.rcParams.update({"svg.fonttype": "none", "font.size": 9})
    figure, panels = plt.subplots(1, len(OPERATORS), figsize=(10, 3.6), sharey=True)
    for panel, op in zip(panels, OPERATORS, strict=True):
        for row in rows:
            if row["case"] != f"{op} f32, 65536 elements, 1 thread(s)" or row["error"] == "nan":
                continue
            name = next(name for name in STYLES if row["contender"].startswith(name))
            place = (float(row["ns"]), float(row["error"]))
            panel.plot(*place, STYLES[name], markersize=7, label=name)
            if name == "Ogive":
                tier = row["contender"].split()[1]
                panel.annotate(tier, place, (0, -13), textcoords="offset points", ha="center")
        panel.set(xscale="log", yscale="log", xlim=(0.09, 6), ylim=(2e-8, 2e-4))
        panel.set(title=op, xlabel="ns an element; float32, one thread")
        panel.grid(alpha=0.25)
    panels[0].set_ylabel("worst |error| / max(1, |y|)")
    handles = {line.get_label(): line for panel in panels for line in panel.lines}
    figure.legend(handles.values(), handles, loc="upper center", ncols=len(handles), frameon=False)
    figure.tight_layout(rect=(0, 0, 1, 0.93))
    figure.savefig(figure_path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))

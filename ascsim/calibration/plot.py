#!/usr/bin/env python3
"""Draws docs/calibration.svg: the model's error against the measured time. Needs matplotlib."""

from __future__ import annotations

from pathlib import Path

import matplotlib.pyplot as plt
from calibrate import Result, architecture, parser, run_all, with_figure
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

REACH = 0.3
CHIPS = {"2201": ("910B", "#0072b2"), "3510": ("950", "#d55e00")}


def draw(axes: Axes, results: list[Result], figure: str) -> None:
    for name, (chip, colour) in CHIPS.items():
        for is_held_out in (False, True):
            rows = [
                result
                for result in with_figure(results, figure)
                if architecture(result.row) == name
                and (result.row["role"] == "held-out") == is_held_out
            ]
            times = [float(result.row[f"{figure}_us"]) for result in rows]
            errors = [result.error(figure) for result in rows]
            shown = [max(-REACH, min(REACH, error)) for error in errors]
            label = f"{chip}, held out of the calibration" if is_held_out else chip
            fill = "none" if is_held_out else colour
            axes.plot(times, shown, "o", color=colour, mfc=fill, ms=5, label=label, clip_on=False)
            for time, error, edge in zip(times, errors, shown, strict=True):
                if error != edge:  # It stays at the edge, with its figure.
                    axes.text(time, edge + 0.02, f"{error:+.0%}", color=colour, ha="center")
    axes.set(xscale="log", xlim=(0.1, 1e4), ylim=(-REACH, REACH))
    axes.set_xlabel("measured on a card, microseconds")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.axhline(0, color="#666", linewidth=1)
    axes.grid(color="#ddd")


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("figure", type=Path, metavar="FILE.svg")
    options = arguments.parse_args()
    results = run_all(options)

    plt.rcParams.update({"svg.fonttype": "none", "font.size": 9})
    page, panels = plt.subplots(2, figsize=(7.5, 5.9), layout="constrained")
    for axes, figure, title in zip(panels, ("task", "vec"), ("Task", "Vector"), strict=True):
        draw(axes, results, figure)
        axes.set_title(f"{title} time: error of the model", loc="left")
    page.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    page.savefig(options.figure, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()

"""Draws Tenon's time on each model as a share of the faster peer's."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

COLOURS = {1: "#0072b2", 2: "#e69f00"}


def draw(ratios: dict[str, dict[str, dict[int, float]]], title: str, path: Path) -> None:
    """`ratios` is by group, then by model, then by threads."""
    figure = Figure(figsize=(10, 1.4 + 0.25 * max(map(len, ratios.values()))), layout="constrained")
    figure.suptitle(title)
    for axes, (group, models) in zip(figure.subplots(1, len(ratios), squeeze=False)[0], ratios.items(), strict=True):
        for threads, colour in COLOURS.items():
            places = [i + (threads - 1.5) * 0.4 for i in range(len(models))]
            axes.barh(
                places, [each[threads] for each in models.values()], 0.4, color=colour, label=f"threads={threads}"
            )
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_yticks(range(len(models)), list(models))
        axes.set_ylim(len(models) - 0.5, -0.5)
        axes.set_xlabel(f"{group}: time over the faster peer's; less is better")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(COLOURS))
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tenon"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})

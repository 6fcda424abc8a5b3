"""Draws each runtime's time as a share of ONNX Runtime's."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

COLOURS = {"Tenon": "#0072b2", "OpenVINO": "#e69f00", "ncnn": "#999999"}


def draw(times: dict[int, dict[str, dict[str, float]]], title: str, path: Path) -> None:
    """`times` is by threads, then by model, then by runtime."""
    figure = Figure(figsize=(10, 1.4 + 0.4 * max(map(len, times.values()))), layout="constrained")
    figure.suptitle(title)
    for axes, (threads, models) in zip(figure.subplots(1, len(times), sharey=True), times.items(), strict=True):
        for place, (runtime, colour) in enumerate(COLOURS.items()):
            bars = {i: row[runtime] / row["ONNX Runtime"] for i, row in enumerate(models.values()) if runtime in row}
            axes.barh([i + (place - 1) * 0.28 for i in bars], list(bars.values()), 0.28, color=colour, label=runtime)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_yticks(range(len(models)), list(models))
        axes.set_ylim(len(models) - 0.5, -0.5)
        axes.set_xlabel(f"Time over ONNX Runtime's, with threads={threads}; less is better")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(COLOURS))
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "tenon"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})

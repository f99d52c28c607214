"""What the plotting tools share."""

import argparse
import io
import sys
from pathlib import Path
from typing import Any

from reports import BadInput, Report, write_whole

try:
    import matplotlib.ticker
    from matplotlib.figure import Figure
except ImportError:
    print(f"Plots need matplotlib: {sys.executable} -m pip install matplotlib", file=sys.stderr)
    sys.exit(2)

matplotlib.rcParams["text.parse_math"] = False  # names from reports are plain text


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .png, .pdf or .svg")
    return parser


def new_figure(width: float, height: float) -> Any:
    return Figure(figsize=(width, height), dpi=110, layout="constrained")


def use_log_axes(axes: Any) -> None:
    axes.set(xscale="log", yscale="log")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(matplotlib.ticker.LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter("")
    axes.grid(alpha=0.25)


def save(figure: Any, path: Path) -> None:
    drawing = io.BytesIO()
    try:
        figure.savefig(drawing, format=path.suffix[1:] or "png")
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from error
    write_whole(path, drawing.getvalue())


def put_legend_below(figure: Any, axes: Any, columns: int = 2) -> None:
    """In a strip of its own, where it can hide nothing."""
    handles, labels = axes.get_legend_handles_labels()
    strip = figure.add_subplot(axes.get_gridspec()[-1, :], frameon=False, xticks=[], yticks=[])
    strip.legend(handles, labels, loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=columns)


def spread_of(times: list[Report]) -> list[list[float]]:
    """Error bars from the least to the most of the repeats. Old sweeps did not keep those."""
    return [
        [each["median_ms"] - each.get("min_ms", each["median_ms"]) for each in times],
        [each.get("max_ms", each["median_ms"]) - each["median_ms"] for each in times],
    ]

"""What the plotting tools share."""

import argparse
import sys
from pathlib import Path
from typing import Any

from reports import BadInput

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
    try:
        figure.savefig(path)
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from error

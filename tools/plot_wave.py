#!/usr/bin/env python3
"""Plots a wave run: vertical slices of snapshots, and the seismograms."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from figures import new_figure, new_parser, save
from reports import BadInput, Report, load_report, run_tool, spare_inputs

import numpy as np  # comes with matplotlib, whose absence `figures` explains


def extent_of(element: Any, name: str) -> list[int]:
    return [int(bound) for bound in element.attrib[name].split()]


def read_slice(path: Path, row: int | None) -> tuple[Any, float]:
    """Points and displacements as [2][k][i][3] on one row j, and the time."""
    grid: Any = ElementTree.parse(path).find("PStructuredGrid")
    if grid is None:
        raise BadInput(f"{path}: not a .pvts file")
    _, last_i, _, last_j, _, last_k = extent_of(grid, "WholeExtent")
    j = (last_j + 1) // 2 if row is None else row - 1
    if not 0 <= j <= last_j:
        raise BadInput(f"--j must be from 1 to {last_j + 1}")
    arrays = np.zeros((2, last_k + 1, last_i + 1, 3))
    for piece in grid.iter("Piece"):
        i0, i1, j0, j1, _, _ = extent_of(piece, "Extent")
        if not j0 <= j <= j1:
            continue
        source = path.parent / piece.attrib["Source"]
        with source.open("rb") as file:
            start = file.read(4096).index(b'"raw">_') + 7
        block = np.dtype(
            [("bytes", "u8"), ("values", "f4", (last_k + 1, j1 - j0 + 1, i1 - i0 + 1, 3))]
        )
        arrays[:, :, i0 : i1 + 1] = np.memmap(source, block, "r", start, (2,))["values"][
            :, :, j - j0
        ]
    return arrays, float(grid.findtext("FieldData/DataArray"))


def snapshots_in(path: Path) -> list[Path]:
    """Those that a .pvd lists; any other file stands for itself."""
    if path.suffix != ".pvd":
        return [path]
    try:
        return [path.parent / e.attrib["file"] for e in ElementTree.parse(path).iter("DataSet")]
    except (KeyError, ElementTree.ParseError) as error:
        raise BadInput(f"{path}: not as sw4ck writes it: {error}") from error


def mark_places(axes: Any, run: Report) -> None:
    """As seen along y, whichever row the slice is on."""
    deck, style = run["deck"], {"markeredgecolor": "k", "linestyle": "", "clip_on": False}
    if "wave.source_x" in deck:
        place = deck["wave.source_x"], -deck["wave.source_z"]
        axes.plot(*place, marker="*", markersize=13, color="gold", **style)
        axes.annotate("source", place, (9, -3), textcoords="offset points", fontsize=8)
    for number, receiver in enumerate(run["wave"]["receivers"], 1):
        place = receiver["x"], -receiver["z"]
        axes.plot(*place, marker="v", color="limegreen", **style)
        axes.annotate(number, place, (-2, 6), textcoords="offset points", fontsize=8)
    axes.margins(y=0.15)
    axes.use_sticky_edges = False


def plot_slice(axes: Any, path: Path, row: int | None, run: Report | None) -> None:
    (points, u), time = read_slice(path, row)
    x, z, peak = points[..., 0], points[..., 2], np.abs(u[..., 2]).max() or 1
    mesh = axes.pcolormesh(x, z, u[..., 2], shading="gouraud", cmap="RdBu_r", vmin=-peak, vmax=peak)
    axes.plot(x[0], z[0], "k", linewidth=1)
    axes.set(aspect="equal", xlabel="x (m)", ylabel="elevation (m)", title=f"t = {time:.3g} s")
    if run:
        mark_places(axes, run)
    axes.figure.colorbar(mesh, ax=axes, shrink=0.7, label="upward displacement (m)")


def plot_seismograms(axes: Any, path: Path) -> None:
    table = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
    traces = table[:, 1:].reshape(len(table), -1, 3) * [1, 1, -1]
    peak = np.abs(traces).max() or 1
    receivers = range(1, traces.shape[1] + 1)
    for component, name in enumerate(("x", "y", "up")):
        lines = axes.plot(
            table[:, 0],
            traces[..., component] / peak * 0.8 + receivers,
            f"C{component}",
            linewidth=1,
        )
        lines[0].set_label(name)
    title = f"Seismograms; the largest displacement is {peak:.2g} m"
    axes.set(xlabel="time (s)", ylabel="receiver number", yticks=receivers, title=title)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), title="direction")


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("--seismograms", type=Path, help="the CSV file")
    parser.add_argument("--snapshot", type=Path, nargs="+", default=[], help="a .pvd, or .pvts")
    parser.add_argument("--j", type=int, help="the slice's row, from 1 (default: the middle)")
    parser.add_argument("--report", type=Path, help="the run's JSON, to mark source and receivers")
    options = parser.parse_args()
    run = load_report(options.report, "wave", "sw4ck WAVE-DECK") if options.report else None
    snapshots: list[Any] = [each for path in options.snapshot for each in snapshots_in(path)]
    inputs = [options.seismograms, options.report, *options.snapshot, *snapshots]
    spare_inputs(options.output, filter(None, inputs))
    panels = [
        [*([path] if path else []), *(["traces"] if options.seismograms else [])]
        for path in snapshots or [None]
    ]
    if not panels[0]:
        parser.error("give --seismograms, --snapshot or both")
    figure = new_figure(5.5 * len(panels[0]), max(4, 2.4 * len(panels)))
    try:
        for name, axes in figure.subplot_mosaic(panels).items():
            if name == "traces":
                plot_seismograms(axes, options.seismograms)
            else:
                plot_slice(axes, name, options.j, run)
    except (ValueError, ElementTree.ParseError) as error:
        raise BadInput(
            f"{name if name != 'traces' else options.seismograms}: not as sw4ck writes it: {error}"
        ) from error
    save(figure, options.output)
    return 0


if __name__ == "__main__":
    run_tool(main)

#!/usr/bin/env python3
"""Plots a report of `sw4ck sweep --json`: time against size, registers and spills."""

from collections import defaultdict
from operator import itemgetter
from pathlib import Path
from typing import Any

from figures import new_figure, new_parser, put_legend_below, save, spread_of, use_log_axes
from reports import BadInput, Report, load_report, run_tool, spare_inputs
from runs import has_real_time, machine_of

SIZE_KEYS = ("grid.nx", "grid.ny", "grid.nz")
TIME_LABEL = "time of one application (ms)"
Series = dict[str, list[Report]]


def group_rows(report: Report) -> Series:
    """The rows that passed, by the varied keys other than the size."""
    keys = [key for key in report["varied"] if key not in SIZE_KEYS]
    series = defaultdict(list)
    for row in report["rows"]:
        if has_real_time(report, row):
            label = ", ".join(f"{key.split('.')[1]} {row[key]}" for key in keys)
            series[label or "measured"].append(row)
    return {label: sorted(rows, key=itemgetter("points")) for label, rows in series.items()}


def style(index: int) -> dict[str, str]:
    return {"color": f"C{index % 10}", "marker": "osD^v"[index // 10 % 5]}


def plot_sizes(axes: Any, series: Series) -> None:
    floors: dict[float, float] = {}
    for index, (label, rows) in enumerate(series.items()):
        sizes = [row["points"] / 1e6 for row in rows]
        times = [row["median_ms"] for row in rows]
        axes.errorbar(sizes, times, spread_of(rows), capsize=3, label=label, **style(index))
        floors.update((size, row["stream_ms"]) for size, row in zip(sizes, rows))
    axes.plot(*zip(*sorted(floors.items())), "k--", marker="_", label="memory floor")
    use_log_axes(axes)
    axes.set(xlabel="grid points (millions)", ylabel=TIME_LABEL, title="Time against size")


def plot_resource(axes: Any, series: Series, field: str, label: str) -> None:
    largest = max(rows[-1]["points"] for rows in series.values())
    for index, rows in enumerate(series.values()):
        shown = [row for row in rows if row["points"] == largest]
        figures, times = ([row[name] for row in shown] for name in (field, "median_ms"))
        axes.errorbar(figures, times, spread_of(shown), linestyle="", capsize=3, **style(index))
    axes.set(
        xlabel=label,
        ylabel=TIME_LABEL,
        ylim=0,
        title=f"Time against {field}, {largest / 1e6:.3g} million points",
    )
    axes.grid(alpha=0.25)


def draw_sweep(report: Report, series: Series) -> Any:
    unit = next(iter(series.values()))[0]["spill_unit"]  # a CPU has none
    spills = "spilled bytes a thread" if unit == "bytes" else "spill stores of VGPRs"
    resources = [("registers", "registers a thread"), ("spills", spills)] if unit else []
    figure = new_figure(7 + 3.3 * len(resources), 4.6 + len(series) / 10)
    sizes, *others = figure.subplots(1, 1 + len(resources), squeeze=False)[0]
    plot_sizes(sizes, series)
    for axes, resource in zip(others, resources):
        plot_resource(axes, series, *resource)
    put_legend_below(figure, sizes, 2 + len(resources))
    figure.suptitle(machine_of(report))
    return figure


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("sweep", type=Path)
    options = parser.parse_args()
    spare_inputs(options.output, [options.sweep])
    report = load_report(options.sweep, "rows", "sw4ck sweep")
    series = group_rows(report)
    if not series:
        raise BadInput(f"{options.sweep}: no configuration passed verification on real hardware")
    save(draw_sweep(report, series), options.output)
    return 0


if __name__ == "__main__":
    run_tool(main)

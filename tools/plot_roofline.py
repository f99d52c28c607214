#!/usr/bin/env python3
"""Draws the roofline of a `sw4ck probe --json` report, and places runs of a deck under it."""

from pathlib import Path
from typing import Any

from figures import new_figure, new_parser, put_legend_below, save, use_log_axes
from reports import BadInput, Report, load_report, run_tool, spare_inputs
from runs import is_simulated, machine_of, size_of


def ceilings(report: Report, path: Path) -> tuple[float, float]:
    """GB/s of the best copy at the largest size, and GFLOP/s."""
    if is_simulated(report):
        raise BadInput(f"{path}: the GPU was simulated, so its rates mean nothing")
    # A probe's sizes are in rising order, so the last stands.
    rates = {(p["name"], p["form"]): p["rate"] for p in report["probes"] if p["verified"]}
    if ("fma", None) not in rates:
        raise BadInput(f"{path}: the probes did not finish")
    return max(rate for (name, _), rate in rates.items() if name == "copy"), rates["fma", None]


def has_rates(run: Report) -> bool:
    is_sound = run["verify"]["passed"] is not False and not is_simulated(run)
    return is_sound and bool(run["timing"].get("gflops"))


def is_under(run: Report, probe: Report) -> bool:
    return all(run[key] == probe[key] for key in ("backend", "ranks"))


def draw_roofline(probe: Report, path: Path, runs: list[Report]) -> Any:
    bandwidth, peak = ceilings(probe, path)
    figure = new_figure(7, 4.8 + len(runs) / 8)
    axes = figure.subplots()
    ridge = peak / bandwidth
    low, high = min(ridge, 3) / 3, max(ridge, 20) * 2
    roof = f"roof: {bandwidth:.0f} GB/s, {peak:.0f} GFLOP/s"
    axes.plot([low, ridge, high], [low * bandwidth, peak, peak], "k", label=roof)
    for run in runs:
        timing = run["timing"]
        rate, work = timing["gflops"], timing["gflops"] * timing["median_ms"]
        spread = [[abs(rate - work / timing[end])] for end in ("max_ms", "min_ms")]
        label = f"{run['variant']}, {size_of(run)}"
        axes.errorbar(rate / timing["gb_per_second"], rate, spread, fmt="o", capsize=3, label=label)
    use_log_axes(axes)
    axes.set(
        xlabel="arithmetic intensity (operations per byte)",
        ylabel="arithmetic rate (GFLOP/s)",
        title=machine_of(probe),
    )
    put_legend_below(figure, axes)
    return figure


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("probe", type=Path)
    parser.add_argument("runs", type=Path, nargs="*", help="reports of `sw4ck DECK --json`")
    options = parser.parse_args()
    spare_inputs(options.output, [options.probe, *options.runs])
    probe = load_report(options.probe, "probes", "sw4ck probe")
    runs = [load_report(path, "timing", "sw4ck DECK") for path in options.runs]
    for path, run in zip(options.runs, runs):
        if not has_rates(run):
            raise BadInput(f"{path}: it failed, was simulated, or has no count of operations")
        if not is_under(run, probe):
            raise BadInput(f"{path}: its back end or ranks are not those of {options.probe}")
    save(draw_roofline(probe, options.probe, runs), options.output)
    return 0


if __name__ == "__main__":
    run_tool(main)

#!/usr/bin/env python3
"""Draws the roofline of a `sw4ck probe --json` report, and places runs of a deck under it."""

from pathlib import Path

from figures import new_figure, new_parser, save, use_log_axes
from reports import BadInput, Report, load_report, run_tool


def ceilings(report: Report, path: Path) -> tuple[float, float]:
    """GB/s of the best copy at the largest size, and GFLOP/s."""
    # A probe's sizes are in rising order, so the last stands.
    rates = {(p["name"], p["form"]): p["rate"] for p in report["probes"] if p["verified"]}
    if ("fma", None) not in rates:
        raise BadInput(f"{path}: the probes did not finish")
    return max(rate for (name, _), rate in rates.items() if name == "copy"), rates["fma", None]


def main() -> int:
    parser = new_parser(__doc__)
    parser.add_argument("probe", type=Path)
    parser.add_argument("runs", type=Path, nargs="*", help="reports of `sw4ck DECK --json`")
    options = parser.parse_args()
    probe = load_report(options.probe, "probes", "sw4ck probe")
    bandwidth, peak = ceilings(probe, options.probe)

    figure = new_figure(7, 4.5)
    axes = figure.subplots()
    ridge = peak / bandwidth
    low, high = min(ridge, 3) / 3, max(ridge, 20) * 2
    axes.plot(
        [low, ridge, high],
        [low * bandwidth, peak, peak],
        "k",
        label=f"{bandwidth:.0f} GB/s, {peak:.0f} GFLOP/s",
    )
    for path in options.runs:
        run = load_report(path, "timing", "sw4ck DECK")
        timing, deck = run["timing"], run["deck"]
        if run["verify"]["passed"] is False or "gflops" not in timing:
            raise BadInput(f"{path}: it failed verification, or ran one kernel alone")
        if any(run[key] != probe[key] for key in ("backend", "ranks")):
            raise BadInput(f"{path}: its back end or ranks are not those of {options.probe}")
        label = f"{run['variant']}, {deck['grid.nx']}×{deck['grid.ny']}×{deck['grid.nz']}"
        axes.plot(timing["gflops"] / timing["gb_per_second"], timing["gflops"], "o", label=label)
    use_log_axes(axes)
    axes.set(
        xlabel="operations a byte that must move",
        ylabel="GFLOP/s",
        title=probe["machine"]["device"] or probe["machine"]["cpu"],
    )
    axes.legend()
    save(figure, options.output)
    return 0


if __name__ == "__main__":
    run_tool(main)

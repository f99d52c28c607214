#!/usr/bin/env python3
"""Makes one self-contained page from any mix of stored reports."""

import argparse
from collections import defaultdict
from datetime import date
from pathlib import Path
from typing import Any

from conclusion import conclusion, contests_of, spills_against_time
from figures import new_figure, put_legend_below, spread_of
from page import element, page, picture, section, table
from plot_roofline import draw_roofline, has_rates, is_under
from plot_sweep import draw_sweep, group_rows
from reports import BadInput, Report, Stored, load_reports, run_tool, spare_inputs, write_whole
from runs import (
    can_be_ranked,
    describe_problem,
    has_passed,
    has_real_time,
    is_weak,
    machine_of,
    probe_rates,
    problem_of,
)
from scaling import draw_scaling, efficiencies, scaling_series
from spill_sections import annotated_source, spills
from spills import add_program_option


def machines(files: list[Stored]) -> str:
    def row(file: Stored) -> list[Any]:
        report = file.report
        build = report["build"]
        how = [report.get("backend"), report["ranks"], report["threads"], build["version"]]
        return [file.name, machine_of(report), *how, ", ".join(build["compilers"].values())]

    headings = "Report", "Machine", "Back end", "Ranks", "Threads", "Version", "Compilers"
    rows = [row(file) for file in files if "build" in file.report]
    parts = [table(headings, rows)] if rows else []
    return section("Machines", "Where each report was made.", parts)


def draw_times(runs: list[Stored]) -> Any:
    figure = new_figure(9, 2.4 + 0.4 * len(runs))
    axes = figure.subplots()
    timings, places = [run.report["timing"] for run in runs], range(len(runs))
    medians, floors = ([t[field] for t in timings] for field in ("median_ms", "stream_ms"))
    axes.barh(places, medians, 0.6, xerr=spread_of(timings), capsize=3, label="measured")
    axes.barh(places, floors, 0.25, color="orange", label="memory floor")
    axes.set_yticks(places, [run.name[-40:] for run in runs])
    axes.set(xlabel="time of one application (ms)")
    axes.invert_yaxis()
    put_legend_below(figure, axes)
    return figure


def time_row(place: int, run: Stored) -> list[Any]:
    timing = run.report["timing"]
    rate = timing.get("points_per_second")
    times = [timing[field] for field in ("median_ms", "min_ms", "max_ms", "stream_ms")]
    who = [place, run.name, machine_of(run.report), run.report["variant"], run.report["ranks"]]
    return [*who, *times, times[0] / times[3] if rate else None, rate and rate / 1e6]


def times(runs: list[Stored]) -> str:
    by_problem = defaultdict(list)
    for run in runs:
        if can_be_ranked(run.report):
            by_problem[problem_of(run.report)].append(run)
    headings = ["Place", "Report", "Machine", "Variant", "Ranks", "Median (ms)", "Least (ms)"]
    headings += ["Most (ms)", "Floor (ms)", "Times the floor", "Million points/s"]
    parts = []
    for number, group in enumerate(by_problem.values(), 1):
        group.sort(key=lambda run: float(run.report["timing"]["median_ms"]))
        first = group[0].report
        ranks = f", on {first['ranks']} rank(s)" if is_weak(first) else ""
        parts.append(element("h3", f"Problem {number}: {describe_problem(first)}{ranks}"))
        parts.append(table(headings, [time_row(n, run) for n, run in enumerate(group, 1)]))
        parts += [picture(draw_times(group), "Times and floors")] if len(group) > 1 else []
    explanation = (
        "Runs are ranked only within one problem. The floor is the time to stream the same arrays "
        "on the same machine. Million points a second is the figure of merit. Error bars span the "
        "repeats."
    )
    return section("Time against the memory floor", explanation, parts)


def unranked(runs: list[Stored]) -> str:
    verdicts = {None: "NOT CHECKED", False: "FAILED", True: "PASSED, in software, not on hardware"}
    rows = [
        [
            run.name,
            verdicts[run.report["verify"]["passed"]],
            "; ".join(run.report["verify"].get("failures", [])[:1]),
        ]
        for run in runs
        if not can_be_ranked(run.report)
    ]
    parts = [table(("Report", "Verdict", "First failure"), rows)] if rows else []
    explanation = "These have no verified result, or no real time."
    return section("Runs that are not ranked", explanation, parts)


def rooflines(probes: list[Stored], runs: list[Report]) -> str:
    rates = [probe_rates(probe.report) for probe in probes]
    names = dict.fromkeys(name for column in rates for name in column)
    rows = [[name, *(column.get(name) for column in rates)] for name in names]
    parts = [table(["Probe", *(probe.name for probe in probes)], rows)] if probes else []
    for probe in probes:
        own = [run for run in runs if machine_of(run) == machine_of(probe.report)]
        own = [r for r in own if has_passed(r) and has_rates(r) and is_under(r, probe.report)]
        try:
            parts.append(picture(draw_roofline(probe.report, probe.path, own), "A roofline"))
        except BadInput as error:
            parts.append(element("p", error))
    return section("Rooflines", "Each machine's ceilings, and its own runs under them.", parts)


def sweep_row(sweep: Report, row: Report) -> list[Any]:
    is_simulated = row["status"] == "ok" and not has_real_time(sweep, row)
    times = [None if is_simulated else row[field] for field in ("median_ms", "stream_ms")]
    why = "executed in software, not on hardware" if is_simulated else row["message"]
    return [*(row[key] for key in sweep["varied"]), row["status"], *times, why]


def sweeps(files: list[Stored]) -> str:
    parts = []
    for file in files:
        report = file.report
        parts.append(element("h3", file.name))
        if series := group_rows(report):
            parts.append(picture(draw_sweep(report, series), "A sweep"))
        headings = [*report["varied"], "Status", "Median (ms)", "Floor (ms)", "Why it has no time"]
        parts.append(table(headings, [sweep_row(report, row) for row in report["rows"]]))
    return section("Sweeps", "Only the rows that passed verification are drawn.", parts)


def scaling(runs: list[Report]) -> str:
    parts = []
    for series in scaling_series(runs):
        first = series[0]
        kind = "Weak" if is_weak(first) else "Strong"
        what = f"{describe_problem(first)}; {first['variant']} on {machine_of(first)}"
        rows = [
            [run["ranks"], run["timing"]["median_ms"], run["timing"]["halo_ms"], efficiency]
            for run, efficiency in zip(series, efficiencies(series))
        ]
        parts.append(element("h3", f"{kind} scaling: {what}"))
        parts.append(table(("Ranks", "Median (ms)", "Of that, halo (ms)", "Efficiency (%)"), rows))
        parts.append(picture(draw_scaling(series), f"{kind} scaling"))
    return section("Scaling", "Efficiency is against the run with the fewest ranks.", parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+", metavar="REPORT")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the HTML file")
    parser.add_argument("--title", default="An sw4ck study")
    add_program_option(parser)
    options = parser.parse_args()
    spare_inputs(options.output, options.reports)
    files = load_reports(options.reports)
    runs = [run.report for run in files["run"]]
    contests = contests_of(files["run"], files["sweep"])
    with_kernels = files["run"] + files["sweep"] + files["resources"]
    body = [
        element("p", f"Made on {date.today()} from {len(options.reports)} report(s)."),
        conclusion(contests, with_kernels),
        spills_against_time(contests),
        times(files["run"]),
        unranked(files["run"]),
        scaling(runs),
        rooflines(files["probe"], runs),
        sweeps(files["sweep"]),
        spills(with_kernels, options.sw4ck),
        annotated_source(files["resources"]),
        machines([file for kind in files.values() for file in kind]),
    ]
    write_whole(options.output, page(options.title, "".join(body)).encode(errors="replace"))
    return 0


if __name__ == "__main__":
    run_tool(main)

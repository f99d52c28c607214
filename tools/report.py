#!/usr/bin/env python3
"""Makes one self-contained page from any mix of stored reports."""

import argparse
import json
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from figures import new_figure, put_legend_below, spread_of
from page import element, page, picture, section, table
from plot_roofline import draw_roofline, has_rates, is_under
from plot_sweep import draw_sweep, group_rows
from reports import BadInput, Report, Stored, load_reports, run_tool
from runs import describe_problem, has_passed, is_weak, machine_of, probe_rates, problem_of
from scaling import draw_scaling, efficiencies, scaling_series
from spills import add_program_option, resources_command, resources_differ

SPILL_FIELDS = ("spills", "agpr_spills", "sgpr_spills", "scratch_bytes")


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
        if has_passed(run.report):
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
    rows = [
        [
            run.name,
            "NOT CHECKED" if run.report["verify"]["passed"] is None else "FAILED",
            "; ".join(run.report["verify"].get("failures", [])[:1]),
        ]
        for run in runs
        if not has_passed(run.report)
    ]
    parts = [table(("Report", "Verdict", "First failure"), rows)] if rows else []
    return section("Runs that are not ranked", "These have no verified result.", parts)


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


def sweeps(files: list[Stored]) -> str:
    parts = []
    for file in files:
        report = file.report
        parts.append(element("h3", file.name))
        if series := group_rows(report):
            parts.append(picture(draw_sweep(report, series), "A sweep"))
        fields = [*report["varied"], "status", "median_ms", "stream_ms", "message"]
        headings = [*report["varied"], "Status", "Median (ms)", "Floor (ms)", "Why it has no time"]
        parts.append(table(headings, [[row[field] for field in fields] for row in report["rows"]]))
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


def spill_changes(old: Stored, new: Stored, program: str | None) -> list[str]:
    command = [*resources_command(program, old.path, new.path), "--json", "-"]
    result = subprocess.run(command, capture_output=True, text=True)
    title = element("h3", f"From {old.name} to {new.name}")
    if not result.stdout:
        return [title, element("p", result.stderr)]
    rows = [
        [*(change[field] for field in ("arch", "kernel", "figure", "before", "after"))]
        + ["WORSE" if change["worse"] else ""]
        for change in json.loads(result.stdout)["changes"]
    ]
    return [title, table(("Target", "Kernel", "What changed", "Before", "After", ""), rows)]


def spills(files: list[Stored], program: str | None) -> str:
    builds: list[Stored] = []
    for file in files:
        rows = file.report.get("resources")
        if rows and all(rows != build.report["resources"] for build in builds):
            builds.append(file)
    headings = ["Target", "Kernel", "Registers", "Spills", "Counted in", "Stores to AGPRs"]
    headings += ["SGPR spills", "Scratch (bytes)", "Spills on purpose"]
    fields = ["arch", "kernel", "registers", "spills", "spill_unit", *SPILL_FIELDS[1:]]
    parts = []
    for index, build in enumerate(builds):
        kernels = build.report["resources"]
        rows = [
            [*map(row.get, fields), "yes" if row.get("for_study") else ""]
            for row in kernels
            if any(map(row.get, SPILL_FIELDS))
        ]
        parts.append(element("h3", f"{build.name}: {len(rows)} of {len(kernels)} kernels spill"))
        parts += [table(headings, rows)] if rows else []
        earlier = [old for old in builds[:index] if resources_differ(old.report, build.report)]
        parts += spill_changes(earlier[-1], build, program) if earlier else []
    explanation = "Each build is compared with the last one before it for the same GPUs."
    return section("Spills", explanation, parts)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+", metavar="REPORT")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the HTML file")
    parser.add_argument("--title", default="An sw4ck study")
    add_program_option(parser)
    options = parser.parse_args()
    if options.output.exists() and any(map(options.output.samefile, options.reports)):
        raise BadInput(f"{options.output} is an input, and would be overwritten")
    files = load_reports(options.reports)
    runs = [run.report for run in files["run"]]
    body = [
        times(files["run"]),
        unranked(files["run"]),
        scaling(runs),
        rooflines(files["probe"], runs),
        sweeps(files["sweep"]),
        spills(files["run"] + files["resources"], options.sw4ck),
        machines([file for kind in files.values() for file in kind]),
    ]
    options.output.write_bytes(page(options.title, "".join(body)).encode(errors="replace"))
    return 0


if __name__ == "__main__":
    run_tool(main)

#!/usr/bin/env python3
"""Compares reports of runs, sweeps or probes, each with the first of its kind.

Exits with 1 if a run failed verification, if it is slower than the first run of the same problem
by more than the threshold, or if one of its kernels spills more.
"""

import argparse
import subprocess
from pathlib import Path
from typing import Any

from reports import Report, Stored, load_reports, print_table, run_tool
from runs import problem_of, probe_rates, sweep_times
from spills import add_program_option, resources_differ, resources_command


def kernels_of(report: Report) -> dict[str, Report]:
    """By role, since runs may have chosen different shapes; with their resources."""
    kernels = {}
    for kernel in report["timing"]["kernels"]:
        role = f"K{kernel['number']}" if "number" in kernel else "fused"
        kernels[role] = kernel | (kernel.get("resources") or {})
    return kernels


def show(value: Any) -> str:
    return "-" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)


def with_changes(values: list[Any]) -> list[str]:
    first = values[0]
    return [show(first)] + [
        f"{show(value)} ({100 * (value / first - 1):+.1f}%)" if first and value else show(value)
        for value in values[1:]
    ]


def print_side_by_side(title: str, files: list[Stored], columns: list[dict[str, Any]]) -> None:
    names = dict.fromkeys(name for column in columns for name in column)
    rows = [[name, *with_changes([column.get(name) for column in columns])] for name in names]
    print_table([[title, *(file.name for file in files)], *rows])
    print()


def figures_of(report: Report) -> dict[str, Any]:
    figures = {"total ms": report["timing"]["median_ms"]}
    for role, kernel in kernels_of(report).items():
        figures[f"{role} ms"] = kernel.get("median_ms")
        for field in ("registers", "spills", "agpr_spills"):
            if kernel.get(field) is not None:
                figures[f"{role} {field}"] = kernel[field]
    return figures


def differences(name: str, old: Any, new: Any) -> list[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            line
            for key in old | new
            for line in differences(f"{name}.{key}", old.get(key), new.get(key))
        ]
    return [] if old == new else [f"  {name}: {show(old)} -> {show(new)}"]


def print_differences(old: Stored, new: Stored) -> None:
    sections = ("ranks", "threads", "build", "machine", "deck")
    lines = [
        line for name in sections for line in differences(name, old.report[name], new.report[name])
    ]
    if lines:
        print(f"Differences of {new.name} from {old.name}:", *lines, "", sep="\n")


def spills_more(old: Stored, new: Stored, program: str) -> bool:
    if not resources_differ(old.report, new.report):
        return False
    print(f"Registers and spills of {new.name} against {old.name}:", flush=True)
    result = subprocess.run(resources_command(program, old.path, new.path))
    print()
    return result.returncode == 1


def faults_of_runs(runs: list[Stored], threshold: float, program: str) -> list[str]:
    faults = []
    first_of_problem: dict[str, Stored] = {}
    for run in runs:
        if run is not runs[0]:
            print_differences(runs[0], run)
            if spills_more(runs[0], run, program):
                faults.append(f"a kernel of {run.name} is worse than in {runs[0].name}")
        first = first_of_problem.setdefault(problem_of(run.report), run)
        if first is run and run is not runs[0]:
            print(f"{run.name} solves another problem, so its time is not judged against those\n")
        if run.report["verify"]["passed"] is False:
            faults.append(f"{run.name} failed verification")
        limit = first.report["timing"]["median_ms"] * (1 + threshold / 100)
        if not run.report["timing"]["median_ms"] <= limit:
            faults.append(f"{run.name} is more than {threshold:g}% slower than {first.name}")
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+", metavar="REPORT")
    parser.add_argument("--threshold", type=float, default=5, help="percent (default: 5)")
    add_program_option(parser)
    options = parser.parse_args()
    files = load_reports(options.reports)
    faults = []
    if runs := files["run"]:
        print_side_by_side("run", runs, [figures_of(run.report) for run in runs])
        faults = faults_of_runs(runs, options.threshold, options.sw4ck)
    if sweeps := files["sweep"]:
        print_side_by_side("sweep, ms", sweeps, [sweep_times(each.report) for each in sweeps])
    if probes := files["probe"]:
        print_side_by_side("probe", probes, [probe_rates(each.report) for each in probes])
    for table in files["resources"][1:]:
        if spills_more(files["resources"][0], table, options.sw4ck):
            faults.append(f"a kernel of {table.name} is worse")
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    run_tool(main)

#!/usr/bin/env python3
"""Compares reports of runs, sweeps or probes, each with the first of its kind.

Exits with 1 if a run, a row of a sweep or a probe failed, if a run is slower than the first of the
same problem by more than the threshold, or if `sw4ck resources --baseline` does not pass the GPU
kernels. Simulated runs have no time to compare.
"""

import argparse
import subprocess
from pathlib import Path
from typing import Any

from reports import Report, Stored, load_reports, print_table, run_tool
from runs import is_simulated, problem_of, probe_rates, row_name, sweep_times
from spills import add_program_option, has_gpu_code, resources_command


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
    is_timed = not is_simulated(report)
    figures = {"total ms": report["timing"]["median_ms"] if is_timed else None}
    for role, kernel in kernels_of(report).items():
        figures[f"{role} ms"] = kernel.get("median_ms") if is_timed else None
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


def faults_of_kernels(files: list[Stored], program: str | None, gate: list[str]) -> list[str]:
    """Each build against the first that has GPU code. One alone can still have unread code."""
    firsts = [n for n, file in enumerate(files) if has_gpu_code(file.report)]
    if not firsts:
        return []
    old, faults = files[firsts[0]], []
    for new in files[firsts[0] + 1 :] or [old]:
        print(f"Registers and spills of {new.name} against {old.name}:", flush=True)
        command = resources_command(program, new.path, "--baseline", old.path, *gate)
        code = subprocess.run(command).returncode
        print()
        if code == 1:
            faults.append(f"a kernel of {new.name} is worse than in {old.name}, or was not checked")
        elif code != 0:
            faults.append(f"the kernels of {new.name} could not be compared with {old.name}'s")
    return faults


def faults_of_runs(runs: list[Stored], threshold: float) -> list[str]:
    faults = []
    first_of_problem: dict[str, Stored] = {}
    for run in runs:
        if run is not runs[0]:
            print_differences(runs[0], run)
        if run.report["verify"]["passed"] is False:
            faults.append(f"{run.name} failed verification")
        if is_simulated(run.report):
            print(f"{run.name} was executed in software, so its time is not judged\n")
            continue
        first = first_of_problem.setdefault(problem_of(run.report), run)
        if first is run and len(first_of_problem) > 1:
            print(f"{run.name} solves another problem, so its time is not judged against those\n")
        limit = first.report["timing"]["median_ms"] * (1 + threshold / 100)
        if not run.report["timing"]["median_ms"] <= limit:
            faults.append(f"{run.name} is more than {threshold:g}% slower than {first.name}")
    return faults


def faults_of_sweeps(sweeps: list[Stored]) -> list[str]:
    """A row that cannot run is no fault, unless it passed in the first sweep."""
    first = sweeps[0].report
    passed = {row_name(first, row) for row in first["rows"] if row["status"] == "ok"}
    return [
        f"{sweep.name}, {name}: {row['status']}"
        for sweep in sweeps
        for row in sweep.report["rows"]
        for name in [row_name(sweep.report, row)]
        if row["status"] in ("failed", "error") or (name in passed and row["status"] != "ok")
    ]


def faults_of_probes(probes: list[Stored]) -> list[str]:
    return [
        f"a probe of {file.name} gave a wrong result"
        for file in probes
        if not all(probe["verified"] for probe in file.report["probes"])
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path, nargs="+", metavar="REPORT")
    parser.add_argument("--threshold", type=float, default=5, help="percent (default: 5)")
    parser.add_argument("--gate", help="what to judge of the kernels, as for sw4ck resources")
    parser.add_argument("--arch", help="judge only the kernels of this architecture")
    add_program_option(parser)
    options = parser.parse_args()
    files = load_reports(options.reports)
    faults = []
    if runs := files["run"]:
        print_side_by_side("run", runs, [figures_of(run.report) for run in runs])
        faults = faults_of_runs(runs, options.threshold)
    if sweeps := files["sweep"]:
        print_side_by_side("sweep, ms", sweeps, [sweep_times(each.report) for each in sweeps])
        faults += faults_of_sweeps(sweeps)
    if probes := files["probe"]:
        print_side_by_side("probe", probes, [probe_rates(each.report) for each in probes])
        faults += faults_of_probes(probes)
    by_path = {file.path: file for file in runs + files["resources"]}
    builds = [by_path[path] for path in options.reports if path in by_path]
    gate = [f"--{name}={vars(options)[name]}" for name in ("gate", "arch") if vars(options)[name]]
    faults += faults_of_kernels(builds, options.sw4ck, gate)
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    run_tool(main)

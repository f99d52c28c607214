#!/usr/bin/env python3
"""Compares two reports of `sw4ck DECK --json`: times, registers, spills, and what else differs.

Exits with 1 if the second is slower by more than the threshold, or if either failed verification.
"""

import argparse
from pathlib import Path
from typing import Any

from reports import Report, load_report, print_table, run_tool


def kernels_of(report: Report) -> dict[str, Report]:
    """By role, since the two may have chosen different shapes; with their resources."""
    kernels = {}
    for kernel in report["timing"]["kernels"]:
        role = f"K{kernel['number']}" if "number" in kernel else "fused"
        kernels[role] = kernel | (kernel.get("resources") or {})
    return kernels


def show(value: Any) -> str:
    return "-" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)


def change(old: float | None, new: float | None) -> str:
    return f"{100 * (new / old - 1):+.1f}%" if old and new else "-"


def kernel_row(role: str, old: Report, new: Report) -> list[str]:
    def spills(kernel: Report) -> str:
        return (
            f"{kernel['spills']} {kernel['spill_unit']}"
            if kernel.get("spills")
            else show(kernel.get("spills"))
        )

    times = old.get("median_ms"), new.get("median_ms")
    registers = f"{show(old.get('registers'))} -> {show(new.get('registers'))}"
    return [role, *map(show, times), change(*times), registers, f"{spills(old)} -> {spills(new)}"]


def differences(name: str, old: Any, new: Any) -> list[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            line
            for key in old | new
            for line in differences(f"{name}.{key}", old.get(key), new.get(key))
        ]
    return (
        []
        if old == new
        else [f"  {name}: {'-' if old is None else old} -> {'-' if new is None else new}"]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--threshold", type=float, default=5, help="percent (default: 5)")
    options = parser.parse_args()
    old, new = (load_report(path, "timing", "sw4ck DECK") for path in (options.old, options.new))

    before, after = kernels_of(old), kernels_of(new)
    rows = [kernel_row(role, before.get(role, {}), after.get(role, {})) for role in before | after]
    total = kernel_row("total", old["timing"], new["timing"])[:4] + ["", ""]
    print_table([["kernel", "old ms", "new ms", "change", "registers", "spills"], *rows, total])

    sections = ("ranks", "threads", "build", "machine", "deck")
    if lines := [line for name in sections for line in differences(name, old[name], new[name])]:
        print("\nDifferences:", *lines, sep="\n")
    faults = [
        f"{path} failed verification"
        for path, report in ((options.old, old), (options.new, new))
        if report["verify"]["passed"] is False
    ]
    if not new["timing"]["median_ms"] <= old["timing"]["median_ms"] * (1 + options.threshold / 100):
        faults.append(f"{options.new} is more than {options.threshold:g}% slower")
    for fault in faults:
        print(f"\n{fault}")
    return 1 if faults else 0


if __name__ == "__main__":
    run_tool(main)

"""The kernels of stored reports: their short names, which of them ran, and which spill."""

import re
from collections import Counter
from typing import Iterable

from reports import Report

SPILL_FIELDS = ("spills", "agpr_spills", "sgpr_spills", "scratch_bytes")
LONGEST_NAME = 48


def without_parameters(name: str) -> str:
    count = 1
    while count:
        name, count = re.subn(r"\([^()]*\)", "", name)
    name = re.sub(r"\w*::", "", name.removeprefix("void ").removeprefix("sw4ck_"))
    if len(name) <= LONGEST_NAME:
        return name
    return f"{name[: LONGEST_NAME * 2 // 3]}…{name[-LONGEST_NAME // 3 :]}"


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Those that would be alike are numbered."""
    short = {name: without_parameters(name) or name for name in names}
    totals = Counter(short.values())
    seen: Counter[str] = Counter()
    for name, text in short.items():
        seen[text] += 1
        short[name] = f"{text} #{seen[text]}" if totals[text] > 1 else text
    return short


def spills_anything(row: Report) -> bool:
    return any(map(row.get, (*SPILL_FIELDS, "dynamic_stack")))


def launches_of(report: Report) -> list[Report]:
    """Of a run, or of all the rows of a sweep that passed. Old sweeps kept none."""
    if "timing" in report:
        return list(report["timing"].get("kernels", []))
    rows = [row for row in report.get("rows", []) if row["status"] == "ok"]
    return [launch for row in rows for launch in row.get("kernels") or []]


def kernels_shown(report: Report) -> list[Report]:
    """The analyser's rows: those that ran, or all of a report that is the analyser's own."""
    if "timing" not in report and "rows" not in report:
        return list(report.get("resources") or [])
    ran = [launch["resources"] for launch in launches_of(report) if launch.get("resources")]
    return list({row["kernel"]: row for row in ran}.values())

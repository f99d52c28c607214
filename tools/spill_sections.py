"""The page's sections on registers and spills."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from page import element, section, source_table, table
from reports import BadInput, Report, Stored
from spills import ask

SPILL_FIELDS = ("spills", "agpr_spills", "sgpr_spills", "scratch_bytes")


def chips_of(build: Stored) -> set[str]:
    return {(row.get("arch") or "").split(":")[0] for row in build.report["resources"]}


def may_share_chips(old: Stored, new: Stored) -> bool:
    """A compiler's log may name none."""
    return bool(chips_of(old) & chips_of(new)) or "" in chips_of(old) | chips_of(new)


def spill_changes(old: Stored, new: Stored, program: str | None) -> list[str]:
    title = element("h3", f"From {old.name} to {new.name}")
    try:
        changes = ask(program, new.path, "--baseline", old.path)["changes"]
    except BadInput as error:
        if not program:
            raise
        return [title, element("p", error)]
    rows = [
        [*(change[field] for field in ("arch", "kernel", "figure", "before", "after"))]
        + ["WORSE" if change["worse"] else ""]
        for change in changes
    ]
    return [title, table(("Target", "Kernel", "What changed", "Before", "After", ""), rows)]


def spilling_kernels(build: Stored) -> list[str]:
    headings = ["Target", "Kernel", "Registers", "Spills", "Counted in", "Stores to AGPRs"]
    headings += ["SGPR spills", "Scratch (bytes)", "Spills on purpose", "Cause and cure"]
    fields = ["arch", "kernel", "registers", "spills", "spill_unit", *SPILL_FIELDS[1:]]
    kernels = build.report["resources"]
    rows = [
        [*map(row.get, fields), "yes" if row.get("for_study") else "", row.get("advice")]
        for row in kernels
        if any(map(row.get, (*SPILL_FIELDS, "dynamic_stack")))
    ]
    parts = [element("h3", f"{build.name}: {len(rows)} of {len(kernels)} kernels spill")]
    parts += [element("p", f"Not read: {doubt}") for doubt in build.report.get("doubts", [])]
    return parts + ([table(headings, rows)] if rows else [])


def spills(files: list[Stored], program: str | None) -> str:
    builds: list[Stored] = []
    for file in files:
        rows = file.report.get("resources")
        if rows and all(rows != build.report["resources"] for build in builds):
            builds.append(file)
    parts = []
    for index, build in enumerate(builds):
        parts += spilling_kernels(build)
        earlier = [old for old in builds[:index] if may_share_chips(old, build)]
        parts += spill_changes(earlier[-1], build, program) if earlier else []
    explanation = "Each build is compared with the last one before it for the same GPUs."
    return section("Spills", explanation, parts)


def margin_of(line: Report) -> list[Any]:
    unsure = "?" if line["may_be_array"] else ""
    spilled = [f"{line[field]}{unsure}" if line[field] else "" for field in ("stores", "loads")]
    others = [line[field] or "" for field in ("array_accesses", "loop_depth", "line")]
    return [line["live_registers"] or "", *spilled, *others]


def annotated_source(files: list[Stored]) -> str:
    headings = "Live registers", "Spill stores", "Spill loads", "Array uses", "Loop depth", "Line"
    parts = []
    for file in files:
        lines = file.report.get("lines", [])
        for key, of_kernel in groupby(lines, itemgetter("kernel", "arch", "file")):
            parts.append(element("h3", f"{key[0]} on {key[1]}, in {file.name}"))
            for source, group in groupby(of_kernel, itemgetter("source")):
                rows = [
                    (margin_of(line), line["text"] or "", bool(line["stores"] or line["loads"]))
                    for line in group
                ]
                parts.append(source_table(headings, source or "Code of no one line", rows))
    explanation = (
        "Lines that spill are shaded. Stores and loads count instructions, not executions, and a ? "
        "marks those that may be a private array's."
    )
    return section("The source, with its registers and spills", explanation, parts)

"""The page's sections on registers and spills."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from kernels import SPILL_FIELDS, kernels_shown, short_names, spills_anything
from page import Short, element, section, source_table, table
from reports import BadInput, Report, Stored
from spills import ask


def chips_of(build: Stored) -> set[str]:
    return {(row.get("arch") or "").split(":")[0] for row in build.report["resources"]}


def are_comparable(old: Stored, new: Stored) -> bool:
    """Reports of one kind, for the same chips. A compiler's log may name none."""
    if any((field in old.report) != (field in new.report) for field in ("timing", "lines")):
        return False
    return bool(chips_of(old) & chips_of(new)) or "" in chips_of(old) | chips_of(new)


def spill_changes(old: Stored, new: Stored, program: str | None) -> list[str]:
    title = element("h3", f"From {old.name} to {new.name}")
    try:
        changes = ask(program, new.path, "--baseline", old.path)["changes"]
    except BadInput as error:
        if not program:
            raise
        return [title, element("p", error)]
    if "timing" in new.report:
        ran = {row["kernel"] for row in kernels_shown(new.report)}
        changes = [change for change in changes if change["kernel"] in ran]
    names = short_names(change["kernel"] for change in changes)
    rows = [
        [change["arch"], Short(names[change["kernel"]], change["kernel"])]
        + [change["figure"], change["before"], change["after"], "WORSE" if change["worse"] else ""]
        for change in changes
    ]
    headings = "Target", "Kernel", "What changed", "Before", "After", ""
    return [title, table(headings, rows) or element("p", "Nothing changed.")]


def kernel_table(title: str, kernels: list[Report], lists_all: bool) -> list[str]:
    headings = ["Target", "Kernel", "Registers", "Wavefronts a SIMD", "Spills", "Counted in"]
    headings += [
        "Stores to AGPRs",
        "SGPR spills",
        "Scratch (bytes)",
        "On purpose",
        "Cause and cure",
    ]
    listed = [row for row in kernels if lists_all or spills_anything(row)]
    names = short_names(row["kernel"] for row in listed)
    used = {field for field in SPILL_FIELDS if any(row.get(field) for row in listed)}
    advice = dict.fromkeys(row["advice"] for row in listed if row.get("advice"))
    notes = {text: f"Note {number}" for number, text in enumerate(advice, 1)}
    rows = [
        [row.get("arch"), Short(names[row["kernel"]], row["kernel"])]
        + [row.get(field) for field in ("registers", "occupancy", "spills", "spill_unit")]
        + [row.get(field) if field in used else None for field in SPILL_FIELDS[1:]]
        + ["yes" if row.get("for_study") else "", notes.get(row.get("advice"))]
        for row in listed
    ]
    count = sum(map(spills_anything, kernels))
    parts = [element("h3", f"{title}: {count} of {len(kernels)} spill"), table(headings, rows)]
    return parts + [element("p", f"{note}. {text}") for text, note in notes.items()]


def spills(files: list[Stored], program: str | None) -> str:
    timed = [file for file in files if "timing" in file.report or "rows" in file.report]
    ran = list({str(row): row for file in timed for row in kernels_shown(file.report)}.values())
    parts = kernel_table("The kernels that ran", ran, True) if ran else []
    builds: list[Stored] = []
    for file in files:
        rows = file.report.get("resources")
        if rows and all(rows != build.report["resources"] for build in builds):
            builds.append(file)
        if rows and file not in timed:
            parts += kernel_table(f"The kernels of {file.name}", rows, False)
        parts += [element("p", f"Not read: {doubt}") for doubt in file.report.get("doubts") or []]
    for index, build in enumerate(builds):
        earlier = [old for old in builds[:index] if are_comparable(old, build)]
        parts += spill_changes(earlier[-1], build, program) if earlier else []
    explanation = "Each build is compared with the last one before it, of its kind and its GPUs."
    return section("Registers and spills", explanation, parts)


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
        names = short_names(line["kernel"] for line in lines)
        for key, of_kernel in groupby(lines, itemgetter("kernel", "arch", "file")):
            parts.append(element("h3", f"{names[key[0]]} on {key[1]}, in {file.name}"))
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

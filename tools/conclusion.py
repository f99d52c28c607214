"""The sentences that open the page, and its chart of spills against time."""

from collections import defaultdict
from typing import Any, NamedTuple

from figures import new_figure, put_legend_below
from kernels import kernels_shown, launches_of, short_names, spills_anything
from page import element, picture, section
from reports import Report, Stored
from runs import can_be_ranked, describe_problem, has_real_time, problem_of, row_name

MOST_PROBLEMS = 3
MOST_KERNELS = 4
CAUSES = {
    "no_launch_bound": "for want of a launch bound",
    "launch_bound": "because the launch bound caps the registers",
    "register_file": "because the chip has no more registers",
    "private_array": "because of a private array",
    "calls": "because of calls that were not inlined",
    None: "for a cause that the reports do not show",
}


class Entry(NamedTuple):
    """A run or a sweep's row, with a real time and a verified result."""

    name: str
    ms: float
    floor_ms: float | None
    launches: list[Report]


class Contest(NamedTuple):
    problem: str
    entries: list[Entry]  # the fastest first


def contests_of(runs: list[Stored], sweeps: list[Stored]) -> list[Contest]:
    """Times are compared only within one problem. Those with most entries come first."""
    groups: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for run in (run for run in runs if can_be_ranked(run.report)):
        timing = run.report["timing"]
        floor = timing["stream_ms"] if timing.get("points_per_second") else None
        entry = Entry(run.name, timing["median_ms"], floor, launches_of(run.report))
        groups[problem_of(run.report), f"On {describe_problem(run.report)}"].append(entry)
    for sweep in sweeps:
        report = sweep.report
        keys = [
            key for key in report["varied"] if key.startswith(("grid.", "problem.", "material."))
        ]
        keys += [key for key in report["varied"] if key == "kernel.only"]
        for row in (row for row in report["rows"] if has_real_time(report, row)):
            where = "".join(f", with {key} {row[key]}" for key in keys)
            others = {"varied": [key for key in report["varied"] if key not in keys]}
            floor = row["stream_ms"] if row["points_per_second"] else None
            entry = Entry(row_name(others, row), row["median_ms"], floor, row.get("kernels") or [])
            groups[str(sweep.path), f"In the sweep “{sweep.name}”{where}"].append(entry)
    contests = [
        Contest(problem, sorted(entries, key=lambda entry: entry.ms))
        for (_, problem), entries in groups.items()
    ]
    return sorted(contests, key=lambda each: (-len(each.entries), -each.entries[0].ms))


def verdict_on(contest: Contest) -> str:
    best, *rest = contest.entries
    which = "the fastest" if rest else "the only result"
    text = f"{contest.problem}, {which} is {best.name}, at {best.ms:.3g} ms."
    if rest:
        text += f" It is {rest[0].ms / best.ms:.2f} times as fast as the next, {rest[0].name}"
        if len(rest) > 1:
            text += f", and {rest[-1].ms / best.ms:.2f} times the slowest, {rest[-1].name}"
        text += "."
    if best.floor_ms:
        text += f" It takes {best.ms / best.floor_ms:.2f} times as long as the memory floor."
    return text


def verdict_on_spills(files: list[Stored]) -> str:
    rows = {(row.get("arch"), row["kernel"]): row for f in files for row in kernels_shown(f.report)}
    spilling = [row for row in rows.values() if spills_anything(row)]
    if not rows:
        return ""
    text = f"Of {len(rows)} GPU kernel(s), {len(spilling) or 'none'} spill or use scratch."
    names = short_names(row["kernel"] for row in spilling)
    for cause, words in CAUSES.items():
        found = list({names[row["kernel"]]: 0 for row in spilling if row.get("cause") == cause})
        more = f" and {len(found) - MOST_KERNELS} more" if len(found) > MOST_KERNELS else ""
        verb = "does" if len(found) == 1 else "do"
        text += f" {'; '.join(found[:MOST_KERNELS])}{more} {verb} so {words}." if found else ""
    unread = sum(len(file.report.get("doubts") or []) for file in files)
    return text + (f" {unread} part(s) of the input could not be read." if unread else "")


def conclusion(contests: list[Contest], files: list[Stored]) -> str:
    sentences = [verdict_on(contest) for contest in contests[:MOST_PROBLEMS]]
    if len(contests) > MOST_PROBLEMS:
        sentences.append(f"The tables below have {len(contests) - MOST_PROBLEMS} more problem(s).")
    if not contests:
        sentences.append("No report has a verified time from real hardware, so nothing is ranked.")
    sentences.append(verdict_on_spills(files))
    return "".join(element("p", sentence) for sentence in sentences if sentence)


def draw_spills(entries: list[Entry], unit: str) -> Any:
    figure = new_figure(9, 4 + len(entries) / 16)
    axes = figure.subplots()
    for number, entry in enumerate(entries):
        spills = sum(launch["resources"]["spills"] for launch in entry.launches)
        axes.plot(spills, entry.ms, "osD^v"[number // 10 % 5], label=entry.name[-40:])
    label = "spilled bytes a thread" if unit == "bytes" else "spill stores of VGPRs"
    axes.set(xlabel=f"{label}, over all launches", ylabel="time of one application (ms)")
    axes.set_ylim(0, 1.1 * entries[-1].ms)
    axes.grid(alpha=0.25)
    put_legend_below(figure, axes, 4)
    return figure


def spills_against_time(contests: list[Contest]) -> str:
    parts = []
    for contest in contests[:MOST_PROBLEMS]:
        by_unit = defaultdict(list)
        for entry in contest.entries:
            rows = [launch.get("resources") or {} for launch in entry.launches]
            if rows and all(row.get("spills") is not None for row in rows):
                by_unit[rows[0]["spill_unit"]].append(entry)
        for unit, entries in by_unit.items():
            if len(entries) > 1:
                parts.append(element("h3", contest.problem))
                parts.append(picture(draw_spills(entries, unit), "Spills against time"))
    return section("Spills against time", "Each mark is one run, or one row of a sweep.", parts)

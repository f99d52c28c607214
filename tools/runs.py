"""What the tools need to know of stored runs, sweeps and probes."""

import json

from reports import Report

PROBLEM_SECTIONS = ("grid.", "material.", "problem.")
PROBLEM_DEFAULTS = {"problem.operator": "curvilinear", "kernel.only": "all", "run.mode": "bench"}


def machine_of(report: Report) -> str:
    machine = report.get("machine", {})
    return str(machine.get("device") or machine.get("cpu") or "an unnamed machine")


def size_of(run: Report) -> str:
    deck = run["deck"]
    size = "×".join(str(deck[f"grid.n{axis}"]) for axis in "xyz")
    return f"{size} a rank" if is_weak(run) else size


def is_weak(run: Report) -> bool:
    return bool(run["deck"].get("grid.sizes") == "per_rank")


def problem_keys(run: Report) -> Report:
    return PROBLEM_DEFAULTS | {
        key: value
        for key, value in run["deck"].items()
        if key.startswith(PROBLEM_SECTIONS) or key in PROBLEM_DEFAULTS
    }


def deck_problem_of(run: Report) -> str:
    """The same for runs of one deck, on any number of ranks."""
    return json.dumps(problem_keys(run), sort_keys=True)


def problem_of(run: Report) -> str:
    """The same only for runs that compute the same values."""
    split = (run["deck"]["mpi.px"], run["deck"]["mpi.py"]) if is_weak(run) else ()
    return f"{deck_problem_of(run)} {split}"


def describe_problem(run: Report) -> str:
    keys = problem_keys(run)
    parts = [size_of(run), keys["problem.operator"], f"{keys['problem.fill']} fill"]
    parts += [f"closures {keys['grid.closures']}", keys.get("problem.update", "wave")]
    parts += [f"only {keys['kernel.only']}"] if keys["kernel.only"] != "all" else []
    return ", ".join(map(str, parts))


def has_passed(run: Report) -> bool:
    return run["verify"]["passed"] is True


def is_simulated(report: Report) -> bool:
    """Before 1.2.0, only the device's name said so."""
    machine = report.get("machine", {})
    named = machine.get("device") in ("emulated GPU", "executed in software")
    return bool(machine.get("simulated", named))


def can_be_ranked(run: Report) -> bool:
    return has_passed(run) and not is_simulated(run)


def has_real_time(sweep: Report, row: Report) -> bool:
    return row["status"] == "ok" and not row.get("simulated", is_simulated(sweep))


def row_name(sweep: Report, row: Report) -> str:
    return ", ".join(f"{key} {row[key]}" for key in sweep["varied"]) or "the deck"


def sweep_times(sweep: Report) -> dict[str, float | None]:
    """None for a row that did not pass, or was simulated."""
    return {
        row_name(sweep, row): row["median_ms"] if has_real_time(sweep, row) else None
        for row in sweep["rows"]
    }


def probe_rates(probe: Report) -> dict[str, float | None]:
    """At each probe's largest size, which is its last."""
    return {
        " ".join(filter(None, (each["name"], each["form"], f"({each['unit']})"))): (
            each["rate"] if each["verified"] and not is_simulated(probe) else None
        )
        for each in probe["probes"]
    }

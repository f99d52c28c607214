"""Strong and weak scaling, from runs that differ in their number of ranks."""

from collections import defaultdict
from typing import Any

from figures import new_figure, put_legend_below, spread_of, use_log_axes
from reports import Report
from runs import can_be_ranked, deck_problem_of, is_weak, machine_of


def scaling_series(runs: list[Report]) -> list[list[Report]]:
    """Each has the fastest run at two or more counts of ranks, of one deck on one machine."""
    groups: dict[Any, dict[int, Report]] = defaultdict(dict)
    for run in sorted(filter(can_be_ranked, runs), key=lambda r: -float(r["timing"]["median_ms"])):
        threads = run["threads"] if run["backend"] == "cpu" else None
        key = deck_problem_of(run), machine_of(run), run["backend"], run["variant"], threads
        groups[key][run["ranks"]] = run
    return [[group[n] for n in sorted(group)] for group in groups.values() if len(group) > 1]


def ideal_ms(series: list[Report]) -> list[float]:
    first = series[0]
    time = first["timing"]["median_ms"]
    return [time if is_weak(first) else time * first["ranks"] / run["ranks"] for run in series]


def efficiencies(series: list[Report]) -> list[float]:
    """In percent, against the run with the fewest ranks."""
    return [100 * ms / run["timing"]["median_ms"] for ms, run in zip(ideal_ms(series), series)]


def draw_scaling(series: list[Report]) -> Any:
    figure = new_figure(9, 3.9)
    time, efficiency = figure.subplots(1, 2)
    ranks, timings = [run["ranks"] for run in series], [run["timing"] for run in series]
    medians = [timing["median_ms"] for timing in timings]
    time.errorbar(ranks, medians, spread_of(timings), marker="o", capsize=3, label="measured")
    time.plot(ranks, ideal_ms(series), "k--", label="ideal")
    use_log_axes(time)
    time.set(xlabel="MPI ranks", ylabel="time of one application (ms)", xticks=ranks)
    time.set_ylim(min(ideal_ms(series) + medians) / 2, max(medians) * 2)
    efficiency.plot(ranks, efficiencies(series), marker="o")
    efficiency.set(xscale="log", xlabel="MPI ranks", ylabel="parallel efficiency (%)")
    efficiency.set_ylim(0, 1.1 * max(efficiencies(series)))
    efficiency.set_xticks(ranks, ranks)
    efficiency.minorticks_off()
    efficiency.grid(alpha=0.25)
    put_legend_below(figure, time)
    return figure

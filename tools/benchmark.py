#!/usr/bin/env python3
"""Times sw4ck on a set of grids, beside its floor and, if given, LLNL's SW4CK."""

import argparse
import json
import re
import shlex
import statistics
import subprocess
import tempfile
from pathlib import Path

from reports import BadInput, Report, print_table, run_tool
from runs import is_simulated

Grid = tuple[int, int, int]
GRIDS = {
    "headline": "745x745x18 374x374x14 512x512x60 256x256x256",
    "odd-gpu": "401x333x15 1001x999x12 4099x67x21 23x9001x33 131x127x129 47x53x1000 "
    "777x555x99 2049x1025x24 9x30011x40 1201x1103x450",
    "odd-cpu": "1024x1024x16 128x128x512 508x508x58 5x24001x31 2x50021x42 19x7001x45 "
    "333x777x27 2053x131x41 89x71x1100 901x899x13",
}
LLNL_ARRAYS = {"a_U": 3, "a_Mu": 1, "a_Lambda": 1, "mMetric": 4, "mJ": 1, "a_Uacc": 3} | {
    f"{name}VE_{mechanism}": components
    for mechanism in range(3)
    for name, components in (("a_Alpha", 3), ("mMu", 1), ("mLambda", 1))
}


def parse_grids(words: list[str]) -> list[Grid]:
    grids = []
    for word in " ".join(GRIDS.get(word, word) for word in words).split():
        if not (match := re.fullmatch(r"(\d+)x(\d+)x(\d+)", word)):
            raise BadInput(f"{word}: expected NXxNYxNZ, or one of {', '.join(GRIDS)}")
        grids.append((int(match[1]), int(match[2]), int(match[3])))
    return grids


def positional_deck(*grids: Grid) -> str:
    """A deck in LLNL's format, with a data set for each grid."""
    lines = []
    for number, (nx, ny, nz) in enumerate(grids):
        ni, nj, nk = nx + 4, ny + 4, nz + 6
        bounds = f"-2 {nx + 1} -2 {ny + 1} -2 {nz + 3}"
        size = ni * nj * nk
        strides = f"{2 * (1 + ni + ni * nj) - size} 1 {ni} {ni * nj} {size}"
        lines.append(f"0 0 0 0 1 1 {bounds} {nz} 3")
        lines += [
            f"{name} {number} {count} {ni} {nj} {nk} {bounds} {strides} {size * count}"
            for name, count in LLNL_ARRAYS.items()
        ]
    return "\n".join(lines) + "\n"


def output_of(command: list[str]) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise BadInput(f"{shlex.join(command)} failed: {result.stderr.strip()}")
    return result.stdout


def time_llnl(program: Path, deck: Path, runs: int) -> float:
    """The median sum of its five kernel times, which leaves out its start-up."""
    totals: list[float] = []
    while len(totals) < runs:
        output = output_of([str(program.absolute()), str(deck)])
        times = [float(ms) for ms in re.findall(r"Kernel \d time (\S+)", output)]
        if len(times) < 5:
            raise BadInput(f"{program} did not print five `Kernel N time` lines")
        totals += [sum(times[first : first + 5]) for first in range(0, len(times), 5)]
    return statistics.median(totals)


def measure(options: argparse.Namespace, grid: Grid, deck: Path) -> list[str]:
    deck.write_text(positional_deck((12, 12, 12), grid))  # LLNL's program runs the second
    command = [*shlex.split(options.launcher), str(options.sw4ck.absolute()), str(deck), "--json=-"]
    report: Report = json.loads(output_of(command + [f"--set={key}" for key in options.set]))
    if is_simulated(report):
        raise BadInput(f"{options.sw4ck} ran on a simulated GPU, whose times mean nothing")
    timing = report["timing"]
    ms, floor = timing["median_ms"], timing["stream_ms"]
    row = ["x".join(map(str, grid)), f"{ms:.4f}", f"{floor:.4f}", f"{ms / floor:.2f}"]
    for program in options.llnl:
        peer = time_llnl(program, deck, 5)
        row += [f"{peer:.3f}", f"{peer / ms:.1f}x"]
    halo = "-" if timing["halo_ms"] is None else f"{timing['halo_ms']:.3f}"
    return [*row, halo, timing["kernels"][0]["name"]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sw4ck", type=Path, help="the program to time")
    parser.add_argument(
        "grids", nargs="*", default=["headline"], help=f"NXxNYxNZ, or {', '.join(GRIDS)}"
    )
    parser.add_argument("--set", action="append", default=[], metavar="SECTION.KEY=VALUE")
    parser.add_argument("--llnl", action="append", default=[], type=Path, help="a built LLNL SW4CK")
    parser.add_argument("--launcher", default="", help="such as 'mpirun -n 4'")
    options = parser.parse_args()
    peers = [heading for program in options.llnl for heading in (f"{program.name} ms", "speed-up")]
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            measure(options, grid, Path(folder, "deck.in")) for grid in parse_grids(options.grids)
        ]
    print_table([["grid", "ms", "floor ms", "over floor", *peers, "halo ms", "kernel"], *rows])
    return 0


if __name__ == "__main__":
    run_tool(main)

"""The norms that SW4's own routine gives. SW4CK_ALL_ROWS=1 runs the large grids every way too."""

import csv
import os
import re
from pathlib import Path

import pytest
from benchmark import positional_deck
from running import DATA, EMULATED, INPUTS, PROGRAM, report, sw4ck, write_deck

LINES = (DATA / "reference-norms.tsv").read_text().splitlines()
ROWS = list(csv.DictReader((line for line in LINES if line[0] != "#"), delimiter="\t"))


def cases():
    for row in ROWS:
        nx, ny, nz = (int(row[size]) for size in ("nx", "ny", "nz"))
        every_way = nx * ny * nz < 1e6 or "SW4CK_ALL_ROWS" in os.environ
        for variant in ("fused", "classic"):
            ways = [(PROGRAM, ranks) for ranks in ((1, 2, 3, 4) if every_way and nx > 1 else (1,))]
            ways += [(EMULATED, ranks) for ranks in (1, 4) if nx * ny * nz < 25000 and nx >= ranks]
            for program, ranks in ways:
                yield pytest.param(
                    row,
                    variant,
                    program,
                    ranks,
                    id=f"{row['fill']}-{nx}-{variant}-{program.name}-{ranks}",
                )


@pytest.mark.parametrize("row, variant, program, ranks", list(cases()))
def test_norms(row, variant, program, ranks):
    deck = (
        "[grid]\nnx={nx}\nny={ny}\nnz={nz}\nclosures={closures}\n"
        "[problem]\nfill={fill}\nseed={seed}\nupdate={update}\n"
    ).format(**row)
    got = report(
        write_deck(deck),
        sets=f"run.variant={variant} run.repeats=1 run.warmup=0",
        ranks=ranks,
        program=program,
    )
    norms, tolerance = got["norms"], 1e-12 if row["fill"] == "random" else 1e-9
    assert got["verify"]["passed"] and got["ranks"] == ranks
    assert norms["sum_squares"] == pytest.approx(float(row["sum_squares"]), rel=1e-12, abs=0)
    expected = [float(row[name]) for name in ("min", "max", "l2_lu1", "l2_lu2", "l2_lu3")]
    assert [norms["min"], norms["max"], *norms["l2_lu"]] == pytest.approx(
        expected, rel=tolerance, abs=0
    )


@pytest.mark.parametrize("positional", [False, True])
def test_llnl_benchmark_prints_its_published_norm(positional):
    deck = (
        write_deck(positional_deck((374, 374, 14), (745, 745, 18)))
        if positional
        else INPUTS / "sw4ck.in"
    )
    text = sw4ck(deck, sets="run.repeats=1").stdout
    assert float(re.search(r"^Norm of output (\S+)$", text, re.M)[1]) == pytest.approx(
        202.0512747393526638, rel=1e-12
    )
    assert abs(float(re.search(r"^Error = (\S+) %$", text, re.M)[1])) < 1e-10


def test_classic_prints_the_lines_that_llnl_scripts_search_for():
    text = sw4ck(write_deck(), sets="run.variant=classic").stdout
    assert re.findall(r"^Kernel (\d) time [\d.]+$", text, re.M) == list("12345")
    assert re.search(r"^Total kernel runtime = [\d.]+ milliseconds \(\d+ us \)$", text, re.M)
    assert re.search(r"^MIN = -300.333800673\d+\nMAX = 217.392418287\d+$", text, re.M)


def test_norms_do_not_depend_on_repeats_or_layout():
    assert (
        report(write_deck())["norms"]
        == report("deck.in", sets="run.repeats=4 run.warmup=3 run.layout=unpadded")["norms"]
    )


def test_the_widest_instructions_run_unless_rows_would_leave_them_half_empty():
    flags = Path("/proc/cpuinfo").read_text().split()
    if "avx2" not in flags:
        pytest.skip("the processor has one vector width")
    widest = "avx512" if "avx512f" in flags else "avx2"
    for nx, expected in ((2, "avx2"), (3, widest)):
        chosen = report(write_deck(), sets=f"grid.nx={nx}")
        assert chosen["timing"]["kernels"][0]["name"] == f"fused_{expected}"
        forced = report("deck.in", sets=f"grid.nx={nx} kernel.simd={widest}")
        assert forced["norms"]["checksum"] == chosen["norms"]["checksum"]

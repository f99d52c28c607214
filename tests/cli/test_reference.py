"""The norms that SW4's own routine gives. SW4CK_ALL_ROWS=1 runs the large grids every way too."""

import os
import re
from pathlib import Path

import pytest
from benchmark import positional_deck
from running import EMULATED, INPUTS, PROGRAM, report, sw4ck, write_deck
from stored_norms import ROWS, SMALL_ROWS, assert_stored_norms, deck_of, points_of


def cases():
    for row in ROWS:
        nx = int(row["nx"])
        every_way = row in SMALL_ROWS or "SW4CK_ALL_ROWS" in os.environ
        for variant in ("fused", "classic"):
            ways = [(PROGRAM, ranks) for ranks in ((1, 2, 3, 4) if every_way and nx > 1 else (1,))]
            ways += [(EMULATED, n) for n in (1, 4) if points_of(row) < 25000 and nx >= n]
            for program, ranks in ways:
                yield pytest.param(
                    row,
                    variant,
                    program,
                    ranks,
                    id=f"{row['fill']}-{nx}-{variant}-{program.name}-{ranks}",
                )


def shape_for(row, variant, program, ranks):
    """Trying every shape is slow in the emulator, so larger rows name NVIDIA's or AMD's default."""
    if program != EMULATED or variant != "fused" or points_of(row) < 2000:
        return ""
    return f"kernel.tile=16x8 kernel.reads={'tensor' if ranks == 1 else 'carried'}"


@pytest.mark.parametrize("row, variant, program, ranks", list(cases()))
def test_norms(row, variant, program, ranks):
    deck = write_deck(deck_of(row))
    sets = f"run.variant={variant} {shape_for(row, variant, program, ranks)}"
    got = report(deck, sets=sets, ranks=ranks, program=program)
    assert got["ranks"] == ranks
    assert_stored_norms(got, row)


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
        assert chosen["timing"]["kernels"][0]["name"] == f"fused_{expected}_sparse"
        forced = report("deck.in", sets=f"grid.nx={nx} kernel.simd={widest}")
        assert forced["norms"]["checksum"] == chosen["norms"]["checksum"]


@pytest.mark.parametrize("program", [PROGRAM, EMULATED])
def test_a_flat_curvilinear_grid_gives_the_cartesian_values(program):
    sets = "problem.fill=elastic grid.stretch=0.3 verify.points=all problem.operator="
    curved, flat = (
        report(write_deck(), sets=sets + operator, program=program)
        for operator in ("curvilinear", "cartesian")
    )
    assert flat["norms"]["l2_lu"] == pytest.approx(curved["norms"]["l2_lu"], rel=1e-12)
    assert flat["timing"]["bytes"] == 88 * flat["timing"]["points"]
    split = report(write_deck(), sets=sets + "cartesian", program=program, ranks=2)
    assert split["norms"]["checksum"] == flat["norms"]["checksum"]


@pytest.mark.parametrize("program", [PROGRAM, EMULATED])
def test_skipping_the_zeros_of_the_tables_changes_no_bit(program):
    dense, sparse = (
        report(write_deck(), sets=f"kernel.tables={form}", program=program)
        for form in ("dense", "sparse")
    )
    assert dense["norms"] == sparse["norms"]
    assert [r["timing"]["kernels"][0]["name"][-6:] == "sparse" for r in (dense, sparse)] == [0, 1]

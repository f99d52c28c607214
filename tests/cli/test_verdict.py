"""Checks that can fail, and do."""

import random
import sys

import pytest
from mutants.faults import NUMBERS
from running import BUILD, EMULATED, INPUTS, PROGRAM, execute, report, settings, sw4ck, write_deck

MUTATED = BUILD / "tests" / "mutants" / "sw4ck-mutated"
# Two tiles in i and in k, and four times the points that are sampled.
SIZE = (261, 12, 22)
GRID = "[grid]\nnx = {}\nny = {}\nnz = {}\n[run]\nrepeats = 1\nwarmup = 0\n".format(*SIZE)
FILLS = ["random", "sw4ck", "elastic"]


def planted(fault, at=(30, 4, 3)):
    return {"program": MUTATED, "env": {"FAULT": "{} {} {} {}".format(NUMBERS.get(fault, 0), *at)}}


def with_fault(fault, sets="", at=(30, 4, 3), deck=GRID, ranks=1):
    return report(write_deck(deck), sets=sets, code=1, ranks=ranks, **planted(fault, at))["verify"]


@pytest.mark.parametrize("fill", FILLS)
def test_without_a_fault_the_mutated_program_passes(fill):
    sets = f"problem.fill={fill} grid.sides=periodic"
    verify = report(write_deck(GRID), sets=sets, **planted("none"))["verify"]
    assert verify["passed"] and verify["points"] < SIZE[0] * SIZE[1] * SIZE[2] / 4


@pytest.mark.parametrize("fill", FILLS)
@pytest.mark.parametrize("fault", [name for name in NUMBERS if name != "short probe"])
def test_every_fault_fails_a_default_run(fault, fill):
    places = random.Random(f"{fault} {fill}")
    at = [places.randrange(size) for size in SIZE]
    sides = "periodic" if fault in ("no exchange", "halo corner", "halo point") else "open"
    assert with_fault(fault, f"problem.fill={fill} grid.sides={sides}", at)["passed"] is False


@pytest.mark.parametrize("variant", ["classic", "sample"])
def test_a_wrong_formula_fails_every_variant_that_shares_it(variant):
    assert with_fault("3 mu for 2 mu", f"run.variant={variant}")["passed"] is False


def test_the_smallest_deck_fails_a_read_that_is_off_by_one():
    smallest = "[grid]\nnx = 64\nny = 64\nnz = 32\n"
    assert with_fault("mu shifted in i", deck=smallest)["passed"] is False


@pytest.mark.parametrize("update", ["subtract", "add", "assign"])
def test_a_kernel_that_writes_nothing_fails(update):
    verify = with_fault("nothing written", f"problem.update={update}")
    assert verify["wrong_values"] > verify["points"]


def test_a_coefficient_wrong_in_its_sixth_digit_is_located():
    failures = with_fault("sixth digit of one coefficient")["failures"]
    assert len(failures) == 5 and all(" k=20 " in failure for failure in failures)


@pytest.mark.parametrize("update", ["subtract", "assign"])
def test_a_point_outside_the_sample_is_located(update):
    (failure,) = with_fault("one point wrong", f"problem.update={update}")["failures"]
    assert "fused and classic disagree on 1 value" in failure and "lu2 at i=31 j=5 k=4" in failure


def test_nan_fails_and_is_located():
    verify = with_fault("one point not a number", "verify.points=all")
    assert verify["failures"][0].startswith("lu1 at i=31 j=5 k=4 is nan")
    assert verify["points"] == SIZE[0] * SIZE[1] * SIZE[2]
    assert verify["wrong_values"] == 1 and verify["max_error"] is None


def test_nan_fails_even_when_no_point_is_compared():
    failures = with_fault("one point not a number", "verify.points=none")["failures"]
    assert failures == ["lu holds NaN or infinity"]


def test_a_missed_exchange_between_ranks_fails():
    assert "nan" in with_fault("no exchange", ranks=2)["failures"][0]


def test_a_wrong_result_in_a_sweep_is_marked_and_fails_it():
    varied = "--vary=kernel.simd=simd128,avx2", "--vary=grid.closures=both,none"
    rows = report("sweep", write_deck(), *varied, code=1, **planted("A transposed"))["rows"]
    assert [(row["status"], row["rank"]) for row in rows[:3]] == [
        ("failed", None),
        ("ok", 1),
        ("invalid", None),
    ]


def test_a_wrong_expected_norm_fails():
    result = sw4ck(write_deck(), sets="verify.sum_squares=5720250.134", code=1)
    assert "FAILED" in result.stdout and "sum of squares" in result.stderr


def test_an_unchecked_run_does_not_claim_to_have_passed():
    assert report(write_deck(), sets="verify.points=none")["verify"]["passed"] is None


def test_an_expected_norm_goes_with_the_problem_it_belongs_to():
    got = report(INPUTS / "sw4ck.in", sets="grid.nx=20 grid.ny=20")
    assert got["verify"]["passed"] and got["deck"]["verify.sum_squares"] is None
    assert "grid.nx was changed" in got["notes"][0]
    deck = write_deck("[grid]\nnx=9\nny=7\nnz=14\n[verify]\nsum_squares=1\n")
    sw4ck(deck, sets="grid.nx=9 run.variant=classic", code=1)


@pytest.mark.parametrize("kernel", range(1, 6))
def test_one_kernel_alone_is_verified(kernel):
    sets = f"run.variant=classic kernel.only=k{kernel} kernel.min_blocks=1"
    got = report(write_deck(), sets=sets, program=EMULATED)
    assert got["verify"]["passed"] and [k["number"] for k in got["timing"]["kernels"]] == [kernel]


def test_a_wrong_probe_is_an_error():
    result = sw4ck("probe", sets="run.repeats=1", code=1, **planted("short probe"))
    assert "copy gave a wrong result" in result.stderr
    assert result.stdout.splitlines()[-1].split()[-4:] == ["-", "-", "GB/s", "no"]


def peak_bytes(sets):
    """From a fresh interpreter, since a child's peak starts at its parent's size."""
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = sys.executable, "-S", "-c", script, PROGRAM, write_deck(), *settings(sets)
    return 1024 * int(execute(*command).stdout)


def test_the_memory_check_counts_what_verifying_every_point_takes():
    deep = "run.backend=cpu grid.nx=64 grid.ny=32 grid.nz=400 "
    counted = report(write_deck(), sets=deep)["memory"]["host_bytes"]
    taken = peak_bytes(deep + "verify.points=all") - peak_bytes("grid.nx=1 grid.ny=1")
    assert 0.8 * counted < taken < 1.05 * counted

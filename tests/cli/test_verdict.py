"""Checks that can fail, and do."""

import pytest
from running import EMULATED, INPUTS, report, sw4ck, write_deck


def with_fault(fault, sets="", ranks=1):
    return report(
        write_deck(),
        sets="run.backend=cpu " + sets,
        program=EMULATED,
        env={"FAULT": fault},
        code=1,
        ranks=ranks,
    )["verify"]


@pytest.mark.parametrize("fill", ["random", "sw4ck", "elastic"])
@pytest.mark.parametrize("update", ["subtract", "assign"])
def test_a_kernel_that_writes_nothing_fails(fill, update):
    verify = with_fault("nothing", f"problem.fill={fill} problem.update={update}")
    assert verify["passed"] is False and verify["wrong_values"] > verify["points"]


@pytest.mark.parametrize("fill", ["random", "sw4ck", "elastic"])
def test_a_coefficient_wrong_in_its_sixth_digit_fails(fill):
    failures = with_fault("coefficient", f"problem.fill={fill}")["failures"]
    assert len(failures) == 5 and all(" k=11 " in failure for failure in failures)


def test_nan_fails_and_is_located():
    verify = with_fault("nan", "verify.points=all")
    assert verify["failures"][0].startswith("lu1 at i=31 j=5 k=4 is nan")
    assert (
        verify["points"] == 37 * 21 * 13
        and verify["wrong_values"] == 1
        and verify["max_error"] is None
    )


def test_nan_fails_even_when_no_point_is_compared():
    assert with_fault("nan", "verify.points=none")["failures"] == ["lu holds NaN or infinity"]


def test_a_missed_exchange_fails():
    assert "nan" in with_fault("no_exchange", ranks=2)["failures"][0]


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
    got = report(write_deck(), sets=f"run.variant=classic kernel.only=k{kernel}", program=EMULATED)
    assert got["verify"]["passed"] and [k["number"] for k in got["timing"]["kernels"]] == [kernel]


def test_a_wrong_probe_is_an_error():
    result = sw4ck(
        "probe",
        sets="run.backend=cpu run.repeats=1",
        program=EMULATED,
        env={"FAULT": "probe"},
        code=1,
    )
    assert "copy gave a wrong result" in result.stderr
    assert result.stdout.splitlines()[-1].split()[-4:] == ["-", "-", "GB/s", "no"]

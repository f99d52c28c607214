"""Holds the output of tests/sw4_stand_in to what it printed with SW4's own routines."""

import pytest
from running import DATA


def assert_values_of_sw4(output, stored):
    given = [line.rsplit(" ", 1) for line in (DATA / stored).read_text().splitlines()]
    lines = output.splitlines()
    assert len(lines) == len(given) == 194
    for line, (call, value) in zip(lines, given):
        if call.startswith("foreign"):
            assert line.startswith(f"own {call}")
        else:
            assert line.startswith(call)
            assert float(line.split()[-1]) == pytest.approx(float(value), rel=1e-11), line

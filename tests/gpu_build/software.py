"""Runs a HIP build's AMD code on the CPU, for the tests that need it."""

import pytest
from running import BUILD, report

LAUNCHER = BUILD / "amd-in-software"
ROWS = report("resources")["resources"]
EXECUTABLE = sorted({row["arch"] for row in ROWS} & {"gfx906", "gfx908", "gfx90a", "gfx942"})

on_each_architecture = pytest.mark.parametrize("arch", EXECUTABLE)
on_one_architecture = pytest.mark.parametrize("arch", EXECUTABLE[-1:])

"""Users' kernels in a GPU build that was given examples/kernels and tests/user_kernels."""

import pytest
from running import report, write_deck
from software import LAUNCHER, ROWS, on_each_architecture

pytestmark = pytest.mark.skipif(
    "ordinary" not in {row["variant"] for row in ROWS}, reason="this build lacks those folders"
)


def test_each_launch_of_each_version_has_its_registers():
    # On gfx1100 the sample fits the tightest bound, so that one would show no difference.
    bounded = ("gfx906", "sm_90")
    rows = [row for row in ROWS if row["variant"] == "split" and row["arch"] in bounded]
    assert len(rows) == 9
    loose, tight = (
        next(row for row in rows if f"interior<{bound}>" in row["kernel"]) for bound in (1, 4)
    )
    assert tight["registers"] < loose["registers"] and tight["spills"] > loose["spills"]


@on_each_architecture
@pytest.mark.parametrize("variant, launches", [("split", 3), ("ordinary", 1)])
def test_ordinary_hip_is_executed_in_software(arch, variant, launches):
    got = report(arch, write_deck(), sets=f"run.variant={variant}", program=LAUNCHER)
    assert got["verify"]["passed"]
    assert sum(each["resources"]["registers"] > 0 for each in got["timing"]["kernels"]) == launches

"""`sw4ck resources` on what this build's nvcc makes, against what ptxas itself says."""

import re
from pathlib import Path

import pytest
from running import CACHE, DATA, execute, report

NVCC = CACHE.get("CMAKE_CUDA_COMPILER")
pytestmark = pytest.mark.skipif(not NVCC, reason="this is not a CUDA build")
SOURCE = DATA / "spilling.hip"
HOST = [f"-ccbin={path}" for path in [CACHE.get("CMAKE_CUDA_HOST_COMPILER")] if path]


def nvcc(output, *flags):
    command = NVCC, *HOST, "-x", "cu", "-lineinfo", "-Xptxas=-v", *flags, SOURCE, "-o", output
    Path("log").write_text(execute(*command).stderr)


def figures(file):
    fields = "kernel arch registers scratch_bytes shared_bytes occupancy".split()
    return sorted([row[f] for f in fields] for row in report("resources", file)["resources"])


@pytest.mark.parametrize("arch", ["sm_80", "sm_90", "sm_120"])
@pytest.mark.parametrize("stage", ["-c", "-cubin", "-fatbin", "-lib"])
def test_a_binary_gives_what_ptxas_said(arch, stage):
    nvcc("binary", stage, f"-arch={arch}")
    assert figures("binary") == figures("log")
    odd = Path("not [a] pattern").absolute()
    odd.mkdir()
    got = report("resources", "binary", "--where", "--kernel=crowded", env={"TMPDIR": odd})
    stored, loaded = re.findall(r"(\d\d+) bytes spill", Path("log").read_text())
    for field, total in (("stores", stored), ("loads", loaded)):  # of four or eight bytes each
        assert int(total) / 8 <= sum(site[field] for site in got["sites"]) <= int(total) / 4
    assert got["sites"][0]["loop_depth"] == 2
    assert "mix(" in SOURCE.read_text().splitlines()[got["sites"][0]["line"] - 1]
    assert 56 < got["pressure"][0]["live_registers"] <= 64

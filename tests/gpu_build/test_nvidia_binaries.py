"""`sw4ck resources` on what this build's nvcc makes, against what ptxas itself says."""

import re
from pathlib import Path

import pytest
from compilers import KERNELS, SOURCE, for_nvidia, nvcc, rows_of
from running import report

pytestmark = for_nvidia


def figures(file):
    fields = "kernel arch registers spills scratch_bytes shared_bytes".split()
    return sorted([row[f] for f in fields] for row in report("resources", file)["resources"])


@pytest.mark.parametrize("arch", ["sm_75", "sm_80", "sm_90a", "sm_120"])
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


@pytest.mark.parametrize("mode", ["speed", "size"])
def test_compressed_code_gives_the_same(mode):
    nvcc("k.o", "-c", "-arch=sm_100", "-Xfatbin=-compress-all", f"--compress-mode={mode}")
    assert b".nv.info" not in Path("k.o").read_bytes().replace(b".nv.info", b"", 3)
    assert figures("k.o") == figures("log")


@pytest.mark.parametrize("flags", [["-cubin"], ["-rdc=true", "-c"]])
@pytest.mark.parametrize("arch", ["sm_80", "sm_90"])
def test_shared_memory_is_without_the_reserve_and_the_bound_counts(arch, flags):
    defines = "-DBOUND=256", "-DWORDS=11264"
    nvcc("k", *flags, f"-arch={arch}", *defines, source=KERNELS / "staged.cu")
    row = rows_of("k")["staged"]
    assert (row["shared_bytes"], row["occupancy"]) == (45056, {"sm_80": 6, "sm_90": 10}[arch])


def test_spills_to_shared_memory_are_found():
    nvcc("k", "-cubin", "-arch=sm_90", "-DON", "-DN=30", source=KERNELS / "shared-spills.cu")
    got = report("resources", "k", "--where", "--check", "--gate=spills", code=1)
    stores = sum(site["stores"] for site in got["sites"])
    assert "shared" in {site["kind"] for site in got["sites"]}
    assert got["resources"][0]["spills"] == 4 * stores


def test_a_private_array_is_located_and_is_no_spill():
    nvcc("k", "-cubin", "-arch=sm_120", "-DN=64", source=KERNELS / "table.cu")
    got = report("resources", "k", "--where")
    assert (got["resources"][0]["spills"], got["resources"][0]["scratch_bytes"]) == (0, 256)
    assert got["sites"] == [] and got["arrays"][0]["loop_depth"] == 1

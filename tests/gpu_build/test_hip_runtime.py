"""What real HIP runtimes say of their devices, from a stand-in."""

import re
from pathlib import Path

import pytest
from running import report, sw4ck, write_deck
from software import LAUNCHER, on_one_architecture

pytestmark = on_one_architecture


def device(**properties):
    env = {f"AMD_DEVICE_{name.upper()}": value for name, value in properties.items()}
    return {"program": LAUNCHER, "env": env}


def test_partitions_of_one_card_are_separate_devices(arch):
    sets = "grid.nx=60 grid.ny=60 verify.points=none"
    got = report(arch, write_deck(), sets=sets, ranks=2, **device(count=2, megabytes=6))
    assert [seat["device_id"] for seat in got["mapping"]] == ["0000:01:00.0", "0000:01:00.1"]
    assert not any("share a device" in note for note in got["notes"])
    shared = sw4ck(arch, "deck.in", sets=sets, ranks=2, code=3, **device(megabytes=6))
    assert "for 2 rank(s)" in shared.stderr


def test_a_device_without_a_name_is_not_taken_for_the_cpu(arch):
    assert f"hip: {arch} GPU;" in sw4ck(arch, write_deck(), **device(name="")).stdout


def test_a_device_that_the_build_has_no_code_for_is_refused(arch):
    result = sw4ck(arch, write_deck(), code=3, **device(target="gfx90:xnack-"))
    assert "has no code for" in result.stderr


def test_a_gpu_that_shares_the_memory_of_the_host_must_fit_there(arch):
    free = 1024 * int(re.search(r"MemAvailable: +(\d+)", Path("/proc/meminfo").read_text())[1])
    sets = f"grid.nx=1000 grid.ny=1000 grid.nz={2 * free // 104_000_000}"
    result = sw4ck(arch, write_deck(), sets=sets, code=3, **device(integrated=1, megabytes=1 << 23))
    assert "GB of host memory" in result.stderr


def test_the_version_of_the_runtime_is_not_given_as_that_of_the_driver(arch):
    if Path("/sys/module/amdgpu/version").exists():
        pytest.skip("this machine has the driver")
    machine = report(arch, write_deck(), **device())["machine"]
    assert machine["driver"] is None and machine["runtime"] == "0"


def test_the_report_says_that_it_was_simulated(arch):
    got = report(arch, write_deck(), **device(name="AMD Instinct"))
    assert got["machine"]["simulated"] is True and got["figure_of_merit"]["value"] is None

"""Too little memory, a full disk."""

import json
import os
import pty
import resource
import subprocess
from pathlib import Path

import pytest
from running import EMULATED, INPUTS, PROGRAM, settings, sw4ck, write_deck

ENDLESS = [
    PROGRAM,
    INPUTS / "wave-hill.in",
    *settings("grid.nx=16 grid.ny=16 grid.nz=12 wave.steps=100000000"),
]


@pytest.mark.parametrize("size", [20000, 100000000])
def test_a_grid_too_big_is_refused_with_both_figures(size):
    result = sw4ck(write_deck(), sets=f"grid.nx={size} grid.ny={size} grid.nz={size}", code=3)
    assert "the grid needs" in result.stderr and "GB is available" in result.stderr


@pytest.mark.parametrize("path", ["absent/report.json", "."])
def test_an_impossible_output_is_found_before_the_run(path):
    assert f"cannot write {path}" in sw4ck(*ENDLESS[1:], "--json", path, code=3, timeout=30).stderr


def test_a_full_disk_harms_no_earlier_report():
    sw4ck(write_deck(), "--json", "report.json")
    before = Path("report.json").read_text()
    result = sw4ck(
        "deck.in",
        "--json",
        "report.json",
        code=3,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
    )
    assert "cannot write" in result.stderr and "PASSED" in result.stdout
    assert Path("report.json").read_text() == before and sorted(os.listdir()) == [
        "deck.in",
        "report.json",
    ]
    assert "No space left" in sw4ck("deck.in", "--json", "/dev/full", code=3).stderr


def test_a_link_and_a_mode_survive():
    Path("target").touch(0o640)
    Path("link").symlink_to("target")
    sw4ck(write_deck(), "--json", "link")
    assert (
        json.loads(Path("target").read_text())["schema"] == 1
        and Path("target").stat().st_mode & 0o777 == 0o640
    )


def test_progress_shows_on_a_terminal_only():
    ours, theirs = pty.openpty()
    with subprocess.Popen(ENDLESS, stderr=theirs) as process:
        os.close(theirs)
        shown = os.read(ours, 200)
        process.terminate()
    assert b"of 100000000" in shown and b"s left" in shown
    assert "left" not in sw4ck(INPUTS / "wave-exact.in").stderr


def test_without_a_device_auto_says_so_and_a_demand_fails():
    options = {"program": EMULATED, "env": {"EMULATED_DEVICES": 0}}
    assert "running on the CPU" in sw4ck(write_deck(), **options).stderr
    assert (
        "no hip device: no device"
        in sw4ck("deck.in", sets="run.backend=hip", code=3, **options).stderr
    )
    assert "ENABLE_CUDA" in sw4ck("deck.in", sets="run.backend=cuda", code=2, **options).stderr
    assert "no hip device" in sw4ck("devices", **options).stderr

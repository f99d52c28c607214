"""No output is lost, whatever its path names and whatever happens to standard output."""

import json
import os
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from running import INPUTS, PROGRAM, execute, messages, report, settings, sw4ck, write_deck

HILL = [INPUTS / "wave-hill.in", *settings("grid.nx=16 grid.ny=16 grid.nz=12 run.repeats=1")]
WAVE = (
    "[grid]\nnx=8\nny=8\nnz=12\n[run]\nmode=wave\nrepeats=1\n[wave]\nsteps=2\n"
    "[output]\nreceiver_x=0\nreceiver_y=0\n"
)


def shell(line, **options):
    return execute("bash", "-c", line.replace("sw4ck", shlex.quote(str(PROGRAM))), **options)


@pytest.mark.parametrize(
    "ending",
    [
        "/dev/stdout >> job.log",
        "/dev/stderr 2>> job.log",
        "/dev/fd/7 7>> job.log",
        "/proc/self/fd/1 >> job.log",
        "link >> job.log",
        "job.log >> job.log",
    ],
)
def test_a_path_that_names_an_open_descriptor_is_written_through_it(ending):
    Path("job.log").write_text("earlier\n")
    Path("link").symlink_to("/dev/stdout")
    shell(f"sw4ck {write_deck()} --json {ending}")
    log = Path("job.log").read_text()
    assert log.startswith("earlier\n") and json.loads(log[log.index("{") :])["verify"]["passed"]


def test_a_descriptor_that_is_open_for_reading_is_refused():
    Path("kept").write_text("earlier")
    assert "cannot write" in shell(f"sw4ck {write_deck()} --json /dev/fd/7 7< kept", code=3).stderr
    assert Path("kept").read_text() == "earlier"


def test_files_are_written_though_nobody_reads_standard_output():
    reader, writer = os.pipe()
    os.close(reader)
    command = [PROGRAM, "sweep", write_deck(), "--vary=problem.seed=1,2", "--json=f", "--csv=g"]
    assert subprocess.run(command, stdout=writer, stderr=writer).returncode == 0
    assert len(json.loads(Path("f").read_text())["rows"]) == 2 and "seed" in Path("g").read_text()


@pytest.mark.parametrize("redirection", [">&-", "> /dev/full"])
def test_files_are_written_though_standard_output_fails(redirection):
    result = shell(f"sw4ck {write_deck()} --json f {redirection}", code=3)
    assert "standard output" in result.stderr and json.loads(Path("f").read_text())["schema"] == 1


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(
    "arguments",
    [
        "sweep deck.in --set output.seismograms=s --json o.x --csv ./o.x",
        "sweep deck.in --set output.seismograms=s --json o.x --csv link",
        "sweep deck.in --set output.seismograms=o.x --csv folder/../o.x",
        "deck.in --set output.seismograms=./o.x --json o.x",
        "deck.in --set output.seismograms=s --set output.snapshots=w --json ./w.pvd",
        "deck.in --set output.seismograms=w_000002_r0.vts --set output.snapshots=./w",
        "deck.in --set output.seismograms=./deck.in",
    ],
)
def test_two_outputs_that_are_one_file_are_refused(arguments, exists):
    write_deck(WAVE)
    Path("link").symlink_to("o.x")
    Path("folder").mkdir()
    if exists:
        Path("o.x").touch()
    before = sorted(os.listdir())
    (message,) = messages(sw4ck(*arguments.split(), code=2))
    assert "name" in message and sorted(os.listdir()) == before


def test_rows_of_a_sweep_keep_their_own_seismograms_and_snapshots():
    sets = "output.seismograms=s.csv output.snapshots=w"
    rows = report("sweep", write_deck(WAVE), "--vary=wave.steps=1,3", sets=sets)["rows"]
    assert [(row["seismograms"], row["snapshots"]) for row in rows] == [
        ("s_row1.csv", "w_row1"),
        ("s_row2.csv", "w_row2"),
    ]
    assert [len(Path(row["seismograms"]).read_text().splitlines()) for row in rows] == [3, 5]
    assert "w_row2_000003.pvts" in Path("w_row2.pvd").read_text()
    rows = report("sweep", "deck.in", "--vary=output.seismograms=a.csv,b.csv")["rows"]
    assert [row["seismograms"] for row in rows] == ["a.csv", "b.csv"] and Path("b.csv").exists()


def test_a_missing_folder_stops_a_sweep_before_it_starts():
    sets = "output.seismograms=absent/s.csv"
    result = sw4ck("sweep", write_deck(WAVE), "--vary=wave.steps=1,3", sets=sets, code=3)
    assert "cannot write absent/s" in result.stderr and result.stdout == ""


def test_a_dangling_link_is_written_through():
    Path("folder").mkdir()
    Path("folder/link").symlink_to("../target")
    sw4ck(write_deck(), "--json", "folder/link")
    assert Path("folder/link").is_symlink() and json.loads(Path("target").read_text())["schema"]


@pytest.mark.parametrize("name", "INT TERM HUP QUIT USR1 USR2 ALRM XCPU ABRT SEGV RTMIN".split())
def test_a_signal_leaves_nothing_half_written(name):
    number = getattr(signal, f"SIG{name}")
    Path("hill.csv").write_text("earlier")
    command = ["prlimit", "--core=0", PROGRAM, *HILL, "--set=wave.steps=100000000", "--json=r.json"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as run:
        while run.poll() is None and not execute("find", "-name", ".sw4ck*", "-size", "+1").stdout:
            time.sleep(0.02)
        run.send_signal(number)
    assert run.returncode == -number
    assert os.listdir() == ["hill.csv"] and Path("hill.csv").read_text() == "earlier"


@pytest.mark.parametrize("name", ["a ;b.csv", "a #b.csv", "a = b: c.csv"])
def test_a_quoted_name_is_taken_whole(name):
    sw4ck(write_deck(WAVE + f'seismograms = "{name}" ; a comment\n'))
    assert sorted(os.listdir()) == [name, "deck.in"]


def test_none_means_none():
    sw4ck(*HILL, sets="wave.steps=1 output.seismograms=none output.snapshots=NONE")
    deck = "[grid]\nnx=4\nny=4\nnz=12\n[material]\ninterfaces = none\n[output]\nsnapshots = none\n"
    assert report(write_deck(deck))["deck"]["material.interfaces"] is None
    assert os.listdir() == ["deck.in"]

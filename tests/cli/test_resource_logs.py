"""`sw4ck resources` on compilers' text, and its gates."""

import csv
import json
import os
import random
import signal
import subprocess
from pathlib import Path

import pytest
from running import DATA, EMULATED, PROGRAM, report, sw4ck, tool, write_deck

LOGS = DATA / "logs"
CROWDED = "void crowded<80>(double*, int)"
FIELDS = (
    "arch",
    "registers",
    "spills",
    "spill_unit",
    "sgpr_spills",
    "scratch_bytes",
    "shared_bytes",
    "occupancy",
)


def resources(path):
    return {
        row["kernel"]: tuple(row[field] for field in FIELDS)
        for row in report("resources", path, program=EMULATED)["resources"]
    }


@pytest.mark.parametrize(
    "name, crowded, roomy",
    [
        (
            "clang15-remarks.txt",
            (None, 64, 304, "VGPRs", 0, 1132, 0, 4),
            (None, 4, 0, "VGPRs", 0, 0, 512, 10),
        ),
        (
            "gfx906-v4.s",
            ("gfx906", 64, 304, "VGPRs", 0, 1132, 0, 4),
            ("gfx906", 4, 0, "VGPRs", 0, 0, 512, 10),
        ),
        (
            "gfx906-v2.s",
            ("gfx906", 64, 304, "VGPRs", 0, 1132, 0, 4),  # this version leaves out counts of 0
            ("gfx906", 4, 0, "VGPRs", 0, 0, 512, 10),
        ),
        (
            "ptxas.txt",
            ("sm_90", 32, 2024, "bytes", None, 1720, 0, 16),
            ("sm_90", 12, 0, "bytes", None, 0, 512, 16),
        ),
    ],
)
def test_compiler_output(name, crowded, roomy):
    assert resources(DATA / name) == {CROWDED: crowded, "roomy": roomy}
    Path("saved").write_bytes(
        (DATA / name)
        .read_bytes()
        .replace(b"remark:", b"\033[0;1;34mremark: \033[0m")
        .replace(b"\n", b"\r\n")
        .replace(b" bytes", "\xa0bytes".encode())
    )
    assert resources("saved") == resources(DATA / name)
    assert sw4ck("resources", "--warn", DATA / name).stderr.count("warning") == 1


def test_remarks_take_their_architecture_from_the_command_lines_between_them():
    remarks = (DATA / "clang15-remarks.txt").read_text()
    command = " clang -cc1 -aux-target-cpu x86-64 -o gfx1.o -target-cpu {} -O3\n"
    Path("log").write_text("".join(command.format(arch) + remarks for arch in ("gfx906", "gfx90a")))
    assert [row["arch"] for row in report("resources", "log")["resources"]] == ["gfx906"] * 2 + [
        "gfx90a"
    ] * 2


def test_what_old_assembly_does_not_say_is_null_not_zero():
    Path("old.s").write_text((DATA / "gfx906-v4.s").read_text().split(".amdgpu_metadata")[0])
    assert resources("old.s")[CROWDED] == ("gfx906", 64, None, "VGPRs", None, 1132, 0, 4)


def test_names_stay_text_in_csv():
    Path("log").write_text("remark: Function Name: =1+1,x\nremark: VGPRs: 3\n")
    (row,) = csv.DictReader(sw4ck("resources", "log", "--csv", "-").stdout.splitlines())
    assert (row["kernel"], row["registers"], row["spills"]) == ("'=1+1,x", "3", "")


HEAVY = {"registers": 128, "sgprs": 40, "spills": 51, "scratch_bytes": 208, "occupancy": 4}
LIGHT = {"registers": 12, "sgprs": 10, "spills": 0, "shared_bytes": 512, "occupancy": 8}
CALLER, TILE = "caller(double*, int)", "tile(double*)"
LINKED = {"arch": "sm_80", "registers": 64, "scratch_bytes": 744}
PARKED = {"registers": 64, "agprs": 64, "agpr_spills": None, "occupancy": 4}
RIGHT = {
    "remarks-save-temps.txt": {"heavy": HEAVY},
    "remarks-interleaved.txt": {"heavy": HEAVY, "light": LIGHT},
    "remarks-device-function.txt": {CALLER: PARKED | {"scratch_bytes": 476}},
    "ptxas-nvlink.txt": {CALLER: LINKED, TILE: {}, "helper(double const*, int)": {"spills": 1248}},
    "ptxas-callee.txt": {"outer": {"scratch_bytes": 480}, "inner": {"spills": 900}},
    "notes-gfx90a.txt": {
        CALLER: PARKED | {"limited_by": "registers", "registers_to_next_wave": 32},
        TILE: {"occupancy": 4, "limited_by": "LDS", "registers_to_next_wave": None},
    },
    "same-kernel-gfx90a.s": {CALLER: PARKED, TILE: {"agpr_spills": 0}},
    "cuobjdump.txt": {CALLER: LINKED, TILE: {"registers": 12, "shared_bytes": 48000}},
}


def rows_by_name(*arguments, **options):
    rows = report("resources", *arguments, program=EMULATED, **options)["resources"]
    return {row["kernel"]: row for row in rows}


@pytest.mark.parametrize("name", RIGHT)
def test_each_figure_goes_to_its_own_kernel(name):
    rows = rows_by_name("-", input=(LOGS / name).read_text())
    assert rows.keys() == RIGHT[name].keys()
    for kernel, figures in RIGHT[name].items():
        assert {field: rows[kernel][field] for field in figures} == figures


def test_what_a_parallel_build_mixed_is_named_and_passes_no_gate():
    mixed = LOGS / "ptxas-interleaved.txt"
    assert "parallel build" in sw4ck("resources", mixed, code=2).stderr
    gate = sw4ck("resources", mixed, DATA / "ptxas.txt", "--kernel=roomy", "--check", code=1)
    assert "could not be checked" in gate.stderr


@pytest.mark.parametrize("same_place", [False, True])
def test_no_interleaving_or_tear_gives_a_wrong_figure(same_place):
    lines = (LOGS / "remarks-interleaved.txt").read_text().splitlines(keepends=True)
    chance, given = random.Random(1), 0
    for _ in range(40):
        jobs = [[line for line in lines if line.startswith(name)] for name in ("heavy", "light")]
        text = ""
        while job := chance.choice([job for job in jobs if job] or [None]):
            burst = "".join(job.pop(0) for _ in range(min(len(job), chance.randint(1, 12))))
            cut = chance.randrange(len(burst)) if chance.random() < 0.2 else len(burst)
            text += burst[:cut] + "[ 50%] Building\n" + burst[cut:]
        Path("log").write_text(text.replace("light.hip:5", "heavy.hip:12") if same_place else text)
        rows = rows_by_name("log", DATA / "ptxas.txt")
        for name, right in (("heavy", HEAVY), ("light", LIGHT)):
            given += name in rows
            assert all(rows.get(name, {}).get(field) in (None, right[field]) for field in right)
    assert given > 5


def test_a_file_without_kernels_is_an_error_alone_and_a_note_among_others():
    assert "deck.in: no kernel found" in sw4ck("resources", write_deck(), code=2).stderr
    assert "note: deck.in: no kernel" in sw4ck("resources", DATA / "ptxas.txt", "deck.in").stderr


def test_check_fails_on_the_chosen_kernels_that_spill():
    log = DATA / "ptxas.txt"
    assert "1 of 2 kernels" in sw4ck("resources", log, "--check", code=1).stderr
    for pattern in ("roomy", "^r.*y$", "*oom*"):
        sw4ck("resources", log, "--check", "--kernel", pattern)
    sw4ck("resources", log, "--check", "--kernel", CROWDED, code=1)
    assert "matches" in sw4ck("resources", log, "--check", "--kernel=none", code=2).stderr


def test_a_baseline_may_be_any_kind_of_file():
    new = DATA / "gfx906-v4.s"
    Path("old.s").write_text(new.read_text().replace("spill_count: 304", "spill_count: 0"))
    sw4ck("resources", "old.s", "--json=old.json")
    for old in ("old.s", "old.json"):
        (change,) = report("resources", new, "--baseline", old, code=1)["changes"]
        assert list(change.values()) == [CROWDED, "gfx906", "spills", 0, 304, True]
        assert not report("resources", old, "--baseline", new)["changes"][0]["worse"]
    for same in ("gfx906-v2.s", "clang15-remarks.txt"):
        assert report("resources", new, "--baseline", DATA / same)["matched"] == 2
    Path("renamed.s").write_text(new.read_text().replace("crowded", "crammed"))
    sw4ck("resources", "renamed.s", "--baseline", new, code=1)
    assert "none of" in sw4ck("resources", new, "--baseline", DATA / "ptxas.txt", code=2).stderr
    sw4ck("resources", new, "--baseline=old.json", "--json=old.json", code=2)


def test_compare_sees_a_spill_in_a_kernel_that_was_not_timed():
    run = json.loads((DATA / "report-schema-1.json").read_text())
    for name, spills in (("old.json", 0), ("new.json", 507)):
        row = {"kernel": "other", "arch": "gfx906", "registers": 64, "spills": spills}
        row |= {"sgpr_spills": 0, "scratch_bytes": 0}
        Path(name).write_text(json.dumps(run | {"resources": [row]}))
    output = tool("compare", "old.json", "new.json", "--sw4ck", PROGRAM, code=1).stdout
    assert "507" in output and "other" in output
    tool("compare", "new.json", "old.json", "--sw4ck", PROGRAM)


def test_long_names_fit_the_table_and_stay_apart():
    names = [f"_Z600{'k' * 300}{n}{'k' * 299}v" for n in range(2)]
    text = (DATA / "clang15-remarks.txt").read_text()
    Path("log").write_text("".join(text.replace("roomy", name) for name in names))
    lines = sw4ck("resources", "log").stdout.splitlines()
    assert max(map(len, lines)) <= 120
    assert len({line.split()[-1] for line in lines if "kkk" in line}) == 2
    assert max(map(len, rows_by_name("log"))) == 602


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_temporary_folder(tmp_path, number):
    process = subprocess.Popen(
        [PROGRAM, "resources", "-"],
        stdin=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    process.stdin.write(b"\n" * 500000)  # more than a pipe holds, so the copy has begun
    (copy,) = tmp_path.glob("sw4ck-*/*")
    (copy.parent / "cubins").mkdir()
    (copy.parent / "cubins" / "a.cubin").touch()
    process.send_signal(number)
    assert process.wait(60) == -number
    assert list(tmp_path.iterdir()) == []


def test_a_missing_temporary_folder_is_named():
    result = sw4ck("resources", "-", input="text", env={"TMPDIR": "nowhere"}, code=3)
    assert "cannot make a temporary folder in nowhere" in result.stderr

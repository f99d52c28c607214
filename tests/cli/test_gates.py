"""Gates on logs and reports, the table of builds, and the files that must not be lost."""

import gzip
import json
import resource
import signal
from pathlib import Path

import pytest
from running import DATA, EMULATED, PROGRAM, execute, report, sw4ck, tool, write_deck

LOGS = DATA / "logs"
REMARKS = (DATA / "clang15-remarks.txt").read_text().splitlines(keepends=True)
CLEAN = "".join(REMARKS[next(n for n, line in enumerate(REMARKS) if "Name: roomy" in line) :])
ROW = {"arch": "gfx906", "registers": 64, "sgprs": 20, "spill_unit": "VGPRs", "occupancy": 4}
ROW |= {"spills": 0, "sgpr_spills": 0, "scratch_bytes": 0, "shared_bytes": 0}


def gate(*arguments, code=1):
    return sw4ck("resources", *arguments, program=EMULATED, code=code).stderr


def store(name, *kernels, **fields):
    """A kernel is a name, or a name and the figures that differ."""
    pairs = [(each, {}) if isinstance(each, str) else each for each in kernels]
    rows = [{"kernel": kernel} | ROW | figures for kernel, figures in pairs]
    Path(name).write_text(json.dumps({"schema": 1, "resources": rows} | fields))
    return name


@pytest.mark.parametrize(
    "content, advice",
    [
        (b"", "Give a binary"),
        (b"make: Nothing to be done\n", "Give a binary"),
        (gzip.compress(CLEAN.encode()), "unpack it"),
        (b"\0\1\2" + CLEAN.encode(), "give an object file"),
        (b'{"schema": 1, "rows": []}', "give the report of a run"),
    ],
)
def test_a_file_that_shows_nothing_fails_and_so_does_its_report(content, advice):
    Path("clean").write_text(CLEAN)
    Path("other").write_bytes(content)
    gate("clean", "--check", code=0)
    assert advice in gate("clean", "other", "--check", "--json=kept.json")
    assert advice in gate("kept.json", "--check")
    assert advice in gate("clean", "--baseline=kept.json")


@pytest.mark.parametrize("name", ["clang15-remarks.txt", "ptxas.txt", "gfx906-v4.s"])
def test_a_file_that_is_cut_inside_a_kernel_never_passes(name):
    text = (DATA / name).read_text()
    marks = {"txt": ("VGPRs:", "Occupancy", "VGPRs Spill", "stack frame", "Used")}
    marks["s"] = ".amdgpu_metadata", ".sgpr_spill_count", ".vgpr_spill_count"
    cuts = [text.rindex(mark) for mark in marks[name.split(".")[1]] if mark in text]
    assert len(cuts) > 1
    Path("clean").write_text(CLEAN)
    for cut in cuts:
        Path("cut").write_text(text[:cut])
        assert "could not be checked" in gate("clean", "cut", "--check", "--kernel=roomy")


def test_a_report_of_the_last_release_keeps_its_doubts():
    note = "log: the figures of 1 kernel(s), such as k, are left out: their lines are missing"
    assert "left out" in gate(store("old.json", "k", notes=[note]), "--check")
    gate(store("old.json", "k", notes=["some code has no line tables"]), "--check", code=0)


@pytest.mark.parametrize(
    "figures",
    [{"spills": None}, {"scratch_bytes": None}, {"sgpr_spills": None}, {"dynamic_stack": True}]
    + [{"arch": "gfx908", "agprs": 3}, {"arch": "gfx90a"}],
)
def test_an_unknown_figure_or_an_unbounded_stack_fails_both_gates(figures):
    store("k.json", ("k", figures))
    gate("k.json", "--check")
    gate("k.json", "--baseline=k.json")


def test_a_dump_of_resources_cannot_show_spills():
    rows = report("resources", LOGS / "cuobjdump.txt", "--check", "--kernel=tile", code=1)
    assert [row["spills"] for row in rows["resources"]] == [None]
    gate(LOGS / "cuobjdump.txt", "--check", "--kernel=tile", "--gate=scratch", code=0)


def test_logs_of_other_forms():
    def only(name, *fields):
        (row,) = report("resources", LOGS / name, program=EMULATED)["resources"]
        return [row[field] for field in ("kernel", "registers", "spills", *fields)]

    assert only("symbolic-remarks.txt", "dynamic_stack") == ["apply", None, 0, True]
    assert "parallel" not in gate(LOGS / "symbolic-remarks.txt", "--check")
    assert only("link-remarks.txt", "scratch_bytes") == ["relax", 127, 182, 436]
    assert only("demangled.txt")[0] == "void blend<float, 4>(float const*, float*, int)"


@pytest.mark.parametrize(
    "name",
    [
        "void forall<{}, Tag<1>, f(int)::{{lambda(int)#{}}}>(int)",
        "void launch<f()::$_{1}, {0}ul>()",
        "void launch<f()::'lambda{1}'(int), {0}>()",
        "__omp_offloading_fd{1}_a{0}e1_smooth_l{0}",
        "smooth_{0}_gpu",
        "smooth$mod_$ck_L{0}_{1}",
        "_INTERNAL_{0}abc{1}f_7_main_cu::k(int)",
    ],
)
def test_a_kernel_keeps_its_identity(name):
    store("old.json", name.format(198, 1), "other")
    moved = name.format(207, 2)
    same = report("resources", store("new.json", moved, "other"), "--baseline=old.json")
    assert (same["matched"], same["changes"]) == (2, [])
    store("new.json", (moved, {"registers": 128, "occupancy": 2}), "other")
    assert "1 figure(s) are worse" in gate("new.json", "--baseline=old.json")


@pytest.mark.parametrize(
    "new, added, removed",
    [
        ({20: 1, 30: 2, 40: 3}, [], []),  # each took the line of the next
        ({11: 1, 15: 9, 25: 2, 35: 3}, ["k<15>"], []),
        ({20: 2, 30: 3, 40: 4}, ["k<40>"], ["k<10>"]),
        ({12: 1, 22: 3}, [], ["k<20>"]),
    ],
)
def test_kernels_of_one_template_are_not_mixed_up(new, added, removed):
    def rows(kinds):
        return [(f"k<{line}>", {"sgprs": kind}) for line, kind in kinds.items()]

    store("old.json", *rows({10: 1, 20: 2, 30: 3}))
    changes = report("resources", store("new.json", *rows(new)), "--baseline=old.json")["changes"]
    if added and removed:  # these are as likely one kernel that moved and changed
        assert [change["kernel"] for change in changes] == added
    else:
        assert [change["kernel"] for change in changes] == added + removed


def test_a_kernel_may_be_deleted_but_not_lose_an_architecture():
    on_90a = {"arch": "gfx90a", "agprs": 0}
    store("old.json", "a", "b", ("a", on_90a), ("b", on_90a))
    gate(store("new.json", "a", ("a", on_90a)), "--baseline=old.json", code=0)
    assert "b on gfx90a" in gate(store("new.json", "a", "b", ("a", on_90a)), "--baseline=old.json")
    unnamed = [(name, {"arch": None}) for name in "abab"]
    assert "compile with -v" in gate(store("log.json", *unnamed), "--baseline=old.json")


def test_the_options_of_a_gate_are_checked():
    store("k.json", "k")
    assert "--gate takes" in gate("k.json", "--check", "--gate=spill", code=2)
    assert "give one of them" in gate("k.json", "--gate=spills", code=2)
    assert "no kernel for gfx90" in gate("k.json", "--check", "--arch=gfx90", code=2)


def test_branches_stand_side_by_side():
    store("main", ("loop<199, Tag<1>, f()::{lambda(int)#1}>", {"spills": 95}), "old")
    store("branch", "new", ("split<187, 256, Tag<1>, f()::{lambda()#7}>", {"sgpr_spills": 3}))
    lines = sw4ck("resources", "main", "branch", "--table", program=EMULATED).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[:5]] == [
        "main branch",
        "gfx906 gfx906 kernel",
        "64 / 95 / 0 / 4 64 / 0+3 / 0 / 4 loop<199, Tag<1>, f()::{lambda(int)#1}>",
        "64 / 0 / 0 / 4 - old",
        "- 64 / 0 / 0 / 4 new",
    ]
    assert "\nbranch  gfx906" in sw4ck("resources", "main", "branch").stdout


def test_compare_passes_only_what_sw4ck_passes():
    def compare(*files, code=1):
        return tool("compare", *files, "--sw4ck", PROGRAM, code=code).stdout

    store("old.json", "k")
    compare("old.json", store("same.json", "k"), code=0)
    compare("old.json", store("log.json", ("k", {"arch": None, "spills": 3})))
    compare("old.json", store("other.json", ("k", {"arch": "gfx1100"})))
    compare("old.json", store("renamed.json", "j"))
    compare("old.json", store("empty.json"))
    compare(store("doubted.json", "k", doubts=["a.o: it is cut short"]))
    sweep = report("sweep", write_deck(), "--vary=grid.nz=2,12")
    Path("good.json").write_text(json.dumps(sweep))
    compare("good.json", "good.json", code=0)
    for status in ("failed", "error", "does not fit"):
        sweep["rows"][1]["status"] = status
        Path("bad.json").write_text(json.dumps(sweep))
        assert f"grid.nz 12: {status}" in compare("good.json", "bad.json")


def test_no_input_is_overwritten():
    Path("in.log").write_text(CLEAN)
    execute("ar", "qTS", "thin.a", "in.log")
    with open("in.log") as log:
        assert "is an input" in sw4ck("resources", "-", "--json=in.log", stdin=log, code=2).stderr
    gate("thin.a", "--csv=in.log", code=2)
    gate(DATA / "ptxas.txt", "--baseline=thin.a", "--json=in.log", code=2)
    assert Path("in.log").read_text() == CLEAN
    for other in ("/dev/stdout", "/dev/fd/1"):
        assert "both name" in gate("in.log", "--json=-", f"--csv={other}", code=2)


@pytest.mark.parametrize("name, output", [("report", "old.html"), ("plot_sweep", "old.svg")])
def test_a_tool_that_cannot_write_leaves_the_old_file(name, output):
    def with_little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    sw4ck("sweep", write_deck(), "--json=sweep.svg")
    tool(name, "sweep.svg", "-o", output)
    old = Path(output).read_bytes()
    assert (
        "cannot write"
        in tool(name, "sweep.svg", "-o", output, preexec_fn=with_little_room, code=2).stderr
    )
    assert Path(output).read_bytes() == old and len(list(Path().iterdir())) == 3
    assert "is an input" in tool(name, "sweep.svg", "-o", "sweep.svg", code=2).stderr

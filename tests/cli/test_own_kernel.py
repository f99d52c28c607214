"""A user's kernel in one file, and the layout that makes room for it."""

import graphlib
import json
import re
import subprocess
from pathlib import Path

import pytest
from running import BUILD, EMULATED, PROGRAM, ROOT, execute, report, sw4ck, tool, write_deck

SOURCE = ROOT / "src"


# What a copy of the sample does once it has applied the operator, and the check that must see it.
AT = "op->lu[offset_of(op, 57, 41, 11)]"
ASSIGNS = "op->update == SW4CK_ASSIGN"
WRONG = {
    "assigns_nan": (f"if ({ASSIGNS}) {AT} = NAN;", 4, 2),
    "skips_a_point": (f"if ({ASSIGNS}) {AT} = old;", 4, 2),
    "writes_the_halo": (f"if ({ASSIGNS}) op->lu[offset_of(op, -1, 3, 3)] = 0;", 4, 2),
    "reads_lu": (f"if ({ASSIGNS}) {AT} += 0 * old;", 4, 2),
    "late_nan": (f"if (calls > 5) {AT} = NAN;", 7, 7),
    "late_error": (f"if (calls == 7) {AT} += 1e-3;", 7, 7),
    "tires": ("", 7, 7),
}


def changed_sample(name, statement):
    before = f"const Operands *op = application->op; static int calls; calls++; double old = {AT};"
    before += "if (calls > 5) return NULL;" if name == "tires" else ""
    text = (SOURCE / "kernels/user/sample.c").read_text().replace("sample", name)
    text = text.replace("const char *error = NULL;", f"const char *error = NULL; {before}")
    return "#include <math.h>\n" + text.replace("return error;", f"{statement} return error;")


def configure(kernels, build, code=0):
    options = f"-DSW4CK_USER_KERNELS={kernels}", "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_FLAGS=-w"
    return execute("cmake", "-S", ROOT, "-B", build, *options, code=code)


@pytest.fixture(scope="module")
def with_own_kernels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "my kernels"
    folder.mkdir()
    texts = {name: changed_sample(name, statement) for name, (statement, *_) in WRONG.items()}
    texts["mine"] = changed_sample("mine", "")
    texts["wrong"] = changed_sample("wrong", "").replace("< CLOSURE_PLANES", "< 5")
    # As SW4's routines are given one bope for both sides.
    one_table = "__builtin_memcpy(half.closure.first, application->closures->first, 6 * 8 * 8);"
    texts["one_b"] = changed_sample("one_b", "").replace(
        "return half;", f"{one_table} return half;"
    )
    for name, text in texts.items():
        (folder / f"{name}.c").write_text(text)
    configure(folder, folder / "build")
    execute("cmake", "--build", folder / "build", "--parallel", 2, "--target", "sw4ck")
    return folder / "build/sw4ck"


def test_a_copy_of_the_sample_passes_and_a_wrong_copy_fails(with_own_kernels):
    varied = "--vary=run.variant=mine,wrong,one_b,sample,fused"
    rows = report("sweep", write_deck(), varied, program=with_own_kernels, code=1)["rows"]
    assert [row["status"] for row in rows] == ["ok", "failed", "ok", "ok", "ok"]
    assert rows[0]["kernel"] == "mine" and rows[0]["median_ms"] > 0


@pytest.mark.parametrize(
    "file, sentence",
    [
        ("notes.txt", "is not a folder with a C, C++ or HIP file"),
        ("Sample.c", "other than fused, classic, auto, sample"),
        ("mine.v2.c", "a word of letters, digits and underscores"),
    ],
)
def test_a_folder_that_gives_no_variant_stops_the_configuration(file, sentence):
    Path("kernels[1]").mkdir()
    Path("kernels[1]", file).touch()
    assert sentence in " ".join(configure("kernels[1]", "build", code=1).stderr.split())


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_kernel_fails_the_check_that_is_named(with_own_kernels, name):
    grid = f"grid.nx=60 grid.ny=44 grid.nz=14 run.repeats=4 run.variant={name} problem.update="
    _, when_adding, when_assigning = WRONG[name]
    for update in ("subtract", "assign") if when_adding == 7 else ("add", "assign"):
        got = report(write_deck(), sets=grid + update, program=with_own_kernels, code=1)
        check = when_assigning if update == "assign" else when_adding
        assert f"in check {check} (" in got["verify"]["failures"][0]
        assert got["figure_of_merit"]["value"] is None


@pytest.mark.parametrize("program", [PROGRAM, EMULATED])
@pytest.mark.parametrize("closures", ["both", "top", "none"])
def test_the_sample_is_a_variant_like_any_other(program, closures):
    got = report(write_deck(), sets=f"run.variant=sample grid.closures={closures}", program=program)
    assert got["variant"] == "sample" and got["verify"]["cross_checked_with"] == "fused"
    assert got["verify"]["passed"] and got["timing"]["gflops"] is None


OWN = BUILD / "tests/sw4ck-emulated-own"


def test_the_second_sample_goes_through_a_sweep_of_its_bound_to_a_page():
    options = {"program": OWN, "env": {"EMULATED_HARDWARE": 1}, "sets": "run.variant=split"}
    run = report(write_deck(), **options)
    assert len(run["tuning"]) == 3 and run["verify"]["passed"]
    bound = run["deck"]["kernel.min_blocks"]
    launches = [f"boundary<0, {bound}>", f"interior<{bound}>", f"boundary<1, {bound}>"]
    assert [each["name"] for each in run["timing"]["kernels"] if each["median_ms"] > 0] == launches
    varied = "--vary=kernel.min_blocks=1,2,3,4", "--vary=kernel.tile=32x4"
    sw4ck("sweep", "deck.in", *varied, "--json=sweep.json", **options)
    rows = json.loads(Path("sweep.json").read_text())["rows"]
    assert [row["status"] for row in rows] == ["ok", "ok", "invalid", "ok"]
    tool("report", "sweep.json", "-o", "page.html")
    (best,) = [row["kernel.min_blocks"] for row in rows if row["rank"] == 1]
    assert f"the fastest is kernel.min_blocks {best}," in Path("page.html").read_text()


@pytest.mark.parametrize("update", ["subtract", "assign"])
def test_a_port_of_sw4s_routine_in_ordinary_hip_passes(update):
    sets = f"run.variant=ordinary problem.update={update} grid.nz=15 verify.points=all"
    got = report(write_deck(), sets=sets, program=OWN)
    assert got["verify"]["passed"] and got["deck"]["run.layout"] == "unpadded"


@pytest.mark.parametrize(
    "sets, sentence",
    [
        ("run.variant=ordinary run.layout=padded", "need run.layout = unpadded"),
        ("run.variant=ordinary grid.closures=top", "need grid.closures = both"),
        ("run.variant=split run.backend=cpu", "has no kernel for a CPU"),
        ("run.variant=plain", "has no kernel for a GPU"),
    ],
)
def test_what_a_variant_cannot_take_is_named(sets, sentence):
    words = [f"--set={key}" for key in sets.split()]
    result = subprocess.run([OWN, write_deck(), *words], capture_output=True, text=True)
    assert result.returncode in (2, 3) and sentence in result.stderr


def test_a_variant_in_cpp_has_a_time_for_each_launch():
    got = report(write_deck(), sets="run.variant=plain run.backend=cpu", program=OWN)
    assert [each["name"] for each in got["timing"]["kernels"]] == ["closures", "centred"]


def test_an_unknown_variant_is_answered_with_those_there_are():
    assert "fused classic sample" in sw4ck(write_deck(), sets="run.variant=x", code=2).stderr


@pytest.mark.parametrize(
    "tile, sentence",
    [("4, 4, cached", "too small for its rim"), ("32, 32, staged", "needs more LDS or shared")],
)
def test_a_tile_that_cannot_work_stops_the_build(tile, sentence):
    fused = (SOURCE / "kernels/gpu/fused.hip").read_text()
    Path("tile.cpp").write_text(f"{fused}\nKERNEL({tile}, 1, )\n")
    includes = [f"-I{folder}" for folder in (SOURCE, ROOT / "tests/emulator")]
    command = "c++", "-std=c++23", "-fsyntax-only", *includes, "tile.cpp"
    assert sentence in execute(*command, code=1).stderr


def includes():
    for path in SOURCE.rglob("*.*"):
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.M):
            if (SOURCE / name).exists():
                yield path.relative_to(SOURCE), Path(name)


def test_each_folder_uses_only_those_below_it_in_the_architecture_page():
    order = re.findall(r"^\| `src/(\w+)` ", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert sorted(order) == sorted(path.name for path in SOURCE.iterdir() if path.is_dir())
    order.append("sw4ck.h")
    for user, used in includes():
        assert order.index(user.parts[0]) <= order.index(used.parts[0]), (user, used)
        assert user.parts[0] != "reference" or used.parts[0] == "reference"


def test_no_files_include_or_call_each_other_in_a_circle():
    graph = graphlib.TopologicalSorter()
    for user, used in includes():
        graph.add(user, used)
    definers, uses = {}, []
    for folder in ("program_objects", "cpu_registry", "cpu_scalar"):
        objects = (BUILD / "CMakeFiles" / f"{folder}.dir").rglob("*.o")
        for line in execute("nm", "-A", "-P", "-g", *objects).stdout.splitlines():
            file, symbol, kind, *_ = line.split()
            if kind == "U":
                uses.append((file, symbol))
            else:
                definers[symbol] = file
    for file, symbol in uses:
        graph.add(file, definers.get(symbol))
    assert len(list(graph.static_order())) > 150

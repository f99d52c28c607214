"""A user's kernel in one file, and the layout that makes room for it."""

import graphlib
import re
import shutil
from pathlib import Path

import pytest
from running import BUILD, EMULATED, PROGRAM, ROOT, execute, report, sw4ck, write_deck

SOURCE = ROOT / "src"


def test_a_copy_of_the_sample_passes_and_a_wrong_copy_fails():
    for name in ("CMakeLists.txt", "cmake", "docs", "inputs", "src"):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, name)
    sample = Path("src/kernels/user/sample.c")
    sample.with_stem("mine").write_text(sample.read_text().replace("sample", "mine"))
    wrong = sample.read_text().replace("sample", "wrong").replace("< CLOSURE_PLANES", "< 5")
    sample.with_stem("wrong").write_text(wrong)
    execute("cmake", "-S", ".", "-B", "build", "-DCMAKE_BUILD_TYPE=None")
    execute("cmake", "--build", "build", "--parallel", 2, "--target", "sw4ck")
    program = Path("build/sw4ck").absolute()
    varied = "--vary=run.variant=mine,wrong,sample,fused"
    rows = report("sweep", write_deck(), varied, program=program, code=1)["rows"]
    assert [row["status"] for row in rows] == ["ok", "failed", "ok", "ok"]
    assert rows[0]["kernel"] == "mine" and rows[0]["median_ms"] > 0


@pytest.mark.parametrize("program", [PROGRAM, EMULATED])
@pytest.mark.parametrize("closures", ["both", "top", "none"])
def test_the_sample_is_a_variant_like_any_other(program, closures):
    got = report(write_deck(), sets=f"run.variant=sample grid.closures={closures}", program=program)
    assert got["variant"] == "sample" and got["verify"]["cross_checked_with"] == "fused"
    assert got["verify"]["passed"] and got["timing"]["gflops"] is None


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

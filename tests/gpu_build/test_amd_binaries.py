"""`sw4ck resources` on what this build's clang makes, against what clang itself says."""

import re
from collections import Counter
from pathlib import Path

import pytest
from compilers import ARCHS, CLANG, DEVICE, SOURCE, TOOLS, clang, for_amd
from running import CACHE, DATA, ROOT, execute, report, sw4ck

pytestmark = for_amd


def figures(*files):
    fields = "kernel arch registers agprs spills agpr_spills scratch_bytes occupancy".split()
    return sorted([row[f] for f in fields] for row in report("resources", *files)["resources"])


def annotated_spills(assembly):
    """Counts (loop depth, line, is a store) from the compiler's own comments."""
    found, depth, line = Counter(), 0, None
    for text in assembly.splitlines():
        if re.match(r"(\.LBB|; %bb\.)", text):
            depth = 0
        if loop := re.search(r"(?:in Loop: Header=\S+|Loop Header:) Depth=(\d+)", text):
            depth = int(loop[1])
        if place := re.match(r"\s+\.loc\s+\d+ (\d+)", text):
            line = int(place[1]) or None
        if spill := re.search("Folded (Spill|Reload)", text):
            found[depth, line, spill[1] == "Spill"] += 1
    return found


@pytest.mark.parametrize("arch", ARCHS)
def test_sites_are_those_of_the_annotated_assembly(arch):
    for output, stage in (("k.s", "-S"), ("k.co", "-c")):
        clang(output, *DEVICE, stage, "-gline-tables-only", archs=[arch])
    expected = annotated_spills(Path("k.s").read_text())
    assert {depth for depth, _, _ in expected} == {0, 1, 2}
    for file in ("k.s", "k.co"):
        sites, found = report("resources", file, "--where")["sites"], Counter()
        for site in (site for site in sites if site["kind"] == "scratch"):
            found[site["loop_depth"], site["line"], True] += site["stores"]
            found[site["loop_depth"], site["line"], False] += site["loads"]
        assert +found == expected
        depths = [site["loop_depth"] for site in sites]
        assert depths == sorted(depths, reverse=True)
        parked = sum(site["stores"] for site in sites if site["kind"] == "agpr")
        assert parked == Path("k.s").read_text().count("v_accvgpr_write")
    assert figures("k.s") == figures("k.co")  # whose occupancy is ours, and the other's clang's


def test_the_users_line_is_named_beside_the_headers():
    text = SOURCE.read_text()
    (mix,) = re.findall("DEVICE double mix.*", text)
    Path("mix.h").write_text(mix)
    Path("k.hip").write_text(text.replace(mix, '#include "mix.h"'))
    clang("k.o", "-c", "-gline-tables-only", archs=["gfx906"], source="k.hip")
    site = report("resources", "k.o", "--where")["sites"][0]
    assert Path(site["inlined_source"]).name == "mix.h" and site["inlined_line"] == 1
    assert "kept[n] = mix(" in text.splitlines()[site["line"] - 1]


def test_without_line_tables_loops_are_given_and_the_flag_is_named():
    clang("k.o", "-c")
    got = report("resources", "k.o", "--where")
    assert got["sites"][0]["loop_depth"] == 2 and got["sites"][0]["line"] is None
    assert "-gline-tables-only" in got["notes"][0]


def test_every_container_gives_the_same_figures():
    clang("k.o", "-c", "-fPIC")
    clang("k.bundle", "-c", "--cuda-device-only")
    clang("other.o", "-c", "-fPIC", "-Dcrowded=packed", "-Droomy=airy")
    execute("ar", "q", "twice.a", "k.o", "k.o")
    execute("ar", "qT", "thin.a", "k.o")
    execute("cc", "-shared", "k.o", "other.o", "-o", "both.so")
    expected = figures("k.o")
    assert len(expected) == 6 and figures("k.bundle") == figures("thin.a") == expected
    assert figures("twice.a") == sorted(expected * 2)
    assert figures("both.so") == figures("k.o", "other.o")
    if "--offload-compress" in execute(CLANG, "--help").stdout:
        clang("small.o", "-c", "-fPIC", "--offload-compress")
        execute("cc", "-shared", "small.o", "other.o", "-o", "small.so")
        assert b"CCOB" in Path("small.o").read_bytes()
        assert figures("small.so") == figures("both.so")


def test_relocatable_device_code_is_read_once_linked():
    clang("k.o", "-c", "-fPIC", "-fgpu-rdc", archs=["gfx906"])
    assert "give the linked program" in sw4ck("resources", "k.o", code=2).stderr
    link = "-fgpu-rdc", "--hip-link", "--offload-arch=gfx906", "-nogpulib", "-no-hip-rt", "-shared"
    execute(TOOLS / "clang", *link, "k.o", "-o", "k.so")
    assert "1 of 2 kernels" in sw4ck("resources", "k.so", "--check", code=1).stderr


def test_a_damaged_file_and_a_missing_program_are_named():
    clang("k.co", *DEVICE, "-c", archs=["gfx906"])
    Path("cut.co").write_bytes(Path("k.co").read_bytes()[:40])
    assert "cut.co: " in sw4ck("resources", "cut.co", code=2).stderr
    clang("k.o", "-c", archs=["gfx906"])
    execute("ar", "qT", "thin.a", "k.o")
    assert "needs ar" in sw4ck("resources", "thin.a", env={"PATH": "."}, code=3).stderr


def test_agprs_of_matrix_instructions_are_no_spills():
    clang("k.co", *DEVICE, "-c", archs=["gfx908"], source=DATA / "matrix.hip")
    (row,) = report("resources", "k.co", "--check")["resources"]
    assert row["agprs"] == 16 and row["agpr_spills"] == 0
    assert "v_accvgpr_write" in execute(TOOLS / "llvm-objdump", "-d", "k.co").stdout


@pytest.mark.parametrize("option", ["GPU_TARGETS=gfx908;gfx90a", "AMDGPU_TARGETS=gfx908,gfx90a"])
def test_the_options_of_rocm_choose_the_architectures(option):
    names = "CMAKE_HIP_COMPILER", "CMAKE_HIP_COMPILER_ROCM_ROOT", "CMAKE_HIP_FLAGS"
    toolchain = [f"-D{name}={CACHE[name]}" for name in names if name in CACHE]
    execute("cmake", "-S", ROOT, "-B", "b", "-DENABLE_HIP=ON", *toolchain, f"-D{option}")
    commands = Path("b/compile_commands.json").read_text()
    assert set(re.findall(r"--offload-arch=(\w+)", commands)) == {"gfx908", "gfx90a"}

"""Gates on real binaries: they pass only what they read, and they pass clean code."""

import struct
from pathlib import Path

import pytest
from compilers import (
    CLANG,
    DEVICE,
    HOST,
    KERNELS,
    NVCC,
    SOURCE,
    TOOLS,
    clang,
    compile_for,
    for_amd,
    for_current_clang,
    for_nvidia,
    nvcc,
    rows_of,
)
from running import execute, report, sw4ck

ARCH, OTHER = ("sm_90", "sm_80") if NVCC else ("gfx906", "gfx90a")
CLEAN = "-DKEPT=8"


def fails(*arguments, saying=""):
    result = sw4ck("resources", *arguments, code=1)
    assert saying in result.stderr


def passes(*arguments):
    sw4ck("resources", *arguments)


def uncompiled(output):
    if NVCC:
        nvcc(output, "-c", "-gencode=arch=compute_90,code=compute_90")
    else:
        clang(output, "-c", "-fgpu-rdc", archs=[ARCH])


def test_whatever_cannot_be_read_fails_beside_clean_code():
    compile_for(ARCH, "clean.o", CLEAN)
    compile_for(ARCH, "bad.o")
    execute("cc", "-xc", "-", "-c", "-o", "host.o", input="int host;")
    execute("ar", "q", "good.a", "clean.o", "host.o")
    passes("--check", "clean.o", "host.o", "good.a")
    uncompiled("uncompiled.o")
    bad = Path("bad.o").read_bytes()
    Path("cut.o").write_bytes(bad[: len(bad) // 2])
    magic = b"\x50\xed\x55\xba" if NVCC else b"__CLANG_OFFLOAD_BUNDLE__"
    Path("damaged.o").write_bytes(bad.replace(magic, b"?" * len(magic)))
    Path("bitcode.o").write_bytes(b"BC\xc0\xde" + bytes(64))
    execute("ar", "q", "inner.a", "bad.o")
    for name in ("uncompiled.o", "cut.o", "damaged.o", "bitcode.o", "inner.a"):
        fails("--check", "clean.o", name, saying="spill" if name == "inner.a" else "give")
        execute("ar", "qS", f"{name}.a", "clean.o", name)
        fails("--check", f"{name}.a")
        fails(f"{name}.a", "--baseline", "clean.o")
    whole = Path("inner.a.a").read_bytes()
    for length in (len(whole) - 100, len(whole) - Path("inner.a").stat().st_size - 30):
        Path("cut.a").write_bytes(whole[:length])
        fails("--check", "cut.a", saying="cut short")


def test_every_architecture_of_either_build_is_judged():
    compile_for(ARCH, "clean.o", CLEAN)
    compile_for(OTHER, "clean-other.o", CLEAN)
    compile_for(OTHER, "bad-other.o")
    passes("clean.o", "clean-other.o", "--json=both.json", "--baseline=clean.o")
    fails("clean.o", "bad-other.o", "--baseline=clean.o", saying="are not in clean.o")
    fails("clean.o", "--baseline=both.json", saying="--arch")
    passes("clean.o", "--baseline=both.json", f"--arch={ARCH}")


def test_a_kernel_that_moved_is_still_itself():
    text = SOURCE.read_text().replace(
        'extern "C" GLOBAL void BOUND', "template <int> GLOBAL void BOUND"
    )
    text += "template GLOBAL void crowded<__LINE__>(double *, int);\n"
    bound = "-DBOUND=__launch_bounds__(256)"
    for name, comment, kept in (("old", "", 8), ("moved", "//\n", 8), ("grown", "//\n", 60)):
        Path(f"{name}.hip").write_text(comment + text)
        compile_for(ARCH, f"{name}.o", bound, f"-DKEPT={kept}", source=f"{name}.hip")
    assert rows_of("old.o").keys() != rows_of("moved.o").keys()
    assert report("resources", "moved.o", "--baseline=old.o")["changes"] == []
    changes = report("resources", "grown.o", "--baseline=old.o", code=1)["changes"]
    assert [change["figure"] for change in changes if change["worse"]] == ["occupancy"]


def test_a_cure_that_lowers_occupancy_names_the_option():
    compile_for(ARCH, "bad.o", "-DKEPT=56")
    compile_for(ARCH, "cured.o", "-DKEPT=56", "-DBOUND=__launch_bounds__(256)")
    fails("cured.o", "--baseline=bad.o", saying="--gate spills,scratch")
    passes("cured.o", "--baseline=bad.o", "--gate=spills,scratch", "--check")


@pytest.mark.parametrize("layout", ["among data", "as OpenMP links it"])
def test_code_outside_the_usual_sections_is_found(layout):
    nvcc("code", "-cubin", f"-arch={ARCH}") if NVCC else clang("code", *DEVICE, "-c", archs=[ARCH])
    code = Path("code").read_bytes()
    section, before = ".rodata", b"some text\0"
    if layout != "among data":
        section = ".llvm.offloading"
        before = struct.pack("<IIQ", 0xAD10FF10, 1, 64 + len(code)).ljust(64, b"\0")
    Path("data").write_bytes(before + code)
    source = f'.section {section},"a"\n.incbin "data"\n.section .note.GNU-stack\n'
    execute("cc", "-xassembler", "-", "-shared", "-o", "host.so", input=source)
    assert rows_of("host.so", "--check", code=1)["crowded"] == rows_of("code")["crowded"] | {
        "file": "host.so"
    }


@for_nvidia
def test_relocatable_code_has_the_spills_that_ptxas_counts():
    nvcc("clean.o", "-rdc=true", "-c", f"-arch={ARCH}", CLEAN)
    nvcc("bad.o", "-rdc=true", "-c", f"-arch={ARCH}")
    execute("ar", "q", "bad.a", "bad.o")
    passes("--check", "clean.o")
    for name in ("bad.o", "bad.a"):
        got = rows_of(name, "--check", code=1)["crowded"]
        assert got["spills"] == rows_of("log")["crowded"]["spills"] > 0
    fails("bad.o", "--baseline=clean.o")


@for_nvidia
def test_a_call_into_another_object_awaits_the_link():
    Path("k.cu").write_text("__device__ int far(); __global__ void k(int *x) { *x = far(); }")
    nvcc("k.o", "-rdc=true", "-c", f"-arch={ARCH}", source="k.cu")
    fails("--check", "k.o", saying="scratch_bytes is not known")


@for_nvidia
@pytest.mark.parametrize("arch", ["sm_80", "sm_90", "sm_120"])
def test_recursion_has_spills_and_no_bound(arch):
    nvcc("k.o", "-rdc=true", "-c", f"-arch={arch}", source=KERNELS / "tree.cu")
    link = execute(NVCC, *HOST, "-dlink", "-cubin", f"-arch={arch}", "k.o", "-o", "linked")
    Path("both").write_text(Path("log").read_text() + link.stderr)
    nvcc("whole", "-cubin", f"-arch={arch}", source=KERNELS / "tree.cu")
    for name in ("linked", "both", "whole"):
        assert rows_of(name, "--check", "--gate=scratch", code=1)["total"]["dynamic_stack"]
    callee = "weigh(Node const*, int)"
    got = rows_of("whole", "--check", "--gate=spills", "--kernel=total", code=1)
    assert got[callee]["spills"] == rows_of("log")[callee]["spills"] > 0


@for_nvidia
def test_alloca_has_no_bound():
    body = "volatile int *p = (int *)alloca(n); p[n / 8] = x[0]; x[0] = p[x[2]];"
    Path("k.cu").write_text(f'extern "C" __global__ void k(int *x, int n) {{ {body} }}')
    nvcc("k", "-cubin", f"-arch={ARCH}", source="k.cu")
    assert rows_of("k", "--check", code=1)["k"]["dynamic_stack"]


@for_amd
def test_a_call_by_pointer_has_no_bound():
    remarks = "-Rpass-analysis=kernel-resource-usage"
    log = clang("k.co", *DEVICE, "-c", remarks, archs=[OTHER], source=KERNELS / "pointer.hip")
    clang("k.s", *DEVICE, "-S", archs=[OTHER], source=KERNELS / "pointer.hip")
    Path("log").write_text(log.stderr)
    for name in ("k.co", "k.s", "log"):
        fails("--check", name, saying="1 of 1 kernels")
    assert rows_of("k.co")["apply"]["cause"] == "calls"


@for_amd
def test_a_log_cannot_show_what_agprs_hold():
    flags = "-c", "-DBOUND=__launch_bounds__(512)", "-Rpass-analysis=kernel-resource-usage"
    Path("log").write_text(clang("k.o", *flags, "-DKEPT=40", "-v", archs=["gfx908"]).stderr)
    row = rows_of("k.o")["crowded"]
    assert row["agpr_spills"] > 0 and row["scratch_bytes"] == 0
    fails("--check", "log")
    fails("k.o", "--baseline=log", saying="agpr_spills is not known")
    fails("log", "--baseline=k.o", saying="agpr_spills is not known")


@for_amd
def test_handwritten_code_passes():
    Path("k.s").write_text((KERNELS / "handwritten.s").read_text().replace("gfx942", "gfx90a"))
    Path("k.s").write_text(Path("k.s").read_text().replace("x4_f32", "x4f32"))
    execute(CLANG, "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib", "k.s", "-o", "k.co")
    for name in ("k.s", "k.co"):
        (row,) = rows_of(name, "--check").values()
        assert [row[field] for field in ("registers", "agprs", "agpr_spills")] == [8, 4, 0]
        peaks = report("resources", name, "--where")["pressure"]
        assert max(peak["loop_depth"] for peak in peaks) == 1


@for_amd
def test_portable_code_fails_and_hides_nothing_beside_it():
    clang("k.co", *DEVICE, "-c", CLEAN, archs=[OTHER])
    Path("k.spv").write_bytes(b"\x03\x02\x23\x07" + bytes(60))
    codes = {
        b"hip-spirv64-amd-amdhsa--amdgcnspirv": Path("k.spv").read_bytes(),
        b"hipv4-amdgcn-amd-amdhsa--gfx90a": Path("k.co").read_bytes(),
    }
    table, offset = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", 2), 4096
    for target, code in codes.items():
        table += struct.pack("<QQQ", offset, len(code), len(target)) + target
        offset += len(code)
    Path("bundle").write_bytes(table.ljust(4096, b"\0") + b"".join(codes.values()))
    assert len(rows_of("bundle", "--check", code=1)) == 2
    passes("bundle", "--check", "--arch=gfx90a")


@for_current_clang
@pytest.mark.parametrize("arch", ["gfx10-1-generic", "gfx11-generic", "gfx12-generic", "gfx1250"])
def test_occupancy_on_current_targets_is_the_compilers(arch):
    flags = "-mcode-object-version=6", "-DBOUND=__launch_bounds__(32)", "-DKEPT=50"
    for output, stage in (("k.s", "-S"), ("k.co", "-c")):
        clang(output, *DEVICE, stage, *flags, archs=[arch])
    for name, row in rows_of("k.s").items():
        assert rows_of("k.co")[name]["occupancy"] == row["occupancy"]


@for_current_clang
def test_a_block_in_one_compute_unit_has_half_the_lds():
    flags = "-c", "-DBOUND=256", "-DWORDS=10240"
    for mode, occupancy in (("-mcumode", 4), ("-mno-cumode", 6)):
        clang("k.co", *DEVICE, mode, *flags, archs=["gfx1100"], source=KERNELS / "tile.hip")
        assert rows_of("k.co")["tile"]["occupancy"] == occupancy


@for_current_clang
@pytest.mark.parametrize("kind", ["__bf16", "_Float16"])
def test_names_with_half_precision_are_those_of_llvm(kind):
    clang("k.co", *DEVICE, "-c", f"-DTYPE={kind}", archs=["gfx942"], source=KERNELS / "half.hip")
    symbols = execute(TOOLS / "llvm-nm", "--demangle", "k.co").stdout.splitlines()
    assert set(rows_of("k.co")) == {line[19:] for line in symbols if " T " in line}

"""Compiles small kernels with this build's HIP or CUDA compiler."""

from pathlib import Path

import pytest
from running import CACHE, DATA, execute, report

CLANG, NVCC = CACHE.get("CMAKE_HIP_COMPILER"), CACHE.get("CMAKE_CUDA_COMPILER")
HOST = [f"-ccbin={path}" for path in [CACHE.get("CMAKE_CUDA_HOST_COMPILER")] if path]
TOOLS = Path(CLANG or ".").resolve().parent
SOURCE, KERNELS = DATA / "spilling.hip", DATA / "kernels"
DEVICE = ("--cuda-device-only", "--no-gpu-bundle-output")
ARCHS = ("gfx906", "gfx908", "gfx90a")
IS_CURRENT_CLANG = CLANG and int(execute(CLANG, "-dumpversion").stdout.split(".")[0]) >= 19

for_amd = pytest.mark.skipif(not CLANG, reason="this is not a HIP build")
for_current_clang = pytest.mark.skipif(not IS_CURRENT_CLANG, reason="it needs a newer clang")
for_nvidia = pytest.mark.skipif(not NVCC, reason="this is not a CUDA build")


def clang(output, *flags, archs=ARCHS, source=SOURCE):
    targets = [f"--offload-arch={arch}" for arch in archs]
    bare = "-nogpuinc", "-nogpulib", "-fno-hip-new-launch-api", "-include", DATA / "launch.h"
    return execute(CLANG, "-x", "hip", "-O3", *bare, *targets, *flags, source, "-o", output)


def nvcc(output, *flags, source=SOURCE):
    """What ptxas says goes to the file "log"."""
    command = NVCC, *HOST, "-x", "cu", "-lineinfo", "-Xptxas=-v", *flags, source, "-o", output
    Path("log").write_text(execute(*command).stderr)


def compile_for(arch, output, *flags, source=SOURCE):
    if NVCC:
        nvcc(output, "-c", f"-arch={arch}", *flags, source=source)
    else:
        clang(output, "-c", "-gline-tables-only", *flags, archs=[arch], source=source)


def rows_of(*arguments, **options):
    return {row["kernel"]: row for row in report("resources", *arguments, **options)["resources"]}

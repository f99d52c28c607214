"""Runs sw4ck with its AMD code executed on the CPU: amd-in-software ARCH ARGUMENT...

The first run on an architecture lists each kernel in a file, with the compiler's own programs.
AMD_PROGRAM names another program to run, which must have the same build's kernels.
"""

import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

ARCHITECTURES = ("gfx906", "gfx908", "gfx90a", "gfx942")


def output_of(program: Path, *arguments: str | Path) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE).stdout.decode()


def descriptors(tools: Path, code: Path) -> dict[str, tuple[int, ...]]:
    """Each kernel's sixteen words."""
    data = code.with_name(".rodata")
    output_of(tools / "llvm-objcopy", "-Obinary", "--only-section=.rodata", code, data)
    table = output_of(tools / "llvm-objdump", "--section-headers", "--syms", code)
    start = int(re.findall(r"^ +\d+ \.rodata +\w+ (\w+)", table, re.M)[0], 16)
    return {
        name: struct.unpack_from("<16I", data.read_bytes(), int(address, 16) - start)
        for address, name in re.findall(r"^(\w{16}) .* (\S+)\.kd$", table, re.M)
    }


def list_kernels(tools: Path, code: Path, arch: str) -> None:
    notes = output_of(tools / "llvm-readelf", "--notes", code)
    metadata = yaml.safe_load(notes[notes.index("---") : notes.index("\n...")])
    words = descriptors(tools, code)
    text = output_of(tools / "llvm-objdump", "--disassemble", f"--mcpu={arch}", code)
    bodies = dict(re.findall(r"^\w{16} <(\S+)>:\n((?:\t.*\n)*)", text, re.M))
    for kernel in metadata["amdhsa.kernels"]:
        name, arguments = kernel[".name"], kernel[".args"]
        head = [words[name][n] for n in (0, 1, 13, 14)]
        head += [kernel[".kernarg_segment_size"], kernel[".max_flat_workgroup_size"]]
        head += [int(arch >= "gfx90a"), len(arguments)]
        head += [each[key] for each in arguments for key in (".value_kind", ".offset", ".size")]
        code.with_name(name).write_text(" ".join(map(str, head)) + "\n" + bodies[name])


def listings_of(tools: Path, program: Path, arch: str, cache: Path) -> Path:
    folder = cache / f"{arch}-{program.stat().st_mtime_ns}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            output_of(cache / "extract", program, arch, draft)
            for code in list(draft.iterdir()):
                list_kernels(tools, code, arch)
            if not folder.exists():  # another rank may have been quicker
                subprocess.run(["mv", "-nT", draft, folder], stderr=subprocess.DEVNULL)
    return folder


def hip_calls(file: Path, which: str) -> set[str]:
    symbols = output_of(Path("nm"), "--dynamic", f"--{which}-only", file)
    return set(re.findall(r" (hip\w+)", symbols))


def main() -> None:
    tools, runtime, program = map(Path, sys.argv[1:4])
    if len(sys.argv) < 6 or sys.argv[4] not in ARCHITECTURES:
        sys.exit(f"usage: amd-in-software {'|'.join(ARCHITECTURES)} DECK [--set KEY=VALUE]...")
    if not runtime.exists():
        sys.exit("amd-in-software: build the target in-software first")
    arch = sys.argv[4]
    if missing := hip_calls(program, "undefined") - hip_calls(runtime, "defined"):
        print(f"amd-in-software: it cannot run {', '.join(sorted(missing))}", file=sys.stderr)
        sys.exit(99)
    print("amd-in-software: executed in software, so the times mean nothing", file=sys.stderr)
    own = {
        "AMD_LISTINGS": str(listings_of(tools, program, arch, runtime.parent)),
        "AMD_DEVICE_TARGET": f"{arch}:sramecc+:xnack-",
    }
    preload = {"LD_PRELOAD": f"{runtime} {os.environ.get('LD_PRELOAD', '')}"}
    program = Path(os.environ.get("AMD_PROGRAM", program))
    os.execve(program, [str(program), *sys.argv[5:]], own | dict(os.environ) | preload)


if __name__ == "__main__":
    main()

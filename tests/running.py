"""Runs the program that SW4CK_BUILD holds, or its emulated-GPU twin."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BUILD = Path(os.environ["SW4CK_BUILD"])
PROGRAM = BUILD / "sw4ck"
EMULATED = BUILD / "tests" / "sw4ck-emulated"
CACHE = dict(re.findall(r"^(\w+):\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M))
MPIRUN = CACHE["MPIEXEC_EXECUTABLE"]
MPI_VERSION = subprocess.run([MPIRUN, "--version"], capture_output=True, text=True).stdout
IS_MPICH = "HYDRA" in MPI_VERSION
# Other MPIs can be asked about AMD's device pointers, and refuse the emulator's.
TAKES_ANY_POINTER = bool(re.search(r"\) [34]\.", MPI_VERSION)) and not IS_MPICH
DATA = ROOT / "tests" / "data"
INPUTS = ROOT / "inputs"
EXPORTS = sorted(
    [
        f"sw4ck_{verb}_{grid}{part}{place}"
        for grid in ("", "cartesian_")
        for verb, part in (("apply", ""), ("apply", "window_"), ("step", ""))
        for place in ("host", "device")
    ]
    + ["sw4ck_status_text"]
)
SMALL = (
    "[grid]\nnx = 37\nny = 21\nnz = 13\n[problem]\nfill = random\nseed = 3\n"
    "[run]\nrepeats = 1\nwarmup = 0\n"
)


def execute(*command, code=0, env=None, timeout=300, **options):
    result = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        **options,
    )
    assert result.returncode == code, result.stdout[-2000:] + result.stderr[-4000:]
    return result


def write_deck(text=SMALL):
    Path("deck.in").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "deck.in"


def settings(words):
    return [f"--set={word}" for word in (words.split() if isinstance(words, str) else words)]


def sw4ck(*arguments, sets="", ranks=1, program=PROGRAM, **options):
    launcher = [MPIRUN, "-n", ranks] if ranks > 1 else []
    return execute(*launcher, program, *arguments, *settings(sets), **options)


def report(*arguments, **options):
    return json.loads(sw4ck(*arguments, "--json", "-", **options).stdout)


def messages(result):
    """The program's own errors, among the launcher's."""
    return [
        line
        for line in result.stderr.splitlines()
        if line.startswith("sw4ck:") and "note:" not in line
    ]


def unavailable(reason):
    (pytest.fail if "SW4CK_REQUIRE_CLUSTER" in os.environ else pytest.skip)(reason)


def tool(name, *arguments, **options):
    return execute(sys.executable, "-B", ROOT / "tools" / f"{name}.py", *arguments, **options)

"""Asks sw4ck about reports' kernels, so that there is one logic for it."""

import argparse
import json
import os
import shutil
import subprocess
from pathlib import Path

from reports import BadInput, Report


def add_program_option(parser: argparse.ArgumentParser) -> None:
    tools = Path(__file__).resolve().parent
    folders = [".", f"{tools}/../../../bin", f"{tools}/../build", os.environ.get("PATH", "")]
    parser.add_argument(
        "--sw4ck",
        default=shutil.which("sw4ck", path=os.pathsep.join(folders)),
        help="the program that compares kernels (default: the nearest, or that on PATH)",
    )


def has_gpu_code(report: Report) -> bool:
    return bool(report.get("resources") or report.get("doubts"))


def resources_command(program: str | None, *arguments: str | Path) -> list[str]:
    if not program:
        raise BadInput("the reports have GPU kernels, and comparing them needs --sw4ck PROGRAM")
    words = [str(word.absolute()) if isinstance(word, Path) else word for word in arguments]
    return [program, "resources", *words]


def ask(program: str | None, *arguments: str | Path) -> Report:
    """The report, whether or not a gate passes."""
    command = resources_command(program, *arguments, "--json=-")
    result = subprocess.run(command, capture_output=True, text=True)
    if not result.stdout:
        raise BadInput(result.stderr.strip())
    return dict(json.loads(result.stdout))

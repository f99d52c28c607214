"""Asks sw4ck what changed between two reports' kernels, so that there is one logic for it."""

import argparse
import os
import shutil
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


def resources_differ(old: Report, new: Report) -> bool:
    """Builds for different GPUs have no kernel in common."""
    before, after = old.get("resources") or [], new.get("resources") or []
    shared = {row.get("arch") for row in before} & {row.get("arch") for row in after}
    return before != after and bool(shared)


def resources_command(program: str | None, old: Path, new: Path) -> list[str]:
    if not program:
        raise BadInput("the kernels' figures differ, and comparing them needs --sw4ck PROGRAM")
    return [program, "resources", str(new.resolve()), "--baseline", str(old.resolve())]

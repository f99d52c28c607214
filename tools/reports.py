"""What the tools share: reading sw4ck's JSON reports, and ending with a clear message."""

import json
import os
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Iterable

Report = dict[str, Any]
SCHEMA = 1


class BadInput(Exception):
    """Something that the user gave cannot be used."""


# The field by which each kind of report is known. A run also has "resources", so that is last.
KINDS = {"run": "timing", "sweep": "rows", "probe": "probes", "resources": "resources"}


@dataclass
class Stored:
    path: Path
    name: str
    report: Report


def read_report(path: Path) -> Report:
    try:
        report = json.loads(path.read_bytes())
    except ValueError as error:
        raise BadInput(f"{path}: not JSON: {error}") from error
    if not isinstance(report, dict) or not any(field in report for field in KINDS.values()):
        raise BadInput(f"{path}: not a report of a run, a sweep, a probe or resources")
    if report.get("schema") != SCHEMA:
        raise BadInput(f"{path}: schema {report.get('schema')}, but this tool reads {SCHEMA}")
    return report


def load_report(path: Path, section: str, command: str) -> Report:
    """Reads a report, which must have the `section` that `command` writes."""
    report = read_report(path)
    if section not in report:
        raise BadInput(f"{path}: not a report of `{command}`")
    return report


def load_reports(paths: list[Path]) -> dict[str, list[Stored]]:
    """By kind. Each is named by its file, with the folder where that is needed to tell it apart."""
    stems = Counter(path.stem for path in paths)
    files: dict[str, list[Stored]] = {kind: [] for kind in KINDS}
    for path in paths:
        report = read_report(path)
        kind = next(kind for kind, field in KINDS.items() if field in report)
        files[kind].append(Stored(path, path.stem if stems[path.stem] == 1 else str(path), report))
    return files


def spare_inputs(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_file() and any(path.exists() and output.samefile(path) for path in inputs):
        raise BadInput(f"{output} is an input, and would be overwritten")


def write_whole(path: Path, content: bytes) -> None:
    """A failed write leaves the old file. Links are followed, and a pipe is written through."""
    if path.exists() and not path.is_file():
        path.write_bytes(content)
        return
    target = path.resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise BadInput(f"cannot write {path}: it is read-only")
    try:
        with tempfile.TemporaryDirectory(prefix=".sw4ck-", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def print_table(rows: list[list[str]]) -> None:
    """The first column is aligned left, the others right."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    for first, *rest in rows:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")


def run_tool(main: Callable[[], int]) -> None:
    try:
        sys.exit(main())
    except (BadInput, OSError) as error:
        print(f"{Path(sys.argv[0]).name}: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyError as error:
        print(f"{Path(sys.argv[0]).name}: a report lacks the field {error}", file=sys.stderr)
        sys.exit(2)

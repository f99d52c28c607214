"""What the tools share: reading sw4ck's JSON reports, and ending with a clear message."""

import json
import sys
from pathlib import Path
from typing import Any, Callable

Report = dict[str, Any]
SCHEMA = 1


class BadInput(Exception):
    """Something that the user gave cannot be used."""


def load_report(path: Path, section: str, command: str) -> Report:
    """Reads a report, which must have the `section` that `command` writes."""
    try:
        report = json.loads(path.read_bytes())
    except ValueError as error:
        raise BadInput(f"{path}: not JSON: {error}") from error
    if not isinstance(report, dict) or section not in report:
        raise BadInput(f"{path}: not a report of `{command}`")
    if report.get("schema") != SCHEMA:
        raise BadInput(f"{path}: schema {report.get('schema')}, but this tool reads {SCHEMA}")
    return report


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

"""Rewrites the syntax of HIP that a host compiler lacks, line for line: SOURCE OUT."""

import json
import re
import sys
from pathlib import Path

TEMPLATE_ARGUMENTS = r"<(?:[^<>;]|<(?:[^<>;]|<[^<>;]*>)*>)*>"
LAUNCH = re.compile(rf"([\w:]+(?:\s*{TEMPLATE_ARGUMENTS})?)(\s*)<<<(.*?)>>>", re.S)
DYNAMIC_SHARED = re.compile(r"extern\s+__shared__\s+([^;\[]*?)(\w+)\s*\[\s*\]\s*;")


def translate(text: str) -> str:
    text = LAUNCH.sub(r"EMULATED_LAUNCH((\3), \1)\2", text)
    return DYNAMIC_SHARED.sub(r"auto *\2 = (\1 *)shared_memory();", text)


if __name__ == "__main__":
    source, out = map(Path, sys.argv[1:])
    head = f"#define ON_GPU\n#line 1 {json.dumps(str(source), ensure_ascii=False)}\n"
    body = translate(source.read_text(encoding="utf-8-sig", errors="surrogateescape"))
    out.write_text(head + body, errors="surrogateescape")

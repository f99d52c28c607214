"""Faults as edits of the kernels' source. Run, it writes the edited headers: faults.py SRC OUT.

All are compiled in at once, each behind a test of its number. One whose text is no longer in the
source is not planted, so its test fails and says that it needs a new place.
"""

import re
import sys
from pathlib import Path

POINT, MARCH, UPDATE = "stencil/point.h", "stencil/march.h", "stencil/epilogue.h"
PLAN, VECTOR, ROWS = "kernels/cpu/plan.h", "kernels/cpu/vector.h", "kernels/cpu/rows.h"
FUSED, CLOSURE = "kernels/cpu/fused.h", "kernels/cpu/closure_terms.h"

# Those that switch.c plants, in the order of switch.h.
OUTSIDE = ["no exchange", "halo corner", "halo point", "short probe", "table read in wrong order"]

# name: (file, an expression, what takes its place)
EXPRESSIONS = {
    "3 mu for 2 mu": (POINT, "mad(2.0, p.mu, p.lambda)", "mad(3.0, p.mu, p.lambda)"),
    "second difference": (POINT, "mad(3.0, c2 + c3, c4 + c1)", "mad(3.0, c2 + c3, c4 + c0)"),
    "shear stress": (POINT, "mu_q * dq.x", "mu_p * dq.x"),
    "sign of a flux": (POINT, "mad(p.a.z, r.x, p.a.x * r.z)", "mad(p.a.z, r.x, -p.a.x * r.z)"),
    "lambda for mu": (POINT, "scale * p.mu", "scale * p.lambda"),
    "sx for sy": (POINT, "m.m3 * sy", "m.m3 * sx"),
    "m3 for m2": (POINT, "m.m2 * sx", "m.m3 * sx"),
    "m1 for its square": (POINT, "scale * p.m1", "splat(scale)"),
    "ninth digit of a weight": (MARCH, "splat(0.125)", "splat(0.125000001)"),
    "one-sided difference": (MARCH, "splat(-3.0)", "splat(-2.0)"),
    "add for subtract": (UPDATE, "splat(sign)", "splat(1.0)"),
    "J left out": (VECTOR, "read_stream(t, JACOBIAN, p.at)", "splat(1.0)"),
    "stretching left out": (VECTOR, "load(lines + STRETCH_X)", "splat(1.0)"),
    "mu read as lambda": (PLAN, "(double *)op->mu", "(double *)op->lambda"),
    "lambda read as mu": (
        PLAN,
        "t.streams[LAMBDA] = (double *)op->lambda",
        "t.streams[LAMBDA] = (double *)op->mu",
    ),
    "J read from mu": (PLAN, "(double *)op->jacobian", "(double *)op->mu"),
    "metric reversed": (
        PLAN,
        "(double *)op->metric + c * op->component",
        "(double *)op->metric + (3 - c) * op->component",
    ),
    "mu shifted in i": (VECTOR, "read_stream(t, MU, p.at)", "read_stream(t, MU, p.at + 1)"),
    "lambda shifted in j": (
        VECTOR,
        "read_stream(t, LAMBDA, p.at)",
        "read_stream(t, LAMBDA, p.at + t->op.row)",
    ),
    "m4 shifted in k": (
        VECTOR,
        "read_stream(t, METRIC + 3, p.at)",
        "read_stream(t, METRIC + 3, p.at - t->op.plane)",
    ),
    "sx shifted": (ROWS, "t->op.sx[t->i + x]", "t->op.sx[t->i + x + (x < 0)]"),
    "sy shifted": (ROWS, "op->sy[t->j + max_int(y, -REACH)]", "op->sy[t->j + max_int(y, 0)]"),
    "top tables at the bottom": (FUSED, "&application->closures[side]", "application->closures"),
    "bottom B not negated": (PLAN, "-closure->first[K - k][Q - q]", "closure->first[K - k][Q - q]"),
    "A transposed": (
        PLAN,
        "closure->second[Q - m][K - k][Q - q]",
        "closure->second[Q - q][K - k][Q - m]",
    ),
    "ghost term left out": (CLOSURE, "tables->ghost[k]", "0"),
    "ghost plane one too far": (PLAN, "-plane", "-2 * plane"),
    "last row of a tile": (ROWS, "t->height + REACH", "t->height + REACH - 1"),
    "right edge of a tile": (
        ROWS,
        "publish_halo(t, plane, on_grid(*row, geometry), row_kind, x, " "width + REACH)",
        "publish_halo(t, plane, on_grid(*row, geometry), row_kind, x, " "t->i ? width + REACH : 0)",
    ),
    "lower edge of a tile": (PLAN, "after + !closed[BOTTOM] * REACH", "after + !closed[BOTTOM]"),
}

# name: (file, a statement, what is put before it)
AT = "offset_of(op, fault_at[0], fault_at[1], fault_at[2])"
DONE = "return complete ?"
STATEMENTS = {
    "nothing written": (FUSED, "bool complete = true;", "return NULL;"),
    "sixth digit of one coefficient": (
        PLAN,
        "scale_closure(&oriented->tables);",
        "oriented->tables.second[4][3][3] *= 1 + 1e-6 * side;",
    ),
    "one row missing": (
        VECTOR,
        "double *x = t->streams[LU]",
        "if (p.at / t->op.row == offset_of(&t->op, 0, fault_at[1] + REACH, "
        "fault_at[2]) / t->op.row) return;",
    ),
    "one point wrong": (FUSED, DONE, f"op->lu[{AT} + op->component] += 1e-7;"),
    "one point not a number": (FUSED, DONE, f'op->lu[{AT}] = __builtin_nan("");'),
    "one point of the halo written": (FUSED, DONE, f"op->lu[{AT} - fault_at[0] - 1] = 0;"),
}

IN_BOTH_OPERATORS = ("3 mu for 2 mu", "mu shifted in i", "lambda shifted in j")

NUMBERS = {name: n + 1 for n, name in enumerate([*OUTSIDE, *EXPRESSIONS, *STATEMENTS])}


def guarded(name: str, found: str) -> str:
    is_on = f"fault == {NUMBERS[name]}"
    if name in STATEMENTS:
        return f"if ({is_on}) {{ {STATEMENTS[name][2]} }}\n{found}"
    return f"({is_on} ? ({EXPRESSIONS[name][2]}) : ({found}))"


def plant(source: Path, out: Path) -> None:
    edits: dict[str, list[tuple[int, int, str]]] = {}
    for name, (file, text, _) in (EXPRESSIONS | STATEMENTS).items():
        pattern = r"\s+".join(map(re.escape, text.split()))
        matches = list(re.finditer(pattern, (source / file).read_text()))
        for match in matches if name in IN_BOTH_OPERATORS else matches[:1]:
            edits.setdefault(file, []).append((*match.span(), name))
    for file, places in edits.items():
        content = (source / file).read_text()
        for start, end, name in sorted(places, reverse=True):
            content = content[:start] + guarded(name, content[start:end]) + content[end:]
        (out / file).parent.mkdir(parents=True, exist_ok=True)
        (out / file).write_text('#include "switch.h"\n' + content)


if __name__ == "__main__":
    plant(Path(sys.argv[1]), Path(sys.argv[2]))

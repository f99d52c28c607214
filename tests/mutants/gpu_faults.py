"""Faults in the GPU kernels, for the emulator. Run, it writes the edited files: SRC OUT."""

import re
import sys
from pathlib import Path

CACHED, STAGED, LOADS, CARRIED = "cached.h", "staged.h", "staged_loads.h", "carried.h"
TERMS, CLOSURE, TILE, SEGMENT, LAUNCH = "terms.h", "closure.h", "tile.h", "segment.h", "fused.hip"

# One shape for each way to read, since each takes seconds to compile.
SHAPES = {
    "tensor": "16x8",
    "skewed": "16x8",
    "staged": "16x8",
    "cached": "16x8",
    "carried": "16x16",
}

# name: (the reads that it harms, file, an expression, what takes its place)
FAULTS = {
    "no barrier": ("cached", CACHED, "shared_memory_barrier()", "(void)0"),
    "one exchange buffer": ("staged", STAGED, "(n - 1) & 1", "n & 1"),
    "copies not awaited": ("staged", STAGED, "await_copies()", "(void)0"),
    "rim not copied": ("staged", LOADS, "m.terms.on_rim && is_target(m.segment, n)", "false"),
    "box a plane off": (
        "tensor",
        LOADS,
        "REACH + m.segment.origin",
        "1 + m.segment.origin + REACH",
    ),
    "no skew": ("skewed", STAGED, "d % 2 * skew", "0"),
    "sx for sy": ("tensor", TERMS, "FLUX_FACTOR * own.sy", "FLUX_FACTOR * own.sx"),
    "no ghost term": ("cached", CLOSURE, "tables.closure.ghost[k]", "0.0"),
    "tables not rotated": ("tensor", CLOSURE, "(slot + m + 1) % CLOSURE_PLANES", "slot"),
    "last column unwritten": (
        "cached",
        TILE,
        "i + own.x < arrays.op.nx",
        "i + own.x + 1 < arrays.op.nx",
    ),
    "a row too many": ("staged", TILE, "j + own.y < arrays.op.ny", "j + own.y <= arrays.op.ny"),
    "stale halo": ("carried", CARRIED, "ring_place(n + REACH)", "ring_place(n + REACH + 1)"),
    "assign adds": (
        "carried",
        CARRIED,
        "updated(arrays.op.update, to.old_lu, change)",
        "vec_add(to.old_lu, change)",
    ),
    "inner tile in the halo": ("tensor", SEGMENT, "part->pending[0][0] && i < REACH", "false"),
}
NUMBERS = {name: n + 1 for n, name in enumerate(FAULTS)}


def plant(source: Path, out: Path) -> None:
    texts = {path.name: path.read_text() for path in (source / "kernels/gpu").iterdir()}
    for name, (_, file, right, wrong) in FAULTS.items():
        guarded = f"(fault == {NUMBERS[name]} ? ({wrong}) : ({right}))"
        texts[file] = texts[file].replace(right, guarded, 1)
    shapes = " ".join(
        f"X({tile.replace('x', ', ')}, {reads}, 1, )" for reads, tile in SHAPES.items()
    )
    for kind, kept in (("WORKING", shapes), ("STUDY", "")):
        definition = f"#define {kind}_SHAPES(X)"
        texts[LAUNCH] = re.sub(re.escape(definition) + ".*", f"{definition} {kept}", texts[LAUNCH])
    (out / "kernels/gpu").mkdir(parents=True, exist_ok=True)
    texts[LAUNCH] = '#include "gpu_switch.h"\n' + texts[LAUNCH]
    for file, text in texts.items():
        (out / "kernels/gpu" / file).write_text(text)


if __name__ == "__main__":
    plant(Path(sys.argv[1]), Path(sys.argv[2]))

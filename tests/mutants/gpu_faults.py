"""Faults in the GPU kernels, for the emulator. Run, it writes the edited files: SRC OUT."""

import re
import sys
from pathlib import Path

KERNEL, READS, CARRIED = "fused_kernel.h", "fused_reads.h", "carried_reads.h"
TILE, SEGMENT, LAUNCH = "fused_tile.h", "segment.h", "fused.hip"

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
    "no barrier": ("cached", KERNEL, "shared_memory_barrier()", "(void)0"),
    "one exchange buffer": ("staged", TILE, "n & (T::EXCHANGES - 1)", "0"),
    "copies not awaited": ("staged", READS, "await_copies()", "(void)0"),
    "rim not copied": ("staged", READS, "m.on_rim && is_target(m.segment, n)", "false"),
    "box a plane off": (
        "tensor",
        READS,
        "REACH + m.segment.origin",
        "1 + m.segment.origin + REACH",
    ),
    "no skew": ("skewed", READS, "d % 2 * c.skew", "0"),
    "sx for sy": ("tensor", KERNEL, "FLUX_FACTOR * m.own.sy", "FLUX_FACTOR * m.own.sx"),
    "no ghost term": ("cached", KERNEL, "m.tables.closure.ghost[k]", "0.0"),
    "tables not rotated": ("tensor", LAUNCH, "(slot + m + 1) % CLOSURE_PLANES", "slot"),
    "last column unwritten": (
        "cached",
        TILE,
        "m.i + x < m.arrays.op.nx",
        "m.i + x + 1 < m.arrays.op.nx",
    ),
    "a row too many": ("staged", TILE, "m.j + y < m.arrays.op.ny", "m.j + y <= m.arrays.op.ny"),
    "stale halo": ("carried", CARRIED, "ring_place(m, n + REACH)", "ring_place(m, n + REACH + 1)"),
    "assign adds": (
        "carried",
        KERNEL,
        "updated(update, target.old, change)",
        "vec_add(target.old, change)",
    ),
    "inner tile in the halo": ("tensor", SEGMENT, "part->pending[0][0] && i < REACH", "false"),
}
NUMBERS = {name: n + 1 for n, name in enumerate(FAULTS)}


def plant(source: Path, out: Path) -> None:
    texts = {file: (source / "kernels/gpu" / file).read_text() for _, file, _, _ in FAULTS.values()}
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
    for file, text in texts.items():
        (out / "kernels/gpu" / file).write_text('#include "gpu_switch.h"\n' + text)


if __name__ == "__main__":
    plant(Path(sys.argv[1]), Path(sys.argv[2]))

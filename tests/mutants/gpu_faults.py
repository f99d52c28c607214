"""Faults in the GPU kernels, for the emulator. Run, it writes the edited files: SRC OUT."""

import re
import sys
from pathlib import Path

CACHED, STAGED, CARRIED = "cached.h", "staged.h", "carried.h"
TERMS, CLOSURE, TILE, LAUNCH = "terms.h", "closure.h", "tile.h", "fused.hip"
TABLES, SEGMENT, STAGED_LOADS = "tables.h", "segment.h", "staged_loads.h"
WORK, STAGES, LOADS = "pipeline/work.h", "pipeline/stages.h", "pipeline/loads.h"
HELPERS, PIPELINE = "pipeline/helpers.h", "pipeline/pipeline.hip"

# One shape for each way to read, since each takes seconds to compile, and the pipeline's two.
TILES = {"tensor": "16x8", "skewed": "16x8", "staged": "16x8", "cached": "16x8", "carried": "16x16"}
SHAPES = {reads: (reads, tile) for reads, tile in TILES.items()} | {
    "pipeline": ("tensor", "16x16"),
    "skewed pipeline": ("skewed", "16x16"),
}

# name: (the shape that it harms, file, an expression, what takes its place)
FAULTS = {
    "no barrier": ("cached", CACHED, "shared_memory_barrier()", "(void)0"),
    "one exchange buffer": ("staged", STAGED, "(n - 1) & 1", "n & 1"),
    "copies not awaited": ("staged", STAGED, "await_copies()", "(void)0"),
    "rim not copied": (
        "staged",
        STAGED_LOADS,
        "m.terms.on_rim && is_target(m.segment, n)",
        "false",
    ),
    "box a plane off": (
        "tensor",
        STAGED_LOADS,
        "REACH + m.segment.origin",
        "1 + m.segment.origin + REACH",
    ),
    "no skew": ("skewed", STAGED, "d % 2 * skew", "0"),
    "pipeline's box a plane off": ("pipeline", LOADS, "k + REACH", "k + REACH + 1"),
    "no skew in the pipeline": ("skewed pipeline", STAGES, "a.op.row & 1", "0"),
    "one exchange in the pipeline": (
        "pipeline",
        STAGES,
        "stages.exchanges[parity]",
        "stages.exchanges[0]",
    ),
    "ring overtaken": ("pipeline", HELPERS, "min_int(n, REACH)", "n + 1"),
    "bottom's Dr not negated": (
        "pipeline",
        TABLES,
        "direction * DERIVATIVE_UNIT",
        "DERIVATIVE_UNIT",
    ),
    "pipeline's inner tile in the halo": ("pipeline", WORK, "(int)pending[0]", "0"),
    "sx for sy": ("tensor", TERMS, "FLUX_FACTOR * own.sy", "FLUX_FACTOR * own.sx"),
    "no ghost term": ("cached", CLOSURE, "tables.closure.ghost[k]", "0.0"),
    "tables not rotated": ("tensor", TABLES, "k - m - 1 + (k > m ? 0 : CLOSURE_PLANES)", "k"),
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
    folder = source / "kernels/gpu"
    texts = {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.h*")}
    for name, (_, file, right, wrong) in FAULTS.items():
        guarded = f"(fault == {NUMBERS[name]} ? ({wrong}) : ({right}))"
        texts[file] = texts[file].replace(right, guarded, 1)
    shapes = " ".join(
        f"X({tile.replace('x', ', ')}, {reads}, 1, )" for reads, tile in TILES.items()
    )
    for kind, kept in (("WORKING", shapes), ("STUDY", "")):
        definition = f"#define {kind}_SHAPES(X)"
        texts[LAUNCH] = re.sub(re.escape(definition) + ".*", f"{definition} {kept}", texts[LAUNCH])
    texts[PIPELINE] = re.sub(
        r"(#define ALL_FORMS\(X, name, skewed\))(.*\\\n)+.*",
        r"\1 X(name, CURVILINEAR, false, skewed)",
        texts[PIPELINE],
    )
    (out / "kernels/gpu/pipeline").mkdir(parents=True, exist_ok=True)
    for file in (LAUNCH, PIPELINE, "tables.hip"):
        texts[file] = '#include "gpu_switch.h"\n' + texts[file]
    for file, text in texts.items():
        (out / "kernels/gpu" / file).write_text(text)


if __name__ == "__main__":
    plant(Path(sys.argv[1]), Path(sys.argv[2]))

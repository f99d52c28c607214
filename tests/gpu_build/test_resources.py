"""The figures embedded in a HIP or CUDA build. These need its compiler, and no GPU."""

import re
import struct
from pathlib import Path

import pytest
from running import BUILD, PROGRAM, execute, report, sw4ck

ROWS = report("resources")["resources"]
ARCHITECTURES = sorted({row["arch"] for row in ROWS})
AMD = ARCHITECTURES[0].startswith("gfx")
SPILLING = "sw4ck_classic_k1_b4"


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_no_kernel_outside_the_study_shapes_spills(arch):
    rows = [row for row in ROWS if row["arch"] == arch and not row["for_study"]]
    assert {row["variant"] for row in rows} == {"fused", "classic", "sample", None}
    for row in rows:
        assert (row["spills"], row["sgpr_spills"] or 0, row["scratch_bytes"]) == (0, 0, 0), row
        assert not AMD or (row["shared_bytes"] <= 65536 and row["occupancy"] >= 1), row


def test_a_kernel_forced_to_spill_is_reported():
    forced = [
        row for row in ROWS if row["kernel"] == SPILLING and row["arch"] in ("gfx906", "sm_90")
    ]
    assert forced and all(row["spills"] > 0 and row["scratch_bytes"] > 0 for row in forced)
    assert (
        f"warning: {SPILLING} spills {forced[0]['spills']} "
        in sw4ck("resources", "--warn").stderr
    )


def code_objects():
    """Each entry of clang's offload bundles in the program: its architecture and its bytes."""
    binary = PROGRAM.read_bytes()
    for bundle in re.finditer(b"__CLANG_OFFLOAD_BUNDLE__", binary):
        at = bundle.end() + 8
        for _ in range(struct.unpack_from("<Q", binary, bundle.end())[0]):
            offset, size, length = struct.unpack_from("<QQQ", binary, at)
            at += 24 + length
            if size:
                yield (
                    binary[at - length : at].decode().split("--")[-1],
                    binary[bundle.start() + offset :][:size],
                )


@pytest.mark.skipif(not AMD, reason="CUDA's objects have no such notes")
def test_figures_are_those_of_the_code_objects():
    found = {}
    for arch, content in code_objects():
        Path("code").write_bytes(content)
        notes = execute("llvm-readelf-15", "--notes", "code").stdout
        for entry in notes.split("amdhsa.target")[0].split("\n  - ")[1:]:
            fields = dict(re.findall(r"^    \.(\w+): +(\S+)$", "    " + entry, re.M))
            found[fields["name"], arch] = fields
    assert found.keys() == {(row["kernel"], row["arch"]) for row in ROWS}
    for row in ROWS:
        fields = found[row["kernel"], row["arch"]]
        vector, accumulator = row["registers"], row["agprs"] or 0
        # The notes give what is allocated, which includes the AGPRs.
        allocated = (
            max(vector, accumulator)
            if row["arch"] in ("gfx906", "gfx908") or not accumulator
            else -(-vector // 4) * 4 + accumulator
        )
        names = (
            "vgpr_count",
            "sgpr_count",
            "vgpr_spill_count",
            "sgpr_spill_count",
            "private_segment_fixed_size",
        )
        assert [int(fields[name]) for name in names] == [
            allocated,
            row["sgprs"],
            row["spills"],
            row["sgpr_spills"],
            row["scratch_bytes"],
        ], row
        assert int(fields.get("agpr_count", 0)) == accumulator


def test_the_library_exports_only_its_interface():
    symbols = execute("nm", "-D", "--defined-only", BUILD / "libsw4ck.so").stdout.split()[2::3]
    assert symbols == ["sw4ck_apply_device", "sw4ck_apply_host", "sw4ck_status_text"]


def test_it_runs_on_whatever_this_machine_has():
    Path("deck.in").write_text("[grid]\nnx = 20\nny = 20\nnz = 12\n")
    assert report("deck.in")["verify"]["passed"]

"""The figures embedded in a HIP or CUDA build. These need its compiler, and no GPU."""

import json
import re
from pathlib import Path

import pytest
from running import BUILD, EXPORTS, PROGRAM, execute, report, sw4ck

ROWS = report("resources")["resources"]
ARCHITECTURES = sorted({row["arch"] for row in ROWS})
AMD = ARCHITECTURES[0].startswith("gfx")
SPILLING = "sw4ck_classic_k1_b4"


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_no_kernel_outside_the_study_shapes_spills(arch):
    rows = [row for row in ROWS if row["arch"] == arch and not row["for_study"]]
    rows = [row for row in rows if row["variant"] not in ("split", "ordinary")]
    others = {"classic", "sample", "window", "damping", "update", None}
    is_pipeline = arch == "sm_90a"
    assert {row["variant"] for row in rows} == {"fused"} | (set() if is_pipeline else others)
    for row in rows:
        assert (row["spills"], row["sgpr_spills"] or 0, row["scratch_bytes"]) == (0, 0, 0), row
        assert not row["agpr_spills"] and not row["dynamic_stack"], row
        assert not AMD or (row["shared_bytes"] <= 65536 and row["occupancy"] >= 1), row


@pytest.mark.parametrize("arch", [arch for arch in ARCHITECTURES if arch in ("gfx906", "gfx908")])
def test_the_default_kernels_fit_the_instruction_cache(arch):
    rows = [row for row in ROWS if row["arch"] == arch and "_carried_" in row["kernel"]]
    assert len(rows) == 6 and all(10_000 < row["code_bytes"] <= 32 << 10 for row in rows), rows


def test_a_kernel_forced_to_spill_is_reported():
    forced = [
        row for row in ROWS if row["kernel"] == SPILLING and row["arch"] in ("gfx906", "sm_90")
    ]
    assert forced and all(row["spills"] > 0 and row["scratch_bytes"] > 0 for row in forced)
    assert (
        f"warning: {SPILLING} spills {forced[0]['spills']} " in sw4ck("resources", "--warn").stderr
    )


def test_the_embedded_figures_are_those_of_the_program():
    found = report("resources", PROGRAM, "--baseline", save(report("resources")))
    assert found["matched"] == len(ROWS)
    assert {change["figure"] for change in found["changes"]} <= {"added", "shared_bytes"}


def test_helpers_are_listed_on_request_and_always_judged():
    assert "sw4ck_fill_sines" not in sw4ck("resources").stdout
    assert "sw4ck_fill_sines" in sw4ck("resources", "--all").stdout
    assert "sw4ck_fill_sines" in {row["kernel"] for row in ROWS}
    assert f"of {len(ROWS)} kernels" in sw4ck("resources", "--check", code=1).stderr


def save(content):
    Path("own.json").write_text(json.dumps(content))
    return "own.json"


@pytest.mark.skipif("gfx908" not in ARCHITECTURES, reason="only MI100 hides spills so")
def test_values_parked_in_agprs_are_warned_of():
    assert re.search("16x8_cached_b3 .* to AGPRs.* gfx908", sw4ck("resources", "--warn").stderr)


def test_our_own_spills_have_source_lines():
    sites = report("resources", "--where", "--kernel", SPILLING)["sites"]
    assert any(site["line"] and site["source"].endswith("classic.hip") for site in sites)


def test_a_kernel_made_of_headers_is_annotated_inside_them():
    kernel = "--kernel=^sw4ck_fused_16x8_cached_b2$"
    lines = report("resources", "--annotate", kernel, f"--arch={ARCHITECTURES[0]}")["lines"]
    assert sum("cached.h" in (line["source"] or "") for line in lines) > 20
    assert not any("real.h" in (line["source"] or "") for line in lines)


def test_the_library_exports_only_its_interface():
    symbols = execute("nm", "-D", "--defined-only", BUILD / "libsw4ck.so").stdout.split()[2::3]
    assert symbols == EXPORTS


def test_it_runs_on_whatever_this_machine_has():
    Path("deck.in").write_text("[grid]\nnx = 20\nny = 20\nnz = 12\n")
    assert report("deck.in")["verify"]["passed"]

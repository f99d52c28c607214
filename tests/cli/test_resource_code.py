"""Loops and live registers, in small kernels whose answer is known."""

from pathlib import Path

import pytest
from running import EMULATED, report

SPILL = "buffer_store_dword v0, off, s[0:3], 0 offset:4"


def analyse(code):
    lines = ['.amdgcn_target "amdgcn-amd-amdhsa--gfx906"', ".type k,@function", "k:"]
    for number, text in enumerate(code.split("|"), 1):
        lines += [f".loc 1 {number} 1 ; k.hip:{number}:1", text.strip()]
    Path("k.s").write_text("\n".join([*lines, "s_endpgm", ".amdhsa_kernel k", "; NumVgprs: 64"]))
    return report("resources", "k.s", "--where", program=EMULATED)


@pytest.mark.parametrize(
    "code, live, line",
    [
        ("global_load_dwordx4 v[40:43], v0, s[0:1] | global_store_dwordx4 v0, v[40:43], s0", 5, 2),
        ("v_mov_b32 v40, 1 | v_mov_b32 v41, 1 | v_mov_b32 v41, v40 | ds_write_b32 v41, v40", 2, 4),
        ("v_mov_b32 v40, 1 | v_mov_b32 v41, 1 | v_fmac_f32 v41, v40, v0", 3, 3),
        ("v_mov_b32 v40, 1 | v_cmp_lt_u32 vcc, v40, v0 | ds_write_b32 v0, v50", 2, 2),
        # v40 is needed again on the next trip, so it is live at the loop's end too.
        (
            "v_mov_b32 v40, 1 | .LBB0_1: | v_mov_b32 v41, v40 | v_mov_b32 v42, 2"
            " | ds_write_b32 v41, v42 | s_cbranch_scc1 .LBB0_1",
            3,
            5,
        ),
    ],
)
def test_the_peak_of_live_registers(code, live, line):
    peak = analyse(code)["pressure"][0]
    assert (peak["live_registers"], peak["line"]) == (live, line)


@pytest.mark.parametrize(
    "code, depth",
    [
        ("s_branch .LBB0_2 | .LBB0_1: | {} | s_endpgm | .LBB0_2: | s_branch .LBB0_1", 0),
        (".LBB0_1: | {} | s_cbranch_scc1 .LBB0_1 | s_cbranch_scc0 .LBB0_1", 1),
        (".LBB0_1: | s_nop 0 | .LBB0_2: | {} | s_cbranch_scc1 .LBB0_2 | s_branch .LBB0_1", 2),
        (".LBB0_1: | s_cbranch_scc1 .LBB0_2 | {} | s_endpgm | .LBB0_2: | s_branch .LBB0_1", 0),
        (".LBB0_1: | {} | s_add_u32 s4, s4, (.LBB0_1-.Lpost)&4294967295 | s_setpc_b64 s[4:5]", 1),
    ],
)
def test_a_jump_back_is_a_loop_only_if_it_can_come_again(code, depth):
    (site,) = analyse(code.format(SPILL))["sites"]
    assert (site["loop_depth"], site["stores"], site["loads"]) == (depth, 1, 0)

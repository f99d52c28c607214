"""Faults planted in the GPU kernels must fail a default run."""

import pytest
from mutants.gpu_faults import FAULTS, NUMBERS, SHAPES
from running import BUILD, execute, report, write_deck


def verdict(shape, fault, code):
    reads, tile = SHAPES[shape]
    sets = f"grid.nx=37 grid.ny=21 grid.nz=19 kernel.reads={reads} kernel.tile={tile}"
    sets += " run.layout=unpadded" if reads == "skewed" else ""
    ranks = 1
    if "inner tile" in fault:
        ranks, sets = 2, sets + " grid.nx=70 grid.ny=30 mpi.px=2"
    program, env = BUILD / "tests/sw4ck-emulated-mutated", {"FAULT": NUMBERS.get(fault, 0)}
    got = report(write_deck(), sets=sets, program=program, env=env, ranks=ranks, code=code)
    return got["verify"]["passed"]


@pytest.mark.parametrize("shape", SHAPES)
def test_without_a_fault_each_shape_passes(shape):
    assert verdict(shape, "none", 0) is True


@pytest.mark.parametrize("fault", FAULTS)
def test_every_fault_fails(fault):
    assert verdict(FAULTS[fault][0], fault, 1) is False


def test_the_emulator_runs_a_pipeline_and_fails_it_without_either_wait():
    execute(BUILD / "tests/pipeline")
    execute(BUILD / "tests/pipeline", "full", code=1)
    assert "has not ended" in execute(BUILD / "tests/pipeline", "empty", code=-6).stderr

"""Many ranks: the same bits, a fair share of the node, and no hangs."""

import os
import re

import pytest
from running import (
    EMULATED,
    INPUTS,
    MPIRUN,
    PROGRAM,
    TAKES_ANY_POINTER,
    execute,
    messages,
    report,
    settings,
    sw4ck,
    write_deck,
)


@pytest.mark.parametrize("sides", ["open", "periodic"])
@pytest.mark.parametrize(
    "grid", ["grid.nx=15 grid.ny=5 grid.closures=none", "grid.nx=531 grid.ny=101"]
)
def test_fields_are_the_same_to_the_bit(sides, grid):
    sets = f"{grid} grid.sides={sides}"
    checksums = [report(write_deck(), sets=sets + " verify.points=all")["norms"]["checksum"]] + [
        report("deck.in", sets=sets, ranks=ranks)["norms"]["checksum"]
        for ranks in (1, 2, 3, 4, 6, 7)
    ]
    assert len(set(checksums)) == 1
    assert report("deck.in", sets=sets + " problem.update=add")["norms"]["checksum"] != checksums[0]


@pytest.mark.parametrize("sides", ["open", "periodic"])
def test_rows_computed_before_the_halo_comes_are_the_same_to_the_bit(sides):
    sets = f"grid.nx=9 grid.ny=530 grid.sides={sides} verify.points=all"
    alone, split = (report(write_deck(), sets=sets, ranks=ranks) for ranks in (1, 2))
    assert split["norms"]["checksum"] == alone["norms"]["checksum"]


def test_gpu_fields_are_the_same_to_the_bit_for_every_shape_and_split():
    grid = "grid.nx=39 grid.ny=36 grid.nz=13 grid.sides=periodic verify.points=none "
    # The pipeline marches down, and the other designs from both ends.
    down, from_both_ends = (
        report(write_deck(), sets=f"{grid} verify.points=sample {keys}", program=EMULATED)["norms"]
        for keys in ("kernel.tile=16x16 kernel.reads=tensor", "")
    )
    device_halo = "mpi.halo=device" if TAKES_ANY_POINTER else ""
    shapes = set(re.findall(rb"\0sw4ck_fused_(\d+x\d+)_([a-z]+)_b(\d)\0", EMULATED.read_bytes()))
    assert len(shapes) >= 11 and b"skewed" in {reads for _, reads, _ in shapes}
    for number, (tile, reads, blocks) in enumerate(sorted(shapes)):
        ranks, split = [(2, "mpi.px=1"), (3, "mpi.px=3"), (6, f"mpi.px=3 {device_halo}")][
            number % 3
        ]
        keys = f"kernel.tile={tile.decode()} kernel.reads={reads.decode()} {split} "
        keys += f"kernel.min_blocks={blocks.decode()} kernel.tables=dense "
        keys += "run.layout=unpadded" if reads == b"skewed" else ""  # rows of 43 or of 17
        got = report("deck.in", sets=grid + keys, ranks=ranks, program=EMULATED)
        expected = down if tile == b"16x16" and reads in (b"tensor", b"skewed") else from_both_ends
        assert got["norms"]["checksum"] == expected["checksum"], keys


def test_no_timing_chooses_between_kernels_that_round_differently():
    def tried(keys):
        sets, env = f"grid.nx=8 grid.ny=8 {keys}", {"EMULATED_HARDWARE": 1}
        tuning = report(write_deck(), sets=sets, program=EMULATED, env=env)["tuning"]
        return {"_".join(trial["kernel"].split("_")[2:4]) for trial in tuning}

    pipeline = {"16x16_tensor", "16x16_skewed"}
    assert len(tried("")) > 3 and not tried("") & pipeline
    assert not tried("kernel.tile=16x16") & pipeline


def test_weak_scaling_is_the_same_problem_as_its_global_grid():
    weak = report(write_deck(), sets="grid.sizes=per_rank", ranks=4)
    assert weak["timing"]["points"] == 4 * 37 * 21 * 13
    assert (
        weak["norms"]["checksum"]
        == report("deck.in", sets="grid.nx=74 grid.ny=42")["norms"]["checksum"]
    )


def test_timing_covers_the_ranks_and_the_halo():
    assert report(write_deck())["timing"]["halo_ms"] is None
    timing = report("deck.in", sets="run.repeats=5", ranks=3)["timing"]
    by_rank = timing["over_ranks"]
    assert by_rank["min_ms"] <= by_rank["median_ms"] <= by_rank["max_ms"] <= timing["median_ms"]
    assert 0 < timing["halo_ms"] < timing["max_ms"]


def test_ranks_take_no_more_threads_than_their_share():
    cores = len(os.sched_getaffinity(0))
    env = {
        "OMP_NUM_THREADS": 4 * cores,
        "OMPI_MCA_hwloc_base_binding_policy": "none",
        "PRTE_MCA_hwloc_default_binding_policy": "none",
        "OMP_PROC_BIND": "true",
    }
    assert report(write_deck(), env=env)["threads"] == cores
    assert report("deck.in", env=env, ranks=2)["threads"] == max(cores // 2, 1)
    crowded = execute(
        "taskset",
        "-c",
        min(os.sched_getaffinity(0)),
        MPIRUN,
        "--bind-to",
        "none",
        "-n",
        2,
        PROGRAM,
        "deck.in",
        "--set=run.backend=cpu",
    )
    assert "the threads of 2 rank(s) share cores" in crowded.stderr


def test_ranks_take_devices_in_turn_and_say_when_they_share():
    got = report(write_deck(), ranks=3, program=EMULATED, env={"EMULATED_DEVICES": 2})
    assert [seat["device"] for seat in got["mapping"]] == [0, 1, 0]
    assert "2 ranks share a device with another rank" in got["notes"]


def test_an_impossible_split_is_refused_once():
    (message,) = messages(sw4ck(write_deck(), sets="grid.nx=3 grid.ny=3", ranks=2, code=2))
    assert "allows no split of 3 x 3 points among 2" in message


def test_only_rank_0_needs_the_deck(tmp_path):
    (tmp_path / "empty").mkdir()
    script = 'if [ "$OMPI_COMM_WORLD_RANK$PMI_RANK" = 1 ]; then cd empty; fi; exec "$@"'
    execute(MPIRUN, "-n", 2, "sh", "-c", script, "sh", PROGRAM, write_deck())


def with_one_rank(rank, prelude, *arguments):
    script = f'if [ "$OMPI_COMM_WORLD_RANK$PMI_RANK" = {rank} ]; then {prelude}; fi; exec "$@"'
    (message,) = messages(
        execute(MPIRUN, "-n", 3, "sh", "-c", script, "sh", *arguments, code=3, timeout=60)
    )
    assert message.startswith(f"sw4ck: rank {rank}: ")
    return message


@pytest.mark.parametrize("rank", range(3))
class TestOneRankFails:
    def test_host_memory(self, rank):
        big = settings("run.backend=cpu grid.nx=1500 grid.ny=1000")
        assert "cannot allocate" in with_one_rank(
            rank, "ulimit -v 800000", PROGRAM, write_deck(), *big
        )

    def test_device_memory(self, rank):
        assert "is available" in with_one_rank(
            rank, "export EMULATED_MEGABYTES=1", EMULATED, write_deck()
        )

    def test_missing_device(self, rank):
        assert "no hip device" in with_one_rank(
            rank, "export EMULATED_DEVICES=0", EMULATED, write_deck()
        )

    @pytest.mark.parametrize("launches", [0, 7, 200])
    def test_device_fault(self, rank, launches):
        wave = settings("grid.nx=8 grid.ny=6 grid.nz=12 wave.steps=100000")
        assert "launch failure" in with_one_rank(
            rank, f"export EMULATED_LAUNCHES={launches}", EMULATED, INPUTS / "wave-exact.in", *wave
        )

    def test_output(self, rank, tmp_path):
        (tmp_path / "out").mkdir()
        assert "cannot write out/w" in with_one_rank(
            rank, "cd out", PROGRAM, INPUTS / "wave-exact.in", "--set=output.snapshots=out/w"
        )
        assert list((tmp_path / "out").iterdir()) == []

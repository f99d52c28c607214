"""AMD machine code, executed in software, not on hardware."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from running import BUILD, INPUTS, report, sw4ck, write_deck
from software import LAUNCHER, ROWS, on_each_architecture, on_one_architecture
from stored_norms import SMALL_ROWS, assert_stored_norms, deck_of, points_of


def keys_of_default_kernels(arch, operator, is_sparse):
    yield "run.variant=classic kernel.min_blocks=1"
    if operator == "curvilinear":
        yield "run.variant=sample"
    for row in ROWS:
        if row["arch"] == arch and row["variant"] == "fused" and not row["for_study"]:
            tile, reads, bound, *form = row["kernel"].split("_")[2:]
            tables = "sparse" if "sparse" in form else "dense"
            keys = f"kernel.tile={tile} kernel.reads={reads} kernel.min_blocks={bound[1:]}"
            fits = ("cartesian" in form) == (operator == "cartesian") and "step" not in form
            if fits and (is_sparse or tables == "dense"):
                yield f"{keys} kernel.tables={tables}"


@on_each_architecture
@pytest.mark.parametrize(
    "row", [row for row in SMALL_ROWS if points_of(row) < 25_000], ids="{0[fill]}-{0[nx]}".format
)
def test_every_default_kernel_gives_the_values_of_sw4(arch, row):
    checksums = set()
    is_sparse = row["fill"] == "random" and row["closures"] != "none"
    for keys in keys_of_default_kernels(arch, "curvilinear", is_sparse):
        sets = f"{keys} verify.points=all"
        got = report(arch, write_deck(deck_of(row)), sets=sets, program=LAUNCHER)
        assert got["machine"]["arch"] == arch
        assert_stored_norms(got, row)
        checksums |= {got["norms"]["checksum"]} if got["variant"] == "fused" else set()
    assert len(checksums) == 1


@on_each_architecture
@pytest.mark.parametrize("operator", ["curvilinear", "cartesian"])
def test_every_default_kernel_agrees_with_the_reference(arch, operator):
    for keys in keys_of_default_kernels(arch, operator, True):
        sets = f"{keys} problem.operator={operator} verify.points=all grid.nx=19 grid.nz=19"
        assert report(arch, write_deck(), sets=sets, program=LAUNCHER)["verify"]["passed"]


@on_each_architecture
def test_a_wave_gives_the_seismograms_of_the_cpu(arch):
    sets = "grid.nx=18 grid.ny=13 grid.nz=14 grid.warp=200 wave.steps=9 run.repeats=1 "
    traces = []
    for backend in ("cpu", "hip"):
        more = f"run.backend={backend} wave.source_width=500"
        sw4ck(arch, INPUTS / "wave-hill.in", sets=sets + more, program=LAUNCHER)
        traces.append(np.loadtxt("hill.csv", delimiter=",", skiprows=1)[:, 1:])
    assert np.abs(traces[0] - traces[1]).max() < 1e-11 * np.abs(traces[0]).max()


@on_each_architecture
def test_the_exact_wave_has_the_error_of_the_cpu(arch):
    sets = "grid.nx=12 grid.ny=12 grid.nz=13 run.repeats=1 run.backend="
    cpu, hip = (
        report(arch, INPUTS / "wave-exact.in", sets=sets + backend, program=LAUNCHER)["wave"]
        for backend in ("cpu", "hip")
    )
    assert hip["error_l2"] == pytest.approx(cpu["error_l2"], rel=1e-9)


@on_each_architecture
def test_two_ranks_give_the_bits_of_one_in_both_halo_modes(arch):
    sets = "grid.nx=100 grid.ny=36 grid.nz=17 grid.sides=periodic mpi.halo="
    runs = [
        report(arch, write_deck(), sets=sets + halo, ranks=ranks, program=LAUNCHER)
        for ranks, halo in ((1, "staged"), (2, "staged"), (2, "device"))
    ]
    assert len({got["norms"]["checksum"] for got in runs}) == 1


@on_one_architecture
def test_the_probes_are_right(arch):
    sets, env = "run.repeats=1 run.warmup=0", {"AMD_DEVICE_MEGABYTES": 1}
    probes = report(arch, "probe", sets=sets, env=env, program=LAUNCHER)["probes"]
    assert len(probes) == 12 and all(probe["verified"] for probe in probes)


@on_one_architecture
@pytest.mark.parametrize(
    "old, new, complaint",
    [
        (r"s_barrier", "s_nop 0", "two wavefronts race in LDS"),
        (r"vmcnt\(\d+\)", "vmcnt(63)", "used before its load was awaited"),
        (r"lgkmcnt\(0\)", "lgkmcnt(1)", "was awaited"),
        (r"(global_store.*?)( offset:\S+)? *//", r"\1 offset:9999999 //", "global access is out"),
        (r"(ds_read_b64 \S+ \S+).*//", r"\1 offset:65528 //", "LDS access is misaligned or out"),
        (r"v_mul_f64", "v_mfma_f64", "unknown instruction"),
    ],
)
def test_faults_in_the_machine_code_are_caught(arch, old, new, complaint):
    name = report(arch, write_deck(), program=LAUNCHER)["timing"]["kernels"][0]["name"]
    listings = max((BUILD / "tests/amd").glob(f"{arch}-*"))
    kernel = Path(shutil.copytree(listings, "listings"), name)
    kernel.write_text(re.sub(old, new, kernel.read_text()))
    result = sw4ck(arch, "deck.in", program=LAUNCHER, env={"AMD_LISTINGS": "listings"}, code=99)
    assert complaint in result.stderr and name in result.stderr

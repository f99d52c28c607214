"""Physics as the judge of the kernels."""

import math
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from running import DATA, EMULATED, INPUTS, PROGRAM, messages, report, sw4ck, tool

EXACT, HILL = INPUTS / "wave-exact.in", INPUTS / "wave-hill.in"
CASES = DATA / "waves"
ROUGH = (
    "grid.nx=18 grid.ny=13 grid.nz=14 grid.stretch=0.3 grid.warp=200 "
    "wave.source_width=500 run.repeats=1 "
)


@pytest.mark.parametrize("variant", ["fused", "classic"])
def test_the_solution_converges_at_fourth_order(variant):
    errors = [
        report(EXACT, sets=f"grid.nx={n} grid.ny={n} grid.nz={n + 1} run.variant={variant}")[
            "wave"
        ]["error_l2"]
        for n in (24, 48)
    ]
    assert 3.8 < math.log2(errors[0] / errors[1]) < 4.3


def test_the_exact_solution_holds_in_other_units_and_proportions():
    sets = (
        "grid.length_x=900 grid.depth=700 grid.warp=30 grid.ny=30 "
        "material.vp=3000 material.vs=1700 material.density=2500 wave.end_time=0.1"
    )
    assert report(EXACT, sets=sets)["wave"]["error_l2"] / math.sqrt(900 * 1125 * 700) < 2e-3


@pytest.mark.parametrize("topography", ["hill", "sine"])
def test_energy_is_conserved_and_the_operator_symmetric(topography):
    wave = report(HILL, sets=ROUGH + f"wave.steps=1000 grid.topography={topography}")["wave"]
    assert wave["steps"] == 1000
    assert 0 < wave["energy_drift"] < 1e-11 and 0 < wave["asymmetry"] < 1e-12


def test_the_eigenvalue_is_near_the_converged_one_and_sets_the_true_limit():
    radius, converged = (
        report(HILL, sets=ROUGH + f"wave.steps=1 wave.lanczos_steps={n}")["wave"]["spectral_radius"]
        for n in (40, 600)
    )
    assert 0.98 * converged < radius <= converged * (1 + 1e-12)
    sw4ck(HILL, sets=ROUGH + "wave.steps=2000 wave.cfl=0.99")
    failed = report(HILL, sets=ROUGH + "wave.steps=2000 wave.cfl=1.02", code=1)
    assert "is unstable" in failed["verify"]["failures"][0] and failed["wave"]["steps"] == 0


@pytest.mark.parametrize("steps", [1, 50])
def test_an_unstable_run_fails_however_short(steps):
    result = sw4ck(CASES / "unstable.in", sets=f"wave.steps={steps}", code=1)
    assert "lower wave.cfl from 1.01" in result.stderr and not Path("out.csv").exists()
    sw4ck(CASES / "unstable.in", sets="wave.cfl=0.9")
    assert np.abs(receivers("out.csv")).max() == pytest.approx(0.245, abs=0.005)


def test_too_few_iterations_do_not_give_an_unstable_step():
    hasty, converged = (
        report(HILL, sets=ROUGH + f"wave.steps=1 wave.cfl=0.9999 wave.lanczos_steps={n}")["wave"]
        for n in (10, 600)
    )
    assert hasty["dt"] ** 2 * converged["spectral_radius"] < 12


@pytest.mark.parametrize(
    "sets",
    [
        [],
        ["material.vs=1e-6 2000", "grid.topography=hill"],
        ["material.density=1e-3 1e6"],
        ["wave.cfl=1e-6"],
        ["wave.source_width=1e6", "grid.depth=1e5", "grid.length_x=10"],
    ],
)
def test_a_stable_run_that_is_ill_conditioned_passes(sets):
    assert report(CASES / "water.in", sets=sets)["wave"]["steps"] == 200


def receivers(path):
    return np.loadtxt(path, delimiter=",", skiprows=1)[:, 1:]


@pytest.mark.parametrize("width", [800, 1e5])
def test_a_wide_hill_is_smooth_across_the_sides(width):
    sw4ck(CASES / "wide-hill.in", sets=f"grid.topography_width={width}")
    left, right = np.hsplit(receivers("out.csv"), 2)
    assert np.abs(left - right * [-1, 1, 1]).max() < 1e-12 * np.abs(left).max()


def test_sources_and_receivers_are_judged_against_the_local_ground():
    assert "the ground is 1500 deep" in sw4ck(CASES / "receiver-below-bottom.in", code=2).stderr
    valley = CASES / "source-in-air.in"
    assert "receiver 2 below the bottom" in sw4ck(valley, code=2).stderr
    shallow = "output.receiver_depth=0 "
    assert 3000 < report(valley, sets=shallow)["deck"]["wave.source_z"] < 4000
    assert "above the surface" in sw4ck(valley, sets=shallow + "wave.source_z=2900", code=2).stderr
    assert "below the bottom" in sw4ck(valley, sets=shallow + "wave.source_z=5001", code=2).stderr


def test_a_series_of_snapshots_holds_one_run():
    sw4ck(CASES / "snapshots.in")
    sw4ck(CASES / "snapshots.in", sets="wave.steps=10 output.snapshot_count=3")
    listed = [entry.get("file") for entry in ElementTree.parse("m.pvd").iter("DataSet")]
    assert listed == ["m_000004.pvts", "m_000007.pvts", "m_000010.pvts"]
    assert Path("m_000012.pvts").exists()


def seismograms(**options):
    sw4ck(HILL, sets=ROUGH + "wave.steps=20 wave.lanczos_steps=20", **options)
    return np.loadtxt("hill.csv", delimiter=",", skiprows=1)


def test_ranks_and_back_ends_give_the_same_seismograms():
    alone = seismograms()
    assert alone.shape == (21, 16) and np.abs(alone[-1, 1:]).max() > 1e-3
    for ranks in (2, 3, 4, 6, 7):
        assert np.array_equal(seismograms(ranks=ranks), alone)
    for program, ranks in ((EMULATED, 1), (EMULATED, 4)):
        assert (
            np.abs(seismograms(program=program, ranks=ranks) - alone).max()
            < 1e-11 * np.abs(alone[:, 1:]).max()
        )


@pytest.mark.parametrize("shape", ["", "16x16 tensor", "16x8 staged", "16x8 carried"])
def test_a_fused_step_has_the_bits_of_one_that_measures_the_energy(shape):
    def series(steps):
        sets = f"wave.steps={steps} wave.lanczos_steps=20 output.receiver_depth=2999 "
        sets += "kernel.tile={} kernel.reads={}".format(*shape.split()) if shape else ""
        sw4ck(HILL, sets=ROUGH + sets, program=EMULATED if shape else PROGRAM)
        return receivers("hill.csv")

    last_measured = series(3)
    assert np.array_equal(last_measured, series(4)[:-1])


def read_with_vtk(path):
    xml = pytest.importorskip("vtkmodules.vtkIOXML")
    from vtkmodules.util.numpy_support import vtk_to_numpy

    reader = xml.vtkXMLPStructuredGridReader()
    reader.SetFileName(str(path))
    reader.Update()
    grid = reader.GetOutput()
    return [
        vtk_to_numpy(array).reshape(14, 13, 18, 3).copy()
        for array in (grid.GetPoints().GetData(), grid.GetPointData().GetArray("u"))
    ]


def test_vtk_reads_the_snapshots_of_any_number_of_ranks():
    snapshots = []
    for ranks, name in ((1, "one"), (6, 'a <b> & "c"')):
        got = report(
            HILL,
            sets=[*ROUGH.split(), "wave.steps=9", f"output.snapshots={name}"],
            ranks=ranks,
            program=PROGRAM,
        )
        assert len(list(Path().glob(f"{name}*.pvts"))) == 3
        snapshots.append(read_with_vtk(f"{name}_000009.pvts"))
    assert np.array_equal(*snapshots)
    points, u = snapshots[0]
    assert 550 < points[0, ..., 2].max() <= 600 and np.allclose(points[-1, ..., 2], -3000)
    place = got["wave"]["receivers"][0]
    at = 0, round(place["y"] / 400), round(place["x"] / 400)
    assert np.allclose(points[at], [place["x"], place["y"], -place["z"]])
    assert np.allclose(
        u[at] * [1, 1, -1],
        np.loadtxt("hill.csv", delimiter=",", skiprows=1)[-1, 1:4],
        rtol=1e-6,
        atol=0,
    )
    tool(
        "plot_wave",
        "--seismograms",
        "hill.csv",
        "--snapshot",
        f"{name}.pvd",
        "-o",
        "wave.png",
    )
    assert Path("wave.png").stat().st_size > 10000


def test_the_exact_solution_is_refused_where_it_does_not_hold():
    assert "needs flat topography" in sw4ck(EXACT, sets="grid.topography=hill", code=2).stderr


@pytest.mark.parametrize(
    "sets, cause",
    [
        ("grid.closures=top", "must be both"),
        ("output.receiver_y=9000", "is outside the grid"),
        ("wave.steps=5 wave.end_time=1", "contradicts wave.steps"),
        ("wave.source_width=1e-3 wave.source_x=3333", "misses every point"),
        ("wave.end_time=1e14", "needs more than"),
    ],
)
def test_impossible_waves_are_refused(sets, cause):
    assert cause in messages(sw4ck(HILL, sets=ROUGH + sets, code=2))[0]
    assert list(Path().iterdir()) == []

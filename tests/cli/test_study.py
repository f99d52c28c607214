"""The commands and tools of a porting study."""

import csv
import json
from pathlib import Path

import pytest
from running import DATA, EMULATED, PROGRAM, report, sw4ck, tool, write_deck


def test_the_fastest_shape_is_taken_and_named():
    got = report(write_deck(), program=EMULATED, env={"EMULATED_HARDWARE": 1})
    fastest = min(got["tuning"], key=lambda trial: trial["ms"])["kernel"]
    assert len(got["tuning"]) > 5 and got["timing"]["kernels"][0]["name"] == fastest
    assert fastest.removesuffix("_sparse") == "sw4ck_fused_{}_{}_b{}".format(
        *(got["deck"][f"kernel.{key}"] for key in ("tile", "reads", "min_blocks"))
    )


def test_a_sweep_marks_and_never_ranks_what_did_not_run():
    varied = (
        "--vary=kernel.tile=16x8,7x7",
        "--vary=run.layout=padded,unpadded",
        "--vary=grid.nx+grid.ny=5,9,9000",
    )
    sw4ck(
        "sweep",
        write_deck(),
        *varied,
        "--json=sweep.json",
        "--csv=sweep.csv",
        sets="kernel.reads=tensor",
        program=EMULATED,
        env={"EMULATED_HARDWARE": 1},
    )
    rows = json.loads(Path("sweep.json").read_text())["rows"]
    assert [row["status"] for row in rows] == ["ok"] * 2 + ["does not fit"] * 4 + [
        "invalid",
        "invalid",
        "does not fit",
    ] * 2
    assert sorted(row["rank"] for row in rows[:2]) == [1, 2] and rows[1]["points"] == 9 * 9 * 13
    assert all(
        row["rank"] is None and row["median_ms"] is None and row["message"] for row in rows[2:]
    )
    with open("sweep.csv") as file:
        assert [row["status"] for row in csv.DictReader(file)] == [row["status"] for row in rows]
    tool("plot_sweep", "sweep.json", "-o", "sweep.png")
    assert Path("sweep.png").stat().st_size > 10000


@pytest.mark.parametrize(
    "vary, cause",
    [
        ("grid.nx=4,x", "not a number"),
        ("grid.mx=4", "unknown key"),
        ("grid.nz=2,3", "no configuration ran"),
    ],
)
def test_bad_sweeps(vary, cause):
    assert cause in sw4ck("sweep", write_deck(), "--vary", vary, code=2).stderr


def test_nothing_ranks_or_compares_simulated_times():
    assert (
        report(write_deck(), sets="run.backend=cpu", program=EMULATED)["machine"]["simulated"]
        is False
    )
    text = sw4ck("deck.in", "--json=fast.json", program=EMULATED).stdout
    assert "executed in software, not on hardware" in text and "Figure of merit" not in text
    run = json.loads(Path("fast.json").read_text())
    assert run["machine"]["simulated"] is True and run["tuning"] == []
    run["timing"]["median_ms"] *= 10
    Path("slow.json").write_text(json.dumps(run))
    assert "%)" not in tool("compare", "fast.json", "slow.json").stdout
    sw4ck("sweep", "deck.in", "--vary=run.backend=hip,cpu", "--json=sweep.json", program=EMULATED)
    rows = json.loads(Path("sweep.json").read_text())["rows"]
    assert [(row["simulated"], row["rank"]) for row in rows] == [(True, None), (False, 1)]
    tool("report", "fast.json", "slow.json", "-o", "page.html")
    assert "Median (ms)" not in Path("page.html").read_text()


@pytest.mark.parametrize("nx, reads", [(38, "tensor"), (37, "skewed")])
def test_a_tensor_map_in_doubt_leads_to_another_shape(nx, reads):
    def chosen(sets="", **env):
        sets = f"run.layout=unpadded grid.nx={nx} grid.ny=12 {sets}"
        return report(write_deck(), sets=sets, program=EMULATED, env=env)["deck"]["kernel.reads"]

    assert chosen() == reads
    assert chosen(EMULATED_REFUSES_MAPS=1) == chosen(EMULATED_SM=100) == "staged"
    large = chosen("grid.ny=60 verify.points=none", EMULATED_SM=100)
    assert large == ("tensor" if reads == "tensor" else "staged")


def test_a_shape_that_spills_runs_only_if_it_is_asked_for():
    env = {"EMULATED_SPILLING": "sw4ck_fused_16x8_tensor_b2_sparse"}
    for sets in ("", "kernel.reads=tensor kernel.tables=sparse kernel.tile=16x8"):
        got = report(write_deck(), sets=sets, program=EMULATED, env=env)
        assert (got["timing"]["kernels"][0]["name"] in env.values()) == bool(sets)


def test_compare_fails_past_its_threshold():
    old = DATA / "report-schema-1.json"
    slower = json.loads(old.read_text())
    slower["timing"]["median_ms"] *= 1.2
    slower["build"]["compilers"]["c"] = "another"
    Path("new.json").write_text(json.dumps(slower))
    output = tool("compare", old, "new.json", code=1).stdout
    assert "+20.0%" in output and "build.compilers.c: " in output
    tool("compare", old, "new.json", "--threshold=25")
    tool("compare", "new.json", old)
    assert "not JSON" in tool("compare", old, write_deck(), code=2).stderr


def test_devices_are_listed_also_for_an_index_that_does_not_exist():
    options = {"program": EMULATED, "env": {"EMULATED_DEVICES": 2}}
    listed = [
        (d["backend"], d["index"], d["has_code"]) for d in report("devices", **options)["devices"]
    ]
    assert listed == [("cpu", 0, True), ("hip", 0, True), ("hip", 1, True)]
    assert (
        sw4ck(write_deck(), sets="run.device=2", code=2, **options).stderr.count("emulated GPU")
        == 2
    )


def test_gpu_probes_are_right():
    probes = report(
        "probe", sets="run.repeats=1 run.warmup=0", program=EMULATED, env={"EMULATED_MEGABYTES": 1}
    )["probes"]
    assert {p["name"] for p in probes} == {
        "copy",
        "axpy",
        "max",
        "dgemv",
        "transpose",
        "fma",
        "launch",
        "h2d",
        "d2h",
    }
    assert all(p["verified"] and p["rate"] > 0 for p in probes)


def test_cpu_probes_make_a_roofline():
    sw4ck("probe", "--json=probe.json", sets="run.repeats=1 run.backend=cpu")
    assert all(
        p["verified"] and p["rate"] > 0
        for p in json.loads(Path("probe.json").read_text())["probes"]
    )
    tool("plot_roofline", "probe.json", DATA / "report-schema-1.json", "-o", "roof.png")
    assert Path("roof.png").stat().st_size > 10000


def test_the_benchmark_times_a_peer_that_prints_five_kernels():
    Path("peer").write_text("#!/bin/sh\nfor k in 1 2 3 4 5; do echo Kernel $k time 2; done\n")
    Path("peer").chmod(0o755)
    row = tool("benchmark", PROGRAM, "9x8x12", "--llnl=peer").stdout.splitlines()[1].split()
    assert row[0] == "9x8x12" and row[4] == "10.000"

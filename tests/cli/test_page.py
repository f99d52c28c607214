"""tools/report.py and compare.py on a mix of reports, and the page as a browser has it."""

import copy
import csv
import html
import json
import re
import shutil
from pathlib import Path

import pytest
from running import DATA, PROGRAM, execute, report, sw4ck, tool, unavailable, write_deck

HOSTILE = '<img src=x onerror="document.title=1">&$x^$'


def store(name, run, ms, ranks=1, **deck):
    run = copy.deepcopy(run)
    run["timing"] |= {"median_ms": ms, "min_ms": ms / 2, "max_ms": ms * 2}
    run["ranks"] = ranks
    run["deck"] |= {"mpi.px": ranks} | {key.replace("_", "."): v for key, v in deck.items()}
    Path(f"{name}.json").write_text(json.dumps(run))


@pytest.fixture
def study():
    run = report(write_deck())
    run["machine"]["cpu"] = HOSTILE
    store("one", run, 8)
    store("four", run, 4, ranks=4)
    store("weak1", run, 3, grid_sizes="per_rank")
    store("weak2", run, 4, ranks=2, grid_sizes="per_rank")
    store("other", run, 1, grid_nx=5)
    store("wrong", run | {"verify": {"passed": False, "failures": [HOSTILE]}}, 0.5)
    for name, spills in (("built", 0), ("rebuilt", 507)):
        rows = [{"kernel": HOSTILE, "arch": "gfx906", "registers": 9, "spills": spills}]
        Path(f"{name}.json").write_text(json.dumps({"schema": 1, "resources": rows}))
    sw4ck("sweep", "deck.in", "--vary=grid.nz=2,12,14", "--json=sweep.json")
    return [*sorted(Path().glob("*.json")), DATA / "report-schema-1.json"]


def tables_by_heading(page):
    return {
        heading: [re.findall("<td.*?>(.*?)</td>", row) for row in body.split("<tr>")[2:]]
        for heading, body in re.findall(r"<h[23]>([^<]*)</h[23]>(.*?)(?=<h[23]>|\Z)", page, re.S)
    }


def test_the_page_in_a_browser(study):
    tool("report", *study, "-o", "study.html", "--sw4ck", PROGRAM)
    if not shutil.which("chromium"):
        unavailable("it needs chromium")
    count = "[...document.images].filter(i => i.naturalWidth).length"
    script = f"<script>onload = () => document.body.append(`drawn ${{{count}}}`)</script>"
    Path("probed.html").write_text(Path("study.html").read_text() + script)
    options = "--headless", "--no-sandbox", "--user-data-dir=profile", "--dump-dom"
    dom = execute("chromium", *options, "--disable-background-networking", "probed.html").stdout
    assert "<title>An sw4ck study</title>" in dom and "&lt;img src=x" in dom
    assert "drawn 4" in dom and dom.count("<img") == dom.count('src="data:') == 4
    tables = tables_by_heading(dom)
    ranked = [[row[1] for row in rows] for name, rows in tables.items() if "Problem" in name]
    assert ["four", "one"] in ranked and ["other"] in ranked and "wrong" not in str(ranked)
    assert tables["Runs that are not ranked"][0][:2] == ["wrong", "FAILED"]
    efficiency = {name[:4]: rows[-1][-1] for name, rows in tables.items() if "scaling:" in name}
    assert efficiency == {"Stro": "50", "Weak": "75"}
    assert tables["From built to rebuilt"][0][2:] == ["spills", "0", "507", "WORSE"]


def test_the_page_opens_with_a_conclusion_and_leaves_out_what_did_not_run():
    run = report(write_deck())
    run["timing"]["stream_ms"] = 1
    long_name = "void forall<Tag<1>, outer(int, double*)::{lambda(int)#1}>(Tag<1>, int)"
    unit = {"arch": "gfx906", "registers": 64, "spill_unit": "VGPRs"}
    spilling = unit | {"kernel": long_name, "spills": 9, "cause": "launch_bound", "advice": "Less."}
    clean, idle = (unit | {"kernel": name, "spills": 0} for name in ("clean", "idle"))
    run["resources"] = [spilling, clean, idle | {"spills": 5}]
    for name, ms, row in (("tight", 6, spilling), ("loose", 2, clean), ("other", 3, clean)):
        run["timing"]["kernels"][0]["resources"] = row
        store(name, run, ms)
    tool("report", "tight.json", "loose.json", "other.json", "-o", "page.html")
    text = Path("page.html").read_text()
    opening = html.unescape(text[: text.index("<h2>")])
    assert re.search(r"Made on \d{4}-\d\d-\d\d from 3 report", opening)
    assert "the fastest is loose, at 2 ms. It is 1.50 times as fast as the next, other" in opening
    assert "3.00 times the slowest, tight. It takes 2.00 times as long as the memory" in opening
    assert (
        "1 spill or use scratch. forall<Tag<1>, {lambda#1}> does so because the launch" in opening
    )
    assert 'alt="Spills against time"' in text and "Note 1. Less." in text
    assert ">idle<" not in text and "SGPR spills" not in text


def test_compare_takes_any_mix_and_judges_within_a_problem(study):
    output = tool("compare", *study, "--sw4ck", PROGRAM, code=1).stdout
    assert "wrong failed verification" in output and "grid.nz 14" in output
    assert "one is more than 5% slower than four" in output
    assert "another problem" in tool("compare", "other.json", "one.json").stdout


def test_a_run_has_one_figure_of_merit_in_text_json_and_csv():
    text = sw4ck(write_deck(), "--json=run.json", "--csv=run.csv").stdout
    merit = json.loads(Path("run.json").read_text())["figure_of_merit"]["value"]
    (row,) = csv.DictReader(Path("run.csv").read_text().splitlines())
    assert merit == pytest.approx(37 * 21 * 13 / float(row["median_ms"]) / 1e3)
    assert f"Figure of merit: point rate = {merit:.6g} million points/s" in text

"""For each cause: compile a kernel, follow the advice, compile again, and see it gone."""

import re
from pathlib import Path

import pytest
from compilers import ARCHS, DEVICE, KERNELS, NVCC, SOURCE, clang, compile_for, for_amd, rows_of
from running import PROGRAM, report, sw4ck, tool

pytestmark = pytest.mark.parametrize("arch", ("sm_80", "sm_90", "sm_120") if NVCC else ARCHS)
LOOKUP = KERNELS / "lookup.hip"


def diagnosed(arch, kernel, *flags, source=SOURCE):
    compile_for(arch, "k.o", *flags, source=source)
    return rows_of("k.o", f"--kernel={kernel}", "--check", code=1)[kernel]


def cured(arch, kernel, *flags, source=SOURCE):
    compile_for(arch, "k.o", *flags, source=source)
    row = rows_of("k.o", f"--kernel={kernel}", "--check")[kernel]
    assert row["cause"] is None and row["advice"] is None
    return row


@pytest.mark.parametrize(
    "bound, cause",
    [
        ("", "no_launch_bound"),
        ("__launch_bounds__(768)", "launch_bound"),
        ("__launch_bounds__(256,4)", "launch_bound"),
    ],
)
def test_a_bound(arch, bound, cause):
    flags = ["-DKEPT=56", *(["-maxrregcount=64"] if NVCC and not bound else [])]
    Path("bound.h").write_text(f"#define BOUND {bound}\n")
    row = diagnosed(arch, "crowded", "-include", "bound.h", *flags)
    assert row["cause"] == cause and ("second argument" in row["advice"]) == ("," in bound)
    (advised,) = re.findall(r"(?:Add|Use) (__launch_bounds__\(.*?\))", row["advice"])
    before, least = re.findall(r"may fall from (\S+) to (\S+)", row["advice"])[0]
    Path("bound.h").write_text(f"#define BOUND {advised}\n")
    after = cured(arch, "crowded", "-include", "bound.h", *flags)["occupancy"]
    assert float(least) <= after < float(before) == row["occupancy"]


def test_a_full_register_file(arch):
    Path("bound.h").write_text("#define BOUND __launch_bounds__(256, 1)\n")
    row = diagnosed(arch, "crowded", "-include", "bound.h", "-DKEPT=150")
    assert row["cause"] == "register_file" and "fewer values live" in row["advice"]
    cured(arch, "crowded", "-include", "bound.h", "-DKEPT=56")


def test_a_private_array(arch):
    row = diagnosed(arch, "lookup", source=LOOKUP)
    assert (row["cause"], row["spills"]) == ("private_array", 0) and "Unroll" in row["advice"]
    got = report("resources", "k.o", "--kernel=lookup", "--where", "--annotate")
    assert got["sites"] == [] and not any(line["stores"] or line["loads"] for line in got["lines"])
    assert "sum * table[n]" in LOOKUP.read_text().splitlines()[got["arrays"][0]["line"] - 1]
    cured(arch, "lookup", "-DUNROLLING=96", source=LOOKUP)


def test_a_call(arch):
    row = diagnosed(arch, "caller", source=LOOKUP)
    assert row["cause"] == "calls" and "__forceinline__" in row["advice"]
    cured(arch, "caller", "-DINLINING=always_inline", source=LOOKUP)


def test_the_annotated_source_has_every_spill_on_its_line(arch):
    compile_for(arch, "k.o")
    text = sw4ck("resources", "k.o", "--where", "--annotate", "--json=k.json").stdout
    got = report("resources", "k.o", "--where", "--annotate", "--kernel=crowded")
    for field in ("stores", "loads"):
        assert sum(row[field] for row in got["lines"]) == sum(row[field] for row in got["sites"])
    (inner,) = (row for row in got["lines"] if "kept[n] = mix(" in (row["text"] or ""))
    assert inner["loop_depth"] == 2 and inner["live_registers"] > 48
    assert re.search(rf"\d +2 +{inner['line']} \| +for \(int n", text)
    tool("report", "k.json", "-o", "k.html", "--sw4ck", PROGRAM)
    page = Path("k.html").read_text()
    assert "n &lt; KEPT" in page and 'class="marked"' in page and "Capped at" in page


@for_amd
@pytest.mark.parametrize("kind", ["float", "volatile float"])
def test_an_array_beside_spills_is_told_apart_or_said_not_to_be(arch, kind):
    array = f"{kind} t[200]; t[3] = 1; t[rounds] = 2; values[1] = t[5] + t[rounds / 2];"
    Path("k.hip").write_text(
        SOURCE.read_text().replace("double kept[KEPT];", f"double kept[KEPT]; {array}")
    )
    for output, stage in (("k.s", "-S"), ("k.co", "-c")):
        clang(output, *DEVICE, stage, archs=[arch], source="k.hip")
    marked = report("resources", "k.s", "--where")
    spills = [site for site in marked["sites"] if site["kind"] == "scratch"]
    assert sum(site["stores"] for site in spills) == Path("k.s").read_text().count("Folded Spill")
    assert marked["arrays"] and not any(site["may_be_array"] for site in spills)
    bare = [
        site
        for site in report("resources", "k.co", "--where")["sites"]
        if site["kind"] == "scratch"
    ]
    is_exact = sum(site["stores"] for site in bare) == sum(site["stores"] for site in spills)
    assert is_exact or "may be a private array's" in sw4ck("resources", "k.co", "--where").stdout

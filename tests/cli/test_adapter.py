"""The adapter for SW4, linked by its installed flags into a stand-in for SW4."""

import re
from pathlib import Path

import pytest
from running import BUILD, ROOT, execute
from sw4_linking import SOURCES, installed_link_flags
from sw4_values import assert_values_of_sw4

GPU_STAND_IN = BUILD / "tests/sw4-gpu-emulated"
ACTIVE = r"sw4ck: the adapter is active, with \w+ kernels and {} thread\(s\) a rank\n"


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    flags = installed_link_flags("sw4ck-sw4", folder)
    return lambda *words, code=0: execute("c++", *words, *flags, code=code)


def compile_stand_in(*flags, sources=SOURCES):
    execute("c++", "-std=c++23", f"-I{ROOT}/src", "-c", *flags, *sources)
    return [source.with_suffix(".o").name for source in sources]


@pytest.fixture(scope="module")
def stand_in(link, tmp_path_factory):
    program = tmp_path_factory.mktemp("stand-in") / "sw4"
    link("-std=c++23", "-fopenmp", f"-I{ROOT}/src", *SOURCES, "-o", program)
    return program


@pytest.mark.parametrize("threads", [1, 3])
def test_it_gives_the_values_of_sw4_or_leaves_the_call_to_it(stand_in, threads):
    result = execute(stand_in, env={"OMP_NUM_THREADS": threads})
    assert_values_of_sw4(result.stdout, "sw4-routines.txt")
    # A work space a thread, and one list of ones.
    assert re.fullmatch(ACTIVE.format(threads) + f"allocations {threads + 1}\n", result.stderr)


def test_only_rank_0_says_that_it_is_active(stand_in):
    assert "active" not in execute(stand_in, env={"PMI_RANK": 1, "PMI_SIZE": 2}).stderr


def test_it_starts_no_threads_without_openmp(link):
    link(*compile_stand_in())
    result = execute("./a.out", env={"OMP_NUM_THREADS": 3})
    assert re.fullmatch(ACTIVE.format(1) + "allocations 2\n", result.stderr)


def test_link_time_optimisation_works_or_stops_the_link(link, stand_in):
    link("-O1", "-flto", *compile_stand_in("-O1", "-flto", "-ffat-lto-objects"))
    assert execute("./a.out").stdout.count("own ") == execute(stand_in).stdout.count("own ")
    assert "-ffat-lto-objects" in link("-flto", *compile_stand_in("-flto"), code=1).stderr


@pytest.mark.parametrize(
    "edit, kind",
    [
        (("double", "float"), "single precision"),
        (("_ci", ""), "other arguments"),
        (("curvilinear4sg_ci(BOUNDS,", "curvilinear4sg_ci(BOUNDS, THREE,"), "GPU branch"),
    ],
)
def test_a_program_that_it_is_not_for_stops_as_it_starts(link, edit, kind):
    for name in ("routines.h", "routines.cpp"):
        Path(name).write_text((SOURCES[0].parent / name).read_text().replace(*edit))
    Path("main.cpp").write_text('extern "C" int puts(const char *); int main() { puts("ran"); }')
    link("main.cpp", "routines.cpp")
    result = execute("./a.out", code=1)
    assert kind in result.stderr and not result.stdout


def test_the_check_passes_what_is_right_and_names_what_never_ran(link):
    call = "dpdmtfortatt_ci(1, 9, 1, 9, 1, 9, zeros, zeros, zeros, 2)"
    main = f"double zeros[3 * 729]; int main(int count, char **) {{ if (count > 1) {call}; }}"
    Path("main.cpp").write_text(f'#include "{SOURCES[1].with_suffix(".h")}"\n{main}')
    link("main.cpp", SOURCES[1])
    assert "called none of the routines" in execute("./a.out").stderr
    errors = execute("./a.out", "call", env={"SW4CK_CHECK": 1}).stderr
    assert "rank 0: dpdmtfortatt_ci: 1 calls compared" in errors
    assert errors.count("never called") == 14


@pytest.mark.parametrize("on_gpu", [False, True])
def test_the_check_sees_that_the_stand_ins_compute_nothing(stand_in, on_gpu):
    result = execute(GPU_STAND_IN if on_gpu else stand_in, env={"SW4CK_CHECK": 1}, code=1)
    assert "rank 0: curvilinear4sg_ci differs from SW4's" in result.stderr
    assert all(line.startswith("own ") for line in result.stdout.splitlines())
    tally = r"(\d+) calls compared, worst difference (\S+).* (\d+) left"
    tallies = re.findall(tally, result.stderr)
    operators = [(13, 0), (26, 13), (13, 0), (33, 0), (20, 0)]
    damping = [(7, 1), (7, 1), (6, 1), (6, 1)]
    updates = [(7, 0), (7, 0), (7, 0), (7, 2), (7, 2), (7, 0)]
    assert [(int(ours), int(left)) for ours, _, left in tallies] == operators + damping + updates
    assert all(float(worst) > 0.01 for _, worst, _ in tallies)


def test_an_error_stops_the_run_with_a_message(stand_in):
    result = execute(stand_in, "without memory", code=1)
    assert "sw4ck: " in result.stderr and "no memory" in result.stderr and not result.stdout


def test_the_gpu_adapter_gives_the_values_of_its_branch():
    result = execute(GPU_STAND_IN)
    assert_values_of_sw4(result.stdout, "sw4-gpu-routines.txt")
    assert "the adapter is active, with hip kernels on emulated GPU" in result.stderr


def test_the_gpu_adapter_waits_only_where_sw4_does_and_allocates_once():
    trace = execute(GPU_STAND_IN, env={"EMULATED_TRACE": 1}).stdout
    assert trace.count("allocate ") == 2  # the tables, and a list of ones
    for line in trace.splitlines():
        name, number, letter, _ = re.sub("^(wait |allocate |own )*", "", line).split()
        zeroes = name in ("top-window", "bottom-window") and letter == "="
        is_sixth_order = "damping" in name and number == "6" and "foreign" not in name
        sw4_waits = name == "cartesian" or letter == "a" or zeroes or is_sixth_order
        assert ("wait " in line) == sw4_waits, line


def test_the_gpu_adapter_refuses_the_master_branch():
    result = execute(BUILD / "tests/sw4-master-emulated", code=1)
    assert "master branch, which needs sw4ck-sw4," in result.stderr and not result.stdout


def test_a_failure_of_the_device_stops_the_run():
    assert "sw4ck: " in execute(GPU_STAND_IN, env={"EMULATED_LAUNCHES": 5}, code=1).stderr

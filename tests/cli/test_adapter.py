"""The adapter for SW4, linked by its installed flags into a stand-in for SW4."""

import re
import shlex

import pytest
from running import BUILD, DATA, ROOT, execute

GIVEN = [line.rsplit(" ", 1) for line in (DATA / "sw4-routines.txt").read_text().splitlines()]


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapter")
    execute("cmake", "--install", BUILD, "--prefix", folder)
    env = {"PKG_CONFIG_PATH": next(folder.rglob("sw4ck-sw4.pc")).parent}
    flags = shlex.split(execute("pkg-config", "--libs", "sw4ck-sw4", env=env).stdout)
    sources = (ROOT / "tests/sw4_stand_in").glob("*.cpp")
    execute("c++", "-std=c++23", f"-I{ROOT}/src", *sources, "-o", folder / "sw4", *flags)
    return folder / "sw4"


@pytest.mark.parametrize("threads", [1, 3])
def test_it_gives_the_values_of_sw4_or_leaves_the_call_to_it(stand_in, threads):
    result = execute(stand_in, env={"OMP_NUM_THREADS": threads})
    lines = result.stdout.splitlines()
    assert len(lines) == len(GIVEN) == 146
    for line, (call, value) in zip(lines, GIVEN):
        if call.startswith("foreign"):
            assert line.startswith(f"own {call}")
        else:
            assert line.startswith(call)
            assert float(line.split()[-1]) == pytest.approx(float(value), rel=1e-11)
    # A work space a thread, and one list of ones.
    assert result.stderr == f"allocations {threads + 1}\n"


def test_the_check_sees_that_the_stand_ins_compute_nothing(stand_in):
    result = execute(stand_in, env={"SW4CK_CHECK": 1})
    assert all(line.startswith("own ") for line in result.stdout.splitlines())
    tally = r"(\d+) calls compared, worst difference (\S+).* (\d+) left"
    tallies = re.findall(tally, result.stderr)
    operators = [(12, 0), (24, 12), (12, 0), (12, 9), (9, 0)]
    damping = [(3, 2), (3, 2)]
    updates = [(6, 1), (6, 1), (6, 1), (6, 3), (6, 3), (6, 1)]
    assert [(int(ours), int(left)) for ours, _, left in tallies] == operators + damping + updates
    assert all(float(worst) > 0.01 for _, worst, _ in tallies)


def test_an_error_stops_the_run_with_a_message(stand_in):
    result = execute(stand_in, "without memory", code=1)
    assert "sw4ck: " in result.stderr and "no memory" in result.stderr and not result.stdout

"""After a page fault, AMD's chips replay a run of loads. None may have overwritten an address."""

import re

import pytest
from running import BUILD, report, write_deck
from software import LAUNCHER, on_each_architecture

LOOK_BACK = 5  # instructions, as in LLVM's own check
MEMORY = re.compile(r"\s*(global|flat|buffer|scratch)_(load|store|atomic)\S*\s+([^/]*)")


def registers_in(text):
    return {
        (bank, number)
        for bank, low, high in re.findall(r"\b([va])\[?(\d+)(?::(\d+))?", text)
        for number in range(int(low), int(high or low) + 1)
    }


def hazards_in(listing):
    found, run = [], []
    for line in listing.splitlines():
        access = MEMORY.match(line)
        if not access:
            run = [] if re.match(r"\s*[a-z]+_\w+(\s|$)", line) else run
            continue
        first, _, rest = access[3].partition(",")
        loads = access[2] == "load"
        written = registers_in(first) if loads else set()
        run = [*run[-LOOK_BACK:], (written, registers_in(rest if loads else access[3]))]
        writes, reads = (set().union(*side) for side in zip(*run))
        if any(written for written, _ in run[:-1]) and writes & reads:
            found.append(line.strip())
    return found


@pytest.mark.parametrize(
    "code, count",
    [
        ("global_load_dwordx2 v[0:1], v[2:3], off|global_load_dwordx2 v[4:5], v[4:5], off", 1),
        ("global_load_dword v0, v7, s[0:1]|global_load_dwordx2 v[6:7], v2, s[0:1]", 1),
        ("global_load_dword v0, v7, s[0:1]|s_nop 0|global_load_dwordx2 v[6:7], v7, s[0:1]", 0),
        ("global_load_dword v0, v7, s[0:1]|global_load_dword v1, v7, s[2:3]", 0),
    ],
)
def test_the_search_finds_what_it_should(code, count):
    assert len(hazards_in(code.replace("|", "\n"))) == count


@on_each_architecture
def test_no_kernel_has_the_hazard(arch):
    report(arch, write_deck(), program=LAUNCHER)  # which unpacks the code
    listings = list(max((BUILD / "tests/amd").glob(f"{arch}-*")).glob("sw4ck_*"))
    assert sum("carried" in path.name for path in listings) >= 4
    found = {path.name: hazards_in(path.read_text()) for path in listings}
    assert {name: lines for name, lines in found.items() if lines} == {}

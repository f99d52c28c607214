"""Decks as people write them."""

import json
from pathlib import Path

import pytest
from benchmark import positional_deck
from running import DATA, EMULATED, INPUTS, messages, report, sw4ck, write_deck

CLEAN = (
    "[grid]\nnx = 9\nny = 7\nnz = 14\ndepth = 1000\nwarp = 0.001\n"
    "[material]\ninterfaces = 200 500\n[problem]\nupdate = add\n"
)
POSITIONAL = positional_deck((6, 5, 12), (9, 7, 14))


def outcome(text, sets=""):
    got = report(write_deck(text), sets=sets)
    return got["deck"], got["norms"]


def refusal(text, sets="", **options):
    # The sanitised build, so that bad input is also seen to do no harm.
    (message,) = messages(sw4ck(write_deck(text), sets=sets, program=EMULATED, code=2, **options))
    return message


SPELLINGS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "tabs": CLEAN.replace(" ", "\t"),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "indented": CLEAN.replace("\n", "\n    "),
    "upper case": CLEAN.upper(),
    "comment lines": "# nx = 1\n" + CLEAN.replace("\n", "\n; it's [not] = 2\n"),
    "hash after values": CLEAN.replace("\n", " # it's so\n"),
    "semicolon after values": CLEAN.replace("\n", "\t; so\n"),
    "comment without a space": CLEAN.replace("\n", "#so\n").replace("9#", "9;"),
    "long comments": CLEAN.replace("\n", " # " + "nx = 1 " * 999 + "\n"),
    "latin-1 comment": b"# d\xe9j\xe0\n" + CLEAN.encode(),
    "quotes": CLEAN.replace("add", '"add" # "x"')
    .replace("= 9", "= '9'")
    .replace("200 500", '"200 500"'),
    "no final newline": CLEAN.strip(),
    "exponents": CLEAN.replace("1000", "1e3").replace("0.001", "1.0d-3"),
    "spaced section": CLEAN.replace("[grid]", "[ grid ]"),
    "list with commas": CLEAN.replace("200 500", "200, 500"),
    "full names": "grid.nx = 9\n" + CLEAN.replace("nx = 9\n", ""),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_give_the_same_result(spelling):
    assert outcome(SPELLINGS[spelling]) == outcome(CLEAN)


def test_the_locale_does_not_matter():
    assert report(write_deck(CLEAN), env={"LC_ALL": "de_DE.UTF-8"})["deck"]["grid.warp"] == 0.001


@pytest.mark.parametrize(
    "old, new, expected",
    [
        ("depth", "dept", ":5: unknown key grid.dept; did you mean grid.depth?"),
        ("update", "repeats", ":10: unknown key problem.repeats; did you mean run.repeats?"),
        ("ny", "NX", ":3: grid.nx is given twice, first on line 2"),
        ("0.001", "0,001", ":6: grid.warp = 0,001: write a decimal point"),
        ("200 500", "200,500", ":8: material.interfaces = 200,500: write a decimal point"),
        ("1000", "1000m", ":5: grid.depth = 1000m: not a number"),
        ("= 9", "= 9 9", ":2: grid.nx = 9 9: not a number"),
        ("= 9", "= 0x9", ":2: grid.nx = 0x9: not a number"),
        ("= 9", "= 9.5", ":2: grid.nx = 9.5: not a whole number"),
        ("= 9", "= 9.000", ":2: grid.nx = 9.000: ambiguous"),
        ("= 9", "= 9.200", ":2: grid.nx = 9.200: not a whole number"),
        ("1000", "NaN", ":5: grid.depth = NaN: not a number"),
        ("1000", "1e999", ":5: grid.depth = 1e999: too large"),
        ("= 9", "= 99999999999", ":2: grid.nx = 99999999999: must be from 1 to"),
        ("= 9", "= 0", ":2: grid.nx = 0: must be from 1 to"),
        ("= add", "=", ":10: problem.update = : a value is missing"),
        ("add", "plus", ":10: problem.update = plus: must be one of: subtract add assign"),
        ("nx = 9", "nx 9", ":2: expected `key = value`"),
        ("[material]", "[material", ":7: expected a [section]"),
        ("nx = 9\n", "", ": grid.nx is required"),
        ("= 14", "= 11", ":4: grid.nz = 11, but these grid.closures need 12"),
        ("add", "add" + " x" * 200, ":10: longer than"),
        (
            "add\n",
            "add\n[wave]\nsteps = 5\n",
            ":12: wave.steps would be ignored: it needs run.mode = wave",
        ),
        ("add\n", "add\n[run]\nmode = wave\n", ":10: problem.update would be ignored"),
        ("add\n", "add\nfill = random\n", ":5: grid.depth would be ignored"),
        ("add\n", "add\n[mpi]\npx = 2\n", ":12: mpi.px allows no split"),
        ("0.001", "400", ":6: grid.warp folds the grid at x = "),
        (
            "warp = 0.001",
            "topography = hill\ntopography_height = -2000",
            ":7: grid.topography_height folds the grid at x = ",
        ),
        ("500\n", "500\nvp = 4000 2100 4000\n", ":9: material.vp is unphysical in layer 2"),
        ("500\n", "500\nvs = 1 2\n", ":9: material.vs has 2 values for 3 layer"),
        ("200 500", "500 200", ":8: material.interfaces must increase"),
    ],
)
def test_mistakes_are_named_with_their_line(old, new, expected):
    assert refusal(CLEAN.replace(old, new)).startswith("sw4ck: deck.in" + expected)


@pytest.mark.parametrize("content", [b"\x7fELF\0\0", CLEAN.encode("utf-16")])
def test_binary_files_are_refused(content):
    assert "deck.in: this is a binary or UTF-16 file" in refusal(content)


@pytest.mark.parametrize(
    "path, cause", [("absent.in", "No such file"), (".", "Is a directory"), ("/dev/zero", "binary")]
)
def test_what_is_not_a_deck_is_refused(path, cause):
    assert cause in sw4ck(path, code=2).stderr


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("", "no deck is named"),
        ("deck.in deck.in", "too many"),
        ("deck.in --frob", "unknown option --frob"),
        ("deck.in --set", "--set needs a value"),
        ("deck.in --set grid.nx", "expected SECTION.KEY=VALUE"),
        ("deck.in --set wave.cfl=1", "command line: wave.cfl would be ignored"),
        ("deck.in --set run.backend=cpu --set kernel.tile=16x8", "kernel.tile would be ignored"),
        ("deck.in --where", "--where does not apply"),
        ("deck.in --json ./deck.in", "would be overwritten"),
        ("probe --set grid.nx=1", "ignored by probe"),
    ],
)
def test_bad_command_lines(arguments, cause):
    write_deck(CLEAN)
    assert cause in sw4ck(*arguments.split(), code=2).stderr


def test_keys_that_an_override_makes_idle_are_dropped_with_a_note():
    got = report(INPUTS / "hill.in", sets="grid.nx=8 grid.ny=8 grid.topography=flat")
    assert (
        "grid.topography_height" not in got["deck"]
        and "topography_height is not used" in got["notes"][0]
    )


def test_the_resolved_deck_gives_the_same_run():
    deck, norms = outcome(CLEAN)
    lines = [
        f"{key} = {' '.join(map(repr, value)) if isinstance(value, list) else value}"
        for key, value in deck.items()
        if value is not None
    ]
    assert outcome("\n".join(lines)) == (deck, norms)


def test_every_key_is_in_the_help_and_the_manual():
    keys = [
        line.split()[0] for line in sw4ck("--help").stdout.split("defaults:\n")[1].splitlines()[::2]
    ]
    manual = (INPUTS.parent / "docs" / "deck.md").read_text()
    assert len(keys) > 50 and [key for key in keys if f"`{key}`" not in manual] == []


def test_positional_deck_runs_its_last_data_set_or_the_one_named():
    ini = "[grid]\nnx={}\nny={}\nnz={}\n[problem]\nfill=sw4ck\n"
    assert outcome(POSITIONAL)[1] == outcome(ini.format(9, 7, 14))[1]
    assert outcome(POSITIONAL, "grid.ny=8 problem.dataset=1")[1] == outcome(ini.format(6, 8, 12))[1]
    assert outcome(
        "\ufeff\n" + POSITIONAL.replace("\n", " \r\n\r\n").replace(" ", "\t")
    ) == outcome(POSITIONAL)
    assert outcome(POSITIONAL.replace("0 1 1 -2", "0 0 1 -2"))[0]["grid.closures"] == "bottom"
    assert "the deck has 2" in refusal(POSITIONAL, "problem.dataset=3")


@pytest.mark.parametrize(
    "text, expected",
    [
        ("".join(POSITIONAL.splitlines(True)[:20]), ":20: the deck ends after 3 of"),
        (POSITIONAL[:-9], ":32: after its name, an array's line needs exactly 17"),
        (
            POSITIONAL.replace("a_Mu 1 1 13", "a_Mu 1 1 14"),
            ":19: the array's sizes, bounds or strides contradict",
        ),
        (POSITIONAL.replace("17 14 3", "17 15 3"), ":17: kfirst and klast"),
        (POSITIONAL.replace("0 0 0 0 1", "1 0 0 0 1"), ":1: the first four flags"),
        (POSITIONAL.replace("17 14 3", "17 14x 3"), ":17: 14x is not a whole number"),
    ],
)
def test_positional_mistakes(text, expected):
    assert refusal(text).startswith("sw4ck: deck.in" + expected)


def test_a_stored_report_of_schema_1_still_has_its_deck_and_result():
    stored = json.loads(Path(DATA / "report-schema-1.json").read_text())
    got = report(DATA / "deck-schema-1.in")
    assert stored.keys() <= got.keys() and stored["deck"].keys() <= got["deck"].keys()
    assert got["norms"]["l2_lu"] == pytest.approx(stored["norms"]["l2_lu"], rel=1e-12)

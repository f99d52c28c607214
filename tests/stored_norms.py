"""The norms that SW4's own routine gives."""

import csv

import pytest
from running import DATA

LINES = (DATA / "reference-norms.tsv").read_text().splitlines()
ROWS = list(csv.DictReader((line for line in LINES if line[0] != "#"), delimiter="\t"))


def points_of(row):
    return int(row["nx"]) * int(row["ny"]) * int(row["nz"])


SMALL_ROWS = [row for row in ROWS if points_of(row) < 1e6]


def deck_of(row):
    return (
        "[grid]\nnx={nx}\nny={ny}\nnz={nz}\nclosures={closures}\n"
        "[problem]\nfill={fill}\nseed={seed}\nupdate={update}\n[run]\nrepeats=1\nwarmup=0\n"
    ).format(**row)


def assert_stored_norms(got, row):
    norms, tolerance = got["norms"], 1e-12 if row["fill"] == "random" else 1e-9
    assert got["verify"]["passed"]
    assert norms["sum_squares"] == pytest.approx(float(row["sum_squares"]), rel=1e-12, abs=0)
    expected = [float(row[name]) for name in ("min", "max", "l2_lu1", "l2_lu2", "l2_lu3")]
    assert [norms["min"], norms["max"], *norms["l2_lu"]] == pytest.approx(
        expected, rel=tolerance, abs=0
    )

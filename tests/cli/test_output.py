"""Users' text stays text, on a terminal and in a spreadsheet."""

import csv
import json

import pytest

from tests.conftest import run, site_text
from tests.handwriting import STEAL

HOSTILE = "[red]\x1b[2J\u202e=cmd"


def test_names_stay_text_on_a_terminal(save):
    path = save(site_text("phh").replace('"Bob"', json.dumps(HOSTILE)))
    for arguments in (
        ["stats", path],
        ["show", "7014", path],
        ["leaks", path, "--player", HOSTILE],
    ):
        output = run(*arguments).stdout
        assert "[red]" in output and "\x1b" not in output and "\u202e" not in output


@pytest.mark.parametrize("name", ["=1+1", "+cmd", "-x", "@SUM(A1)"])
def test_csv_is_safe_in_a_spreadsheet(name, save, tmp_path):
    path = save(STEAL.replace("Ann", name))
    run("export", path, "--format", "csv", "-o", tmp_path)
    with (tmp_path / "players.csv").open(encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["player"], row["net_cents"]) == (f"'{name}", "-400")
    assert f",'{name}," in run("stats", path, "--format", "csv").stdout

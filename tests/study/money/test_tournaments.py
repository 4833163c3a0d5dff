"""``tournaments``: which results are listed."""

import json

import histools
from tests.conftest import SAMPLES, rows, run


def test_tournaments_follow_the_filters():
    path = SAMPLES / "tournaments"
    everything = rows("tournaments", path)
    assert {row["game"] for row in rows("tournaments", path, "--game", "razz")} == {"razz"}
    assert 0 < len(rows("tournaments", path, "--where", "stack_bb < 5")) < len(everything)
    assert len(rows("tournaments", path, "--all-games")) == len(everything) + 1
    assert "No tournament matches" in run("tournaments", path, "--since", "2100").stderr


def test_every_real_summary_gives_its_row(corpus):
    expected = json.loads((corpus.parent / "tournaments/expected.json").read_text(encoding="utf-8"))
    found = histools.load(corpus.parent / "tournaments").tournaments(all_games=True)
    assert {fields["tournament_id"] for fields in expected.values()} == set(found["tournament_id"])

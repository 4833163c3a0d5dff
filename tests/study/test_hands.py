"""``hands``, on small hands."""

from tests.conftest import SITES, rows, run
from tests.handwriting import WALK, at


def test_hands_are_yours_and_newest_first_unless_sorted(save):
    path = save(at("12:00:00", number=1), at("13:00:00", WALK, number=2))
    newest, oldest = rows("hands", path)
    assert newest["hand_id"] == "2" and oldest | {"label": ""} == {
        "site": "pokerstars",
        "hand_id": "1",
        "time": "2025-03-01T17:00:00Z",
        "zone_known": True,
        "game": "stud",
        "currency": "USD",
        "stakes": "10/20",
        "player": "Ann",
        "cards": "As Ad 2c",
        "board": "2c",
        "rival": "Bob",
        "rival_board": "Kh",
        "line": "bring-in-fold",
        "showdown": False,
        "net": "-4",
        "net_bb": -0.2,
        "verdict": "legal",
        "tags": "",
        "note": "",
        "label": "",
    }
    everyone = rows("hands", path, "--everyone", "--sort", "net:asc", "--top", 3)
    assert [row["net"] for row in everyone] == ["-4", "-1", "1"]
    assert "Hand 2:" in run("show", "last", path).stdout


def test_a_time_without_a_zone_has_no_z():
    assert rows("hands", SITES / "everleaf.txt")[0]["time"] == "2024-07-01T19:30:05"

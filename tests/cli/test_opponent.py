"""Preparing for one opponent, and mistyping on the way."""

import sqlite3

import pytest

import histools
from histools.dataset import view_of
from histools.study.money.meetings import Meetings, meetings
from tests.conftest import SITES, rows, run
from tests.handwriting import SHOWDOWN, THREE, TO_THE_RIVER, TWO, WALK, write

SHOWN = f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann show"
STOLEN = "Ann bring 3, Bob to 10, Cy fold, Ann fold"


@pytest.fixture
def evening(save):
    """Ann wins $24 of Bob's and loses $4 to him. She loses $4 to Cy, and wins $1 of each."""
    renamed = write(THREE, STOLEN, hero="Ann", number=3).replace("Cy", "Dee").replace("Bob", "Cy")
    run(
        "import",
        save(
            write(TWO, SHOWN, "Ann", hero="Ann", rake=1, number=1),
            write(THREE, STOLEN, hero="Ann", number=2),
            renamed,
            write(THREE, "Ann bring 3, Bob fold, Cy fold", hero="Ann", number=4),
        ),
    )


def met(name, **filters):
    return meetings(view_of(histools.open_store().filter(player=name, **filters)))


def test_only_the_money_that_passed_between_the_two_counts(evening):
    assert met("Bob") == [Meetings("stud", "USD", "", 3, 1, 2500, 400)]
    assert met("Cy") == [Meetings("stud", "USD", "", 3, 0, 100, 400)]
    assert met("Dee") == [Meetings("stud", "USD", "", 1, 0, 0, 0)] and met("Ann") == []
    (row,) = histools.open_store().filter(player="Bob").meetings().to_dict("records")
    assert (row["together"], row["won"], row["lost"]) == (3, 25, 4)
    page = " ".join(run("scout", "--player", "Bob").stdout.split())
    assert "How Bob plays" in page and "Stud (USD) 3 1 $25 $4 +$21" in page
    assert "Between you" not in run("scout", "Bob", "--where", "showdown").stdout


def test_a_loss_is_shared_among_those_who_gained(save):
    script = "Ann bring 3, Bob call 3, Cy call 3 / Bob check, Cy check, Ann fold"
    script += " / Bob check, Cy check" * 3 + " | Bob show, Cy show"
    run("import", save(write(THREE, script, {"Bob": 7, "Cy": 5}, hero="Ann")))
    assert [met(name, include_illegal=True)[0].lost for name in ("Bob", "Cy")] == [300, 100]


def test_hands_against_a_player_are_those_that_both_played_on(evening):
    assert [row["hand_id"] for row in rows("hands", "--against", "Bob")] == ["1"]
    assert [row["player"] for row in rows("hands", "--against", "Bob", "--everyone")] == ["Ann"]
    assert "none fits [on fourth street against Cy]" in run("hands", "--against", "Cy").stderr
    assert "Did you mean Bob?" in run("hands", "--against", "bob", exit_code=2).stderr


def test_fields_name_the_others_by_what_passed_between_you(evening):
    def hands(where):
        return sorted(row["hand_id"] for row in rows("hands", "--where", where))

    assert hands("won_from = Bob") == ["1", "4"] and hands("lost_to = Bob") == ["2"]
    assert hands("against != Bob") == ["2", "3", "4"]
    table = rows("stats", "--player", "Ann", "--by", "lost_to")
    assert {row["lost_to"]: row["hands"] for row in table} == {"Bob": 1, "Cy": 1, None: 2}


def test_joined_names_are_told_of_and_counted_as_one(evening):
    run("note", "player", "Bob", "steals", "a", "lot")
    assert "who is also Bob" in run("note", "player", "Dee", "--same-as", "Bob").stdout
    apart = run("scout", "Dee", "--no-aliases")
    assert "their hands as Bob at PokerStars" in apart.stderr and "steals a lot" in apart.stdout
    assert met("Dee", aliases=True)[0].together == 4
    assert len(rows("hands", "--against", "Dee", "--aliases")) == 1
    assert "Stud: 4 hands" in run("leaks", "--player", "Dee", "--aliases").stdout
    assert "already" in run("note", "player", "Cy", "--same-as", "Cy", exit_code=2).stderr


def test_several_owners_get_one_remark_and_only_where_the_answer_has_their_hands(save):
    owners = save(write(TWO, WALK, hero="Bob"), SHOWDOWN, write(TWO, WALK, hero="Ann"))
    run("import", owners, SITES / "fulltilt.txt", SITES / "winamax.txt")
    assert run("hands").stderr.count("each own histories") == 1
    assert "each own" not in run("hands", "--site", "winamax").stderr


def test_notes_that_cannot_be_written_say_why(evening, monkeypatch):
    run("note", "player", "Bob", "x")
    connect = sqlite3.connect
    monkeypatch.setattr(
        sqlite3, "connect", lambda path, *a, **k: connect(f"{path.as_uri()}?mode=ro", uri=True)
    )
    assert "read-only" in run("note", "player", "Bob", "y", exit_code=2).stderr


def test_what_histools_prints_can_be_typed_back(save):
    typed = [
        "--game",
        "Stud",
        "--site",
        "Poker Stars",
        "--columns",
        "VPIP,BB/100",
        "--sort",
        "aggr",
    ]
    assert {"vpip", "bb_per_100"} < set(rows("stats", save(SHOWDOWN), *typed)[0])
    assert rows("stats", save(SHOWDOWN), "--game", "stud hi/lo") == []


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("leaks Bob", "A player goes after --player"),
        ("scout Lucky Otter", "goes in double quotes"),
        ("scout", "Name a player"),
        ("stats --game hilo", "Did you mean stud8?"),
        ("stats --site stars", "Did you mean pokerstars?"),
        ("stats --analysis doors", "Did you mean door?"),
        ("stats --me", "--hero"),
        ("hands --vs Bob", "--against"),
        ("upgrade", "Try 'histools store upgrade'"),
        ("players", "Try 'histools stats'"),
        ("note Bob bluffs", "note player NAME TEXT"),
    ],
)
def test_a_wrong_call_points_to_the_right_one(typed, hint):
    assert hint in run(*typed.split(), exit_code=2).stderr

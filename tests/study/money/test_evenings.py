"""The counts of chips decide what a typed evening won."""

import pytest

from tests.conftest import rows, run, site_text

EVENING = """Club: Oak
Date: 6 March 2026
Stud 5/10, ante 1, bring-in 2
Players: Ann 100, Bob 100, Cy 100

Hand 1
Ann 9c, Bob 2c, Cy Jd
Bob brings in. Cy folds. Ann completes. Bob folds.
Ann wins
{}
Game: Hold'em

Hand 2
Ann wins a big one
{}
"""
FINAL = "Final stacks: Ann 164, Bob 37, Cy 99"


def nets(path, *options):
    found = rows("sessions", path, "--everyone", *options)
    return {row["player"]: (row["net"], row["by_count"], row["unread"]) for row in found}


def test_the_counts_cover_a_hand_of_another_game(save):
    path = save(EVENING.format("", FINAL))
    assert nets(path) == {"Ann": ("64", "60", 0), "Bob": ("-63", "-60", 0), "Cy": ("-1", "0", 0)}
    said = run("sessions", path, "--player", "Ann", "--last").output
    assert "+64" in said and "+60" in said and "counts" in said


@pytest.mark.parametrize(
    ("between", "after", "bob"),
    [
        ("Bob rebuys 50", "Stacks: Bob 87", ("-63", "-60", 0)),
        ("", "Bob leaves with 37", ("-63", "-60", 0)),
        ("Stacks: Bob 90", "", ("-10", "-7", 1)),
        ("Stacks: Bob 90", "Stacks: Bob 30\nStacks: Bob 37", ("-63", "-60", 0)),
        ("Stacks: Bob 0\nStacks: Bob 50", "Stacks: Bob 45", ("-105", "-102", 0)),
        ("Bob leaves with 97\nBob joins with 200", "Stacks: Bob 190", ("-13", "-10", 0)),
        ("", "", ("-3", None, 1)),
    ],
)
def test_chips_that_are_bought_are_not_won(save, between, after, bob):
    assert nets(save(EVENING.format(between, after)))["Bob"] == bob


def test_counts_say_nothing_of_some_of_the_hands_between_them(save):
    assert nets(save(EVENING.format("", FINAL)), "--game", "stud")["Ann"] == ("4", None, 0)


def test_one_evenings_counts_do_not_run_on_into_the_next(save):
    week = EVENING.format("", FINAL)
    path = save(week, "\n", week.replace("6 March", "13 March"))
    assert [row["net"] for row in rows("sessions", path, "--player", "Ann")] == ["64", "64"]


def test_chips_of_two_sites_are_not_added_up(save):
    typed = EVENING.format("", FINAL).replace("6 March 2026", "1 July 2024")
    typed = typed.replace("Hand 1", "Hand 1, 19:25").replace("Hand 2", "Hand 2, 19:35")
    run("import", save(typed), save(site_text("kingsclub"), name="club.txt"))
    run("note", "player", "Ann", "--site", "live", "--me")
    run("note", "player", "Ann", "--site", "kingsclub", "--me")
    found = rows("sessions")
    assert sorted(row["site"] for row in found) == ["kingsclub", "live"]
    assert len({row["session"] for row in found}) == 1

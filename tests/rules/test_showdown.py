"""Who shows first, and what a shown or mucked hand competes for."""

import pytest

from tests.handwriting import CHECKED, THREE, TO_THE_RIVER, TWO, edited, faults, write

ORDER = ["showdown-order/out-of-order"]


@pytest.mark.parametrize(
    ("rules", "first", "expected"),
    [
        ("classic", "Bob", []),
        ("classic", "Ann", ORDER),
        ("wsop-live", "Ann", []),
        ("wsop-tournament", "Ann", ORDER),
        (None, "Ann", []),
        (None, "Bob", ORDER),
        ("partypoker", "Ann", ["showdown-order/out-of-order?"]),
    ],
)
def test_who_shows_first_without_a_last_bet(rules, first, expected):
    (second,) = {"Ann", "Bob"} - {first}
    text = write(TWO, f"{TO_THE_RIVER} / {CHECKED} | {first} show, {second} show")
    assert faults(text, rules) == expected


def side_pot(showdown, paid, **table):
    script = "Ann bring 3, Bob to 10, Cy call 10, Ann call 2" + " / Bob check, Cy check" * 4
    return write(THREE, f"{script} | {showdown}", paid, stacks={"Ann": 6}, **table)


def test_side_pot_players_show_first_and_each_pot_has_its_own_winner():
    right = "Bob show, Cy muck, Ann show"
    assert faults(side_pot(right, {"Ann": 18, "Bob": 10})) == []
    assert faults(side_pot("Ann show, Bob show, Cy muck", {"Ann": 18, "Bob": 10})) == ORDER
    assert faults(side_pot(right, {"Ann": 28})) == ["payout/wrong-winner"]
    assert faults(side_pot(right, {"Ann": 10, "Bob": 18})) == ["payout/wrong-share"]


@pytest.mark.parametrize(("main", "side"), [(16, 10), (17, 9), (18, 8)])
def test_unstated_rake_may_come_from_any_pot(main, side):
    text = side_pot("Bob show, Cy muck, Ann show", {"Ann": main, "Bob": side}, rake=2)
    assert faults(text) == []
    stated = edited(text, "$28 |", "$28 Main pot $17. Side pot $9. |")
    assert faults(stated) == ([] if main == 17 else ["payout/wrong-share"])


def test_a_mucked_hand_competes_for_nothing():
    script = f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann muck"
    assert faults(write(TWO, script, "Bob", hero="Ann")) == []
    assert faults(write(TWO, script, "Ann", hero="Ann")) == ["payout/wrong-winner"]

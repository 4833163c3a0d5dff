"""Signs, rake, dead antes and the order of showing in mixed games."""

import re

import pytest

from tests.conftest import site_text
from tests.handwriting import (
    SHOWDOWN,
    STEAL,
    THREE,
    TO_THE_RIVER,
    TWO,
    edited,
    faults,
    judge,
    nets,
    write,
)

ALL_CHECK = "Bob check, Cy check, Ann check"
CALLED_DOWN = f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann show"


@pytest.mark.parametrize(
    "text",
    [
        edited(STEAL, "Bob collected $8", "Bob collected -$2 from pot\nBob collected $10"),
        edited(STEAL, "Uncalled bet ($7)", "Uncalled bet (-$1) returned to Bob\nUncalled bet ($8)"),
        STEAL.replace("ante $1", "ante -$1").replace("$8", "$4"),
    ],
)
def test_negative_amounts_do_not_cancel_out(text):
    assert faults(text) == ["amount/negative"]


@pytest.mark.parametrize(
    ("rake", "tournament", "expected"),
    [
        ("4.80", False, []),
        ("4.90", False, ["payout/excessive-rake?"]),
        (1, True, ["payout/excessive-rake?"]),
    ],
)
def test_a_stated_rake_must_be_a_usual_one(rake, tournament, expected):
    assert faults(write(TWO, CALLED_DOWN, "Ann", rake=rake, tournament=tournament)) == expected


def test_a_club_may_allow_an_unusual_rake(save):
    rules = save("max_rake = 8", name="club.toml")
    assert faults(write(TWO, CALLED_DOWN, "Ann", rake=8), rules) == []


def test_a_club_may_have_one_player_ante_for_all(save):
    rules = save('antes = "one-for-all"', name="club.toml")
    text = edited(STEAL, "ante $1\nBob: posts the ante $1", "ante $2")
    assert (faults(text, rules), nets(judge(text, rules))) == ([], {"Ann": -5, "Bob": 5})
    assert faults(text)[0] == "ante/missing"
    assert faults(SHOWDOWN, rules) == ["ante/wrong-amount"]


@pytest.mark.parametrize(
    ("last_street", "order", "mixed", "expected"),
    [
        (ALL_CHECK, "Cy Ann Bob", True, []),
        (ALL_CHECK, "Cy Ann Bob", False, ["showdown-order/out-of-order"]),
        (ALL_CHECK, "Cy Bob Ann", True, ["showdown-order/out-of-order"]),
        ("Bob to 20, Cy call 20, Ann call 20", "Cy Ann Bob", True, ["showdown-order/out-of-order"]),
    ],
)
def test_in_a_pokerstars_mix_any_seat_shows_first_without_a_bet(
    last_street, order, mixed, expected
):
    shows = ", ".join(f"{name} show" for name in order.split())
    script = f"Ann bring 3, Bob call 3, Cy call 3 / {f'{ALL_CHECK} / ' * 3}{last_street} | {shows}"
    text = write(THREE, script, "Ann")
    if mixed:
        text = re.sub(r"(7 Card Stud Limit) \((.*?)\)", r"HORSE (\1, \2)", text)
    assert faults(text) == expected


def test_an_inference_never_makes_a_hand_illegal():
    text = (
        site_text("bovada")
        .replace("Bets $1\n", "Bets $0.90\n")
        .replace("2 : Calls $1\n", "2 : Calls $0.90\n")
    )
    text = text.replace("All-in $1.50", "All-in $1.60").replace("bet $0.50", "bet $0.40")
    assert faults(text) == ["bet-size/wrong-bet?"]


@pytest.mark.parametrize(
    ("won", "expected"),
    [("$13", []), ("$9", ["payout/inferred-rake?"]), ("$14", ["payout/unbalanced"])],
)
def test_unstated_rake_is_the_shortfall_but_never_negative(won, expected):
    assert faults(edited(site_text("partypoker"), "wins $13 ", f"wins {won} ")) == expected

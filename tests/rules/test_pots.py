"""Building and dividing pots."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import histools
from histools.present.payouts import payouts_due
from histools.referee.replay import replay
from histools.rules.house_file import find_house
from histools.rules.pots import build_pots, divide
from tests.handwriting import CHECKED, THREE, TO_THE_RIVER, TWO, faults, write


@given(st.lists(st.integers(1, 500), min_size=2, max_size=8), st.data())
def test_pots_hold_exactly_what_went_in(put_in, data):
    live = sorted(data.draw(st.sets(st.sampled_from(range(len(put_in))), min_size=1)))
    assert sum(pot.amount for pot in build_pots(put_in, live)) == sum(put_in)


@given(st.integers(0, 10**6), st.integers(1, 8), st.sampled_from([1, 100, 2500]))
def test_a_division_loses_nothing_and_is_even_to_a_chip(amount, winners, chip):
    parts = divide(amount, range(winners), chip).values()
    assert sum(parts) == amount and max(parts) - min(parts) <= chip


def test_a_short_ante_wins_only_that_much_from_each():
    def hand(paid):
        script = "/ / / / | Ann show, Bob show"
        return write(TWO, script, paid, stacks={"Ann": "0.5"})

    assert faults(hand({"Ann": 1})) == []
    assert faults(hand({"Ann": "1.5"})) == ["payout/unbalanced"]


QUARTERED = {"Ann": "As 2d 3c 4d 7h 9s Jc", "Bob": "Ad 2s Kh Kc 3d 4s 7d"}
BOTH_SHOW = f"{TO_THE_RIVER} / {CHECKED} | Ann show, Bob show"


def test_quartering():
    assert faults(write(QUARTERED, BOTH_SHOW, {"Ann": 2, "Bob": 6}, game="stud8")) == []
    halves = write(QUARTERED, BOTH_SHOW, {"Ann": 4, "Bob": 4}, game="stud8")
    assert faults(halves) == ["payout/wrong-share"]


def test_a_nine_is_no_low():
    cards = {"Ann": "As 2d 3c 4d 9h Ts Jc", "Bob": "Ad 2s Kh Kc 3d Qs 7d"}
    assert faults(write(cards, BOTH_SHOW, "Bob", game="stud8")) == []
    split = write(cards, BOTH_SHOW, {"Ann": 4, "Bob": 4}, game="stud8")
    assert faults(split) == ["payout/wrong-winner"]


def test_a_low_that_cannot_play_for_the_side_pot_does_not_halve_it():
    cards = {**THREE, "Ann": "As 4d 2c 5d 7h 9s Jc"}
    later = " / Bob check, Cy check" * 4
    script = f"Ann bring 3, Bob to 10, Cy call 10, Ann call 2{later} | Bob show, Cy show, Ann show"
    assert (
        faults(write(cards, script, {"Ann": 9, "Bob": 19}, game="stud8", stacks={"Ann": 6})) == []
    )


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [(None, "Ann Bob"), ("wsop-live", "Bob"), ('odd_chip_tie = "seat"', "Ann")],
)
def test_the_odd_chip_between_tied_hands(rules, allowed, save):
    cards = {"Ann": "Ad Kd 2c 5d Qh Js 9c", "Bob": "As Ks Qd 6c Jd 9d 4s", "Cy": "3s 3h 7d"}
    is_club = "=" in (rules or "")
    rules = save(rules, name="club.toml") if is_club else rules
    script = BOTH_SHOW.replace("Bob call 3", "Bob call 3, Cy fold")
    # Without a last bet, a club asks the opener first, and the other two the lowest seat.
    showdown = script.replace("Ann show, Bob show", "Bob show, Ann show") if is_club else script
    for lucky, other in (("Ann", "Bob"), ("Bob", "Ann")):
        text = write(cards, showdown, {lucky: 5, other: 4}, tournament=True)
        assert faults(text, rules) == ([] if lucky in allowed else ["payout/odd-chip"])
        judged = replay(next(histools.parse(text=text)), find_house(rules) if rules else None)
        due = max(payouts_due(judged, 0), key=lambda payout: payout.amount)
        assert list(cards)[due.player] in allowed

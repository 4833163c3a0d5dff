"""Who brings in, and who opens the later streets."""

import pytest

from tests.conftest import site_text
from tests.handwriting import CHECKED, THREE, edited, faults, write

LIMPED = "Ann bring 3, Bob call 3 / "


@pytest.mark.parametrize(
    ("game", "doors", "poster"),
    [
        ("stud", "2d 2c", "Bob"),
        ("stud", "Ac Ks", "Bob"),
        ("stud8", "Ac Ks", "Bob"),
        ("razz", "Kh Ks", "Bob"),
        ("razz", "2c As", "Ann"),
        ("razz27", "Ks Ac", "Bob"),
    ],
)
def test_who_brings_in(game, doors, poster):
    first, second = doors.split()
    cards = {"Ann": f"5h 6h {first}", "Bob": f"7h 8h {second}"}
    (other,) = cards.keys() - {poster}
    assert faults(write(cards, f"{poster} bring 3, {other} fold", game=game)) == []
    wrong = write(cards, f"{other} bring 3, {poster} fold", game=game)
    assert faults(wrong) == ["bring-in/wrong-player"]


def test_an_all_in_low_card_passes_the_bring_in_clockwise():
    def hand(third, paid):
        return write(THREE, f"{third} / / / / | Ann show, Cy show", paid, stacks={"Ann": 1})

    assert faults(hand("Bob bring 3, Cy to 10, Bob fold", {"Ann": 3, "Cy": 6})) == []
    assert faults(hand("Bob fold", {"Ann": 3})) == []
    # Cy shows the next-worst card, which does not count.
    assert faults(hand("Cy bring 3, Bob fold", {"Ann": 3})) == ["bring-in/wrong-player"]


@pytest.mark.parametrize(
    ("rules", "allowed"), [(None, "Ann Bob"), ("classic", "Ann"), ("wsop-tournament", "Bob")]
)
def test_tied_boards(rules, allowed):
    cards = {"Ann": "As Ad 2c Kd", "Bob": "Qs 3d 2h Ks"}
    for opener, other in (("Ann", "Bob"), ("Bob", "Ann")):
        text = write(cards, f"{LIMPED}{opener} to 10, {other} fold")
        assert faults(text, rules) == ([] if opener in allowed else ["turn-order/wrong-opener"])


def test_four_card_draws_do_not_count_on_a_board():
    cards = {"Ann": "As Ad 2h 3h 4h 5h", "Bob": "Qs 3d 7c 2d 9s Jc"}
    assert faults(write(cards, f"{LIMPED}{CHECKED} / {CHECKED} / Bob to 20, Ann fold")) == []


def test_in_razz_a_paired_board_is_worse_than_any_other():
    cards = {"Ann": "5s 6d Kc Qd", "Bob": "7s 3d Ah As"}
    assert faults(write(cards, f"{LIMPED}Ann to 10, Bob fold", game="razz")) == []


def test_when_the_best_board_is_all_in_the_next_best_only_warns():
    cards = {**THREE, "Ann": "As Ad 2c Qc 7h 9s Jc"}

    def hand(fourth):
        script = f"Ann bring 3, Bob call 3, Cy call 3 / {fourth} / / / | Ann show, Bob show"
        return write(cards, script, "Ann", stacks={"Bob": 4})

    assert faults(hand("Cy check, Ann to 10, Cy fold")) == []
    assert faults(hand("Ann to 10, Cy fold")) == ["turn-order/wrong-opener?"]


def test_a_known_card_can_prove_a_bring_in_wrong_while_others_are_hidden():
    text = edited(site_text("phh"), "????Jd", "??????")
    assert faults(text) == []
    assert (
        faults(edited(edited(text, "????2c", "????Tc"), "2c7hQs4dTc", "Tc7hQs4d2c"))[0]
        == "bring-in/wrong-player"
    )

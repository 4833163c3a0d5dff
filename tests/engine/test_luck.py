"""Luck follows the cards, rests only on what the player saw, and averages zero."""

import numpy as np
import pytest

import histools
from histools.core.cards import DECK, parse_cards, spell
from histools.engine.luck import card_luck
from histools.referee.observations import last_deal
from histools.referee.replay import replay
from tests.handwriting import write

CALLED = "Ann to {0}, Bob call {0}"
TO_FIFTH = f"Bob bring 3, Ann to 10, Bob call 7 / {CALLED.format(10)} / Ann to 20, Bob fold"
BOB = "3d 4d Kh Qc Qd"


def seen_by_ann(ann, bob=BOB, script=TO_FIFTH, hero="Ann", **more):
    text = write({"Ann": ann, "Bob": bob}, script, game="razz", hero=hero, **more)
    return last_deal(replay(next(histools.parse(text=text))), 0)


def luck_of(*cards, **more):
    return card_luck([seen_by_ann(*cards, **more)])[0]


def test_good_cards_are_good_luck_on_each_street():
    assert min(luck_of("7s 6s 3c 4h 2h", "3d 4d 5h Kc 9d")) > 0


def test_a_brick_beside_a_good_catch_is_bad_luck():
    script = "Bob bring 3, Ann to 10, Bob call 7 / Bob to 10, Ann fold"
    third, fourth = luck_of("As 2s 3c Kd", "3d 4d 8h 5c", script)
    assert third > 0 > fourth


def test_a_streets_luck_averages_zero_over_the_cards_that_could_come():
    """Bob's last card stays hidden, so Ann's are all the deals there are."""
    ann, bob = "As 2s 3c 7h Kd Qh", "3d 4d 9h 8c Js Jd 5c"
    later = " / ".join(map(CALLED.format, (10, 20, 20)))
    script = f"Bob bring 3, Ann to 10, Bob call 7 / {later} / Ann to 20, Bob fold"
    gone = parse_cards(f"{ann} 9h 8c Js Jd")
    seen = seen_by_ann(
        f"{ann} 6s", bob, script.replace("Ann to 20, Bob call 20", "Bob check, Ann check")
    )
    hands = [seen._replace(cards=(*seen.cards[:6], card)) for card in DECK if card not in gone]
    rivers = np.array([luck[-1] for luck in card_luck(hands)])
    assert abs(rivers.mean()) < 0.1 * rivers.std()
    # Any of these makes a hand that Bob's board cannot beat, and a king or a queen is no help.
    ranks = np.array([spell(hand.cards[-1:])[0] for hand in hands])
    assert rivers[np.isin(ranks, [*"45689"])].min() > rivers[np.isin(ranks, [*"KQ"])].max()


def test_a_hand_has_the_same_luck_alone_as_among_others():
    hands = [seen_by_ann("As 2s 3c 4h 5h"), seen_by_ann("7s 6s 3c 9h 5h")]
    assert card_luck(hands) == [card_luck([seen])[0] for seen in hands]


def test_cards_that_are_not_the_owners_have_no_luck():
    assert seen_by_ann("As 2s 3c 4h 5h", hero="Bob") is None


def test_cards_dealt_after_an_all_in_are_left_to_the_all_in():
    script = "Bob bring 3, Ann to 10, Bob call 7 / / / / | Ann show, Bob show"
    luck = luck_of("As 2s 3c 4h 5h 9d 9c", f"{BOB} 8s 8d", script, stacks={"Ann": 11})
    assert len(luck) == 1


def test_a_hand_that_opens_with_a_full_bet_has_luck_too():
    assert luck_of("Ks Qs 3c", "3d 4d 5h", "Bob to 10, Ann fold") == pytest.approx([-0.2], abs=0.2)

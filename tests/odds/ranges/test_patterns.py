"""What each piece of the notation matches, and what a mistake is told."""

import pickle
from itertools import combinations

import numpy as np
import pytest

from histools.core.cards import DECK, card, parse_cards
from histools.core.errors import MistypedError
from histools.odds.ranges.patterns import parse_pattern
from histools.odds.ranges.starts import CLASSES_OF

STARTS = np.array(
    [(*down, door) for down in combinations(DECK, 2) for door in DECK if door not in down], np.int8
)


def fits(pattern, cards, game="stud", **how):
    rows = np.array([parse_cards(cards)], np.int8)
    return bool(parse_pattern(pattern).matches(rows, game, **how)[0])


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        ("As", "2c As 3c", "2c 3c As"),
        ("**A", "2c 3c Ad", "Ad Ac 3c"),
        ("*s*s", "2s 3s 4d", "2s 3d 4s"),
        ("**[A,K,5]", "2c 3c 5d", "2c 3c Qd"),
        ("**[9-Q]h", "2c 3c Jh", "2c 3c Kh"),
        ("**[Q-9,2s]", "2c 3c 2s", "2c 3c 2d"),
        ("7-7-T+", "7c 2c Ad", "Ac 2c Td"),
        ("J*J", "2c Jd Jh", "Jc Jd 2h"),
        ("(J)J", "2c Jd Jh", "Jc Jd 2h"),
        ("(AA,K*)Kh Td", "2c Ks Kh Td", "Ac Qs Kh Td"),
        ("a s 10 D k", "Td As Kc", "Th As Kc"),
        ("?? ?? Kh", "?? ?? Kh", "Kh ?? ??"),
        ("RR*", "5c 5d 5h", "5c 6d 5h"),
        ("RRO", "5c 5d 6h", "5c 5d 5h"),
        ("RON", "5c 6d 7h", "5c 6d 5h"),
        ("R*R", "6d 5c 5h", "5c 5d 6h"),
        ("(R*!RR)R", "6d 5c 5h", "5c 5d 5h"),
        ("(**!R*)R", "6d 7c 5h", "6c 5d 5h"),
        ("xxx", "2c 5c 9c", "2c 5c 9d"),
        ("xyzw", "2c 5d 9h Ts", "2c 5d 9h Td"),
        ("Ax*x*", "Ac 5c 9h", "Ac 5d 9c"),
        ("RR*:O*O", "5c 5d 5h", "5c 5d 6h"),
        ("{7-7-7-}", "2c 5c 7d", "2c 7c 7d"),
        ("A{**}", "5c Ac Ad", "5c Ac 5d"),
        ("{(7-7-)7-}K", "2c 5c 7d Kc", "2c 2d 7d Kc"),
        ("AA,KK:**Q", "Ac Ad 2c", "Kc Kd 2c"),
        ("(RR*,xxx)!A", "2c 5c Ac", "Ac 5c 2c"),
        ("RR!AA!KK", "Qc Qd 2c", "Kc Kd 2c"),
        ("AA@25,KK@0", "Ac Ad 2c", "Kc Kd 2c"),
        ("(AK)2345(6)", "Kc Ac 2c 3c 4c 5c 6c", "Kc 6c 2c 3c 4c 5c Ac"),
        ("***K", "2c 3c 4c Kc", "2c 3c Kc"),
        ("Rolled-Up,three flush", "2c 5c 9c", "2c 5c 9d"),
        ("split pair AA-TT", "Kc 5c Kd", "Kc Kd 5c"),
        ("buried pair:**5", "Kc Kd 5c", "Kc 5d 5c"),
        ("three low, suited", "2c 5c 8c", "2c 5c 8d"),
        ("other", "2c 7d Kh", "?? ?? Kh"),
        ("R", "?? 2c 3c", "?? ?? 3c"),
        ("{**}", "2c 3c 4c", "?? 3c 4c"),
        ("*c", "?? 3c 4c", "?? ?? 4c"),
    ],
)
def test_the_notation(pattern, matching, other):
    assert fits(pattern, matching) and not fits(pattern, other)


@pytest.mark.parametrize("game", ["stud", "stud8", "razz", "razz27", "stud5"])
def test_the_ace_is_low_in_razz_and_hi_lo(game):
    is_low = game in ("razz", "stud8")
    assert fits("7-", "Ac 9c", game) == fits("[A-3][A-3]", "2c 2d", game) == is_low
    assert fits("T+", "Ac 9c", game) != is_low


def test_a_board_is_in_order():
    assert fits("AK", "Ac Kd 2c", down=0) and not fits("AK", "Kd Ac 2c", down=0)
    assert fits("(A,Q)K", "Qc Kd", down=0) and not fits("other", "2c 7d Kh", down=0)


@pytest.mark.parametrize("game", CLASSES_OF)
def test_the_names_of_a_game_divide_its_starts(game):
    matched = [parse_pattern(name).matches(STARTS, game) for name in CLASSES_OF[game]]
    assert (np.sum(matched, axis=0) == 1).all() and np.any(matched, axis=1).all()


@pytest.mark.parametrize("game", CLASSES_OF)
def test_a_percentage_is_of_the_starts_with_that_door_card(game):
    best = parse_pattern("20%").matches(STARTS, game)
    for door in DECK:
        assert 0.2 <= best[STARTS[:, 2] == door].mean() < 0.215
    assert parse_pattern("100%").matches(STARTS, game).all()


def test_the_best_starts_are_what_a_player_would_say():
    assert fits("0.1%", "2c 2d 2h") and fits("15%", "Kc 5d Kh") and not fits("50%", "2c 7d Kh")
    assert fits("5%", "Ac 2d Kh", "razz") and not fits("50%", "Kc Qd 2h", "razz")
    assert fits("2%", "3h 4h 5h", "stud8") and not fits("50%", "Kc 9d 5h", "stud8")
    assert parse_pattern("5%").matches(STARTS[STARTS[:, 2] == card("As")], "razz27").sum() == 0


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("", 0, "card is missing"),
        ("AA, ", 4, "card is missing"),
        ("A K 1", 4, "'1' does not belong"),
        ("AKo", 2, "Did you mean O?"),
        ("(AA", 0, "needs a ')'"),
        ("AA]", 2, "closes nothing"),
        ("AA, three flsh", 4, "Did you mean three-flush"),
        ("AA@101", 3, "from 0 to 100"),
        ("AA@25K", 5, "ends its alternative"),
        ("K rolled up", 2, "with ':'"),
        ("20%Kh", 3, "with ':'"),
        ("KK,23456789", 3, "at most seven"),
        ("(AAK)Q", 0, "two down cards"),
        ("A(K)Q", 0, "both down cards"),
        ("(" * 7 + "A" + ")" * 7, 6, "nest 6 deep"),
        ("A," * 600, 1000, "1,000 characters"),
        ("A\x0e", 1, "does not belong"),
        ("A\u017f", 1, "does not belong"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_mistake_is_pointed_at(text, position, words):
    with pytest.raises(MistypedError) as caught:
        parse_pattern(text)
    assert caught.value.position == position and words in caught.value.message


def test_the_caret_is_under_the_place_and_the_text_is_harmless():
    error = pickle.loads(pickle.dumps(MistypedError("名\t\x1b[2J!", 6, "No.")))
    assert str(error) == "No.\n  名 \ufffd[2J!\n         ^"

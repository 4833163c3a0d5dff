import pytest

from histools.engine.situations import Situation, situation_of
from tests.engine.positions import heads_up, seen_in

THIRD, LATER = "p1 pb, p2 cbr 20, p1 cc", "p2 cbr {}, p1 cc"


def facing_a_bet(variant, own, board):
    """Bob has bet on every street."""
    streets = [THIRD, *map(LATER.format, (20, 40, 40, 40))][: len(own.split()) - 2]
    streets[-1] = streets[-1].removesuffix(", p1 cc")
    return situation_of(seen_in(heads_up(variant, own, board, *streets)))


@pytest.mark.parametrize(
    ("variant", "own", "board", "holding"),
    [
        ("FR", "Ah 2d Kc", "6c", "one bad card"),
        ("FR", "Ah 2d Kc 3h Qd", "6c 7d 8s", "two bad cards or more"),
        ("FR", "Ah 2d Kc 3h 2s", "6c 7d 8s", "two bad cards or more"),
        ("FR", "Ah 2d Kc 3h 8d", "6c 7d 8s", "four cards to an eight"),
        ("FR", "Ah 2d Kc 3h 8d 9s", "6c 7d 8s 2c", "a made nine"),
        ("FR", "Ah 2d Kc 3h 8d Ts Qh", "6c 7d 8s 2c", "a ten or worse"),
        ("F7S", "Ah Ad 2c", "Kc", "a pair that no up-card tops"),
        ("F7S", "Qh Qd 2c", "Kc", "a pair below an up-card"),
        ("F7S", "3h 4d 2c", "Kc", "three to a flush or straight"),
        ("F7S", "Qh Qd 2c 5s", "Kc Kd", "a hand beaten on board"),
        ("F7S", "Qc Jc 2c 5c", "Kc Kd", "a flush or straight draw"),
        ("F7S", "Qh Qd 2c 2s 9h", "Kc Kd 7s", "two pair"),
        ("F7S/8", "Ah 3d 2c", "Kc", "three cards to an eight"),
        ("F7S/8", "Ah 3d 2c 9s Js", "Kc Kd 7s", "only three low cards"),
        ("F7S/8", "Ah 3d 2c 8s 7d", "Kc Kd 7s", "a made low"),
    ],
)
def test_a_hand_is_named_as_a_player_would(variant, own, board, holding):
    assert facing_a_bet(variant, own, board).holding == holding


def test_the_bring_in_alone_is_no_bet_to_face():
    seen = seen_in(heads_up("F7S", "Ah Ad Kc", "2c", "p2 pb"))
    assert situation_of(seen) == Situation("stud", 3, False, "a pair that no up-card tops")

"""Sizes, caps and short all-ins: one small hand for each rule."""

import pytest

from tests.handwriting import CHECKED, THREE, TWO, faults, judge, nets, write

SIZE, CAP = ["bet-size/wrong-bet"], ["raise-cap/exceeded"]

LIMPED = "Ann bring 3, Bob call 3 / "
CHECKED_DOWN = f" / {CHECKED}" * 4


def test_opening_for_the_full_bet_is_the_first_of_four():
    script = "Ann to 10, Bob to 20, Ann to 30, Bob to 40, Ann "
    assert faults(write(TWO, script + "fold")) == []
    assert faults(write(TWO, script + "to 50, Bob fold")) == CAP


def test_after_a_short_bring_in_callers_owe_the_full_one():
    text = """variant = 'F7S'
        antes = [1, 1, 1]
        bring_in = 4
        small_bet = 10
        big_bet = 20
        starting_stacks = [3, 100, 100]
        actions = ['d dh p1 AsAd2c', 'd dh p2 Ks3dKh', 'd dh p3 QsQdJh', 'p1 pb', 'p2 cc', 'p3 cc',
          'd dh p1 5d', 'd dh p2 6c', 'd dh p3 3c', 'p2 cbr 10', 'p3 f', 'd dh p1 7h', 'd dh p2 8d',
          'd dh p1 9s', 'd dh p2 Td', 'd dh p1 Jc', 'd dh p2 4s', 'p1 sm -', 'p2 sm -']
    """
    assert list(nets(judge(text)).values()) == [6, -1, -5]
    paid_short = text + "finishing_stacks = [9, 97, 97]"
    assert faults(paid_short) == []
    assert faults(paid_short, "wsop-live") == ["bet-size/wrong-call"]
    assert faults(text + "finishing_stacks = [9, 99, 95]", "wsop-live") == []


PAIRED = {"Ann": "As Ad 2c 2d", "Bob": "Ks 3d Kh 6c"}


@pytest.mark.parametrize(
    ("fourth", "game", "rules", "expected"),
    [
        ("Ann to 20, Bob fold", "stud", None, []),
        ("Ann check, Bob to 20, Ann fold", "stud", "classic", []),
        ("Ann to 10, Bob to 30, Ann to 50, Bob fold", "stud", None, []),
        ("Ann to 20, Bob to 30, Ann fold", "stud", None, SIZE),
        ("Ann to 10, Bob to 30, Ann to 40, Bob fold", "stud", None, SIZE),
        ("Ann to 20, Bob fold", "stud", "wsop-live", []),
        ("Ann to 20, Bob fold", "stud", "wsop-tournament", SIZE),
        ("Ann to 20, Bob fold", "stud8", None, SIZE),
    ],
)
def test_open_pair(fourth, game, rules, expected):
    assert faults(write(PAIRED, LIMPED + fourth, game=game), rules) == expected


def raising(bets, cards, third=""):
    names = ["Bob", "Ann"] * bets
    raises = ", ".join(f"{names[n]} to {10 * (n + 1)}" for n in range(bets))
    return write(cards, f"Ann bring 3, Bob call 3{third} / {raises}, {names[bets]} fold")


@pytest.mark.parametrize(
    ("rules", "bets", "players", "expected"),
    [
        (None, 5, 2, CAP),
        ("classic", 9, 2, []),
        ("fulltilt", 5, 2, ["raise-cap/exceeded?"]),
        ("wsop-live", 7, 3, []),
        ("wsop-tournament", 7, 2, []),
        ("wsop-tournament", 5, 3, []),
        ("wsop-tournament", 6, 3, CAP),
    ],
)
def test_caps(rules, bets, players, expected):
    text = raising(bets, TWO) if players == 2 else raising(bets, THREE, ", Cy fold")
    assert faults(text, rules) == expected


def test_a_cap_is_lifted_in_mid_round_only_where_the_house_says(save):
    script = "Ann bring 3, Bob to 10, Cy fold, Ann to 20, Bob to 30, Ann fold"
    club = save('cap = 2\nuncapped_heads_up = "before-cap"', name="a.toml")
    assert faults(write(THREE, script), club) == []
    club = save('cap = 2\nuncapped_heads_up = "round-began"', name="b.toml")
    assert faults(write(THREE, script), club) == CAP


@pytest.mark.parametrize(
    ("all_in", "then", "expected"),
    [
        (15, "Ann to 25, Bob call 15", []),
        (15, "Ann call 12, Bob to 25, Ann call 10", []),
        (15, "Ann to 20, Bob call 10", SIZE),
        (14, "Ann to 20, Bob call 10", []),
        (14, "Ann to 24, Bob call 14", SIZE),
        (14, "Ann call 11, Bob to 20, Ann call 6", ["raise-cap/not-reopened"]),
    ],
)
def test_half_a_bet_counts_as_a_full_one(all_in, then, expected):
    script = f"Ann bring 3, Bob to 10, Cy to {all_in}, {then}{CHECKED_DOWN}"
    script += " | Ann show, Bob muck, Cy muck"
    assert faults(write(THREE, script, stacks={"Cy": all_in + 1})) == expected


def test_short_all_ins_add_up_to_reopen_the_betting():
    cards = {**THREE, "Dee": "2h 2s 9h 3h 4c 5c Th"}
    script = "Ann bring 3, Bob to 10, Cy to 13, Dee to 16, Ann call 13, Bob to 26, Ann call 10"
    ending = f"{CHECKED_DOWN} | Ann show, Bob muck, Dee muck, Cy muck"
    assert faults(write(cards, script + ending, stacks={"Cy": 14, "Dee": 17})) == []


def test_kingsclub_counts_from_the_bring_in_after_a_small_completion():
    text = write(TWO, "Ann bring 7, Bob to 10, Ann to 17, Bob fold")
    assert faults(text, "kingsclub") == []
    assert faults(text, "winamax") == ["bet-size/wrong-bet?"]
    assert faults(text, "classic") == SIZE


def test_a_live_bet_may_stop_at_what_the_opponent_has_left():
    script = "Ann bring 3, Bob to 10, Ann to 14, Bob call 4 / / / / | Ann show, Bob show"
    text = write(TWO, script, stacks={"Bob": 15})
    assert (faults(text, "wsop-tournament"), faults(text)) == ([], SIZE)


@pytest.mark.parametrize(
    ("fourth", "expected"),
    [
        ("Bob to 33, Ann to 66, Bob to 150, Ann fold", []),
        ("Bob to 19, Ann fold", SIZE),
        ("Bob to 33, Ann to 65, Bob fold", SIZE),
    ],
)
def test_no_limit(fourth, expected):
    assert faults(write(TWO, LIMPED + fourth, game="nolimit")) == expected

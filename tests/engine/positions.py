"""Positions for the tests, written as PHH."""

import histools
from histools.referee.observations import pending
from histools.referee.replay import replay


def phh(variant, players, *actions, stack=4000):
    return f"""
variant = '{variant}'
ante_trimming_status = true
antes = {[3] * players}
bring_in = 7
small_bet = 20
big_bet = 40
starting_stacks = {[stack] * players}
actions = {[each.strip() for line in actions for each in line.split(",")]}
players = {["Me", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"][:players]}
"""


def seen_in(text):
    return pending(replay(next(histools.parse(text=text))))


def heads_up(variant, own, board, *streets):
    """Bob shows the board. ``streets`` are the actions on each, the last of which is not over."""
    own, board = own.split(), ["????" + board[:2], *board.split()[1:], "??"]
    own[:3] = ["".join(own[:3])]
    lines = (
        f"d dh p1 {a}, d dh p2 {b}, {acts}".rstrip(", ")
        for a, b, acts in zip(own, board, streets, strict=False)
    )
    return phh(variant, 2, *lines)


CALLED = "p2 cbr 40, p1 cc"
STRAIGHT_FLUSH = heads_up(
    "F7S",
    "9h Th 2c Jh Qh 3d Kh",
    "Ac 7d 7s 4c",
    "p1 pb, p2 cbr 20, p1 cc",
    "p2 cbr 20, p1 cc",
    CALLED,
    CALLED,
    "p2 cbr 40",
)
BEATEN_BY_THE_BOARD = heads_up(
    "F7S",
    "9h 5d 2c Jh Qs 3d Kh",
    "Ac As 7s 7c",
    "p1 pb, p2 cbr 20, p1 cc",
    "p2 cbr 20, p1 cc",
    CALLED,
    CALLED,
    "p2 cbr 40",
)
WHEEL = heads_up(
    "FR",
    "Ah 2d Kc 3h 4s Qd 5h",
    "6c 7d 8s 2c",
    "p1 pb, p2 cbr 20, p1 cc",
    "p2 cbr 20, p1 cc",
    CALLED,
    CALLED,
    "p2 cbr 40",
)
LOW_DRAW = heads_up(
    "F7S/8",
    "Ah 2d 4c 5h Js",
    "Kc Kd 9s",
    "p1 pb, p2 cbr 20, p1 cc",
    "p2 cbr 20, p1 cc",
    "p2 cbr 40",
)

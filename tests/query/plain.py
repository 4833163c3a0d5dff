"""An expression's meaning, worked out one hand at a time from its replay, with no table or array.

Each maker gives a random condition as text, and as a function of a Moment.
"""

import operator
from collections import Counter
from itertools import combinations

from histools.core.cards import HIDDEN, NAMES

OPERATORS = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
RANKS = "23456789TJQKA"
HOLDINGS = ["high-card", "pair", "two-pair", "trips", "straight", "flush", "full-house", "quads"]


class Moment:
    """One player in one hand, and within a clause one of their actions."""

    def __init__(self, replay, player, step=None):
        self.replay, self.player, self.step = replay, player, step
        self.numbers = [seat.number for seat in replay.hand.seats]

    def steps(self, street=None):
        own = (step for step in self.replay.steps if step.seat == self.numbers[self.player])
        return [step for step in own if street in (None, step.street)]

    def value(self, letter):
        low = self.replay.hand.game in ("razz", "stud8")
        return 1 if letter == "A" and low else RANKS.index(letter) + 2

    def board(self, player):
        """The ranks of the up-cards so far, if they are all known."""
        size = min(self.step.street, 6) - 2 if self.step else 1
        cards = self.replay.boards[player][:size]
        return [NAMES[c][0] for c in cards] if len(cards) == size and HIDDEN not in cards else None

    def bettor(self):
        return None if self.step.bettor is None else self.numbers.index(self.step.bettor)

    def held(self):
        count = self.step.street if self.step else 3
        cards = [*self.replay.cards[self.player], self.replay.community][:count]
        is_known = len(cards) == count and HIDDEN not in cards and None not in cards
        in_order = self.player not in self.replay.shuffled or count == 7
        return [NAMES[card] for card in cards] if is_known and in_order else None

    def exposed(self):
        size = min(self.step.street, 6) - 2
        boards = (b[:size] for p, b in enumerate(self.replay.boards) if p != self.player)
        return [NAMES[card] for board in boards for card in board if card != HIDDEN]


def holding(cards):
    def of_five(five):
        counts = sorted(Counter(card[0] for card in five).values(), reverse=True)
        ranks = {card[0] for card in five}
        straight = any(ranks == set(("A" + RANKS)[at : at + 5]) for at in range(10))
        flush = len(five) == 5 and len({card[1] for card in five}) == 1
        kinds = [True, counts[0] == 2, counts[:2] == [2, 2], counts[0] == 3, straight, flush]
        kinds += [counts[:2] == [3, 2], counts[0] == 4, straight and flush]
        return max(place for place, holds in enumerate(kinds) if holds)

    return max(map(of_five, combinations(cards, min(len(cards), 5))))


def is_brick(board):
    return board and (board[-1] in "9TJQK" or board[-1] in board[:-1])


def nth_low(cards, count):
    ranks = cards and sorted({card[0] for card in cards}, key=("A" + RANKS).index)
    return ranks[count - 1] if ranks and len(ranks) >= count else None


def bettors(moment):
    return None if moment.bettor() is None else moment.board(moment.bettor())


def previous(moment):
    steps = moment.steps(moment.step.street)
    return ["none", *(step.action for step in steps)][steps.index(moment.step)]


ACTIONS = ["fold", "check", "call", "complete", "bet", "raise", "bring-in"]
LINES = ["fold", "call", "check-call", "check-fold", "bet", "call-call", "bring-in-fold"]

OF_THE_HAND = {
    "game": (["stud", "stud8", "razz"], lambda m: m.replay.hand.game),
    "dealt_in": (range(2, 9), lambda m: len(m.replay.dealt_in)),
    "last_street": (range(3, 8), lambda m: m.replay.last_street[m.player]),
    "showdown": (bool, lambda m: len(m.replay.live) > 1 and m.player in m.replay.live),
    "net_bb": ([-3, -0.5, 0, 2], lambda m: m.replay.net(m.player) / m.replay.hand.stakes.big),
    "stack_bb": ([5, 20], lambda m: m.replay.hand.seats[m.player].stack / m.replay.hand.stakes.big),
    "door": (RANKS, lambda m: (Moment(m.replay, m.player).board(m.player) or [None])[0]),
    "line_4th": (LINES, lambda m: "-".join(step.action for step in m.steps(4)) or None),
    "you": (bool, lambda m: m.player == m.replay.hand.hero),
}
OF_THE_ACTION = {
    "action": (ACTIONS, lambda m: m.step.action),
    "previous": (["none", *ACTIONS], previous),
    "line": (LINES, lambda m: "-".join(s.action for s in m.steps(m.step.street))),
    "bets": (range(4), lambda m: m.step.bets),
    "live": (range(2, 6), lambda m: m.step.live),
    "facing": (bool, lambda m: m.step.bettor is not None and m.step.to_call > 0),
    "pot_odds": ([0.1, 0.2], lambda m: m.step.to_call / (m.step.pot + m.step.to_call) or None),
    "caught": (RANKS, lambda m: (m.board(m.player) or [None])[-1]),
    "paired": (bool, lambda m: len(set(b := m.board(m.player) or [])) < len(b)),
    "brick": (bool, lambda m: is_brick(m.board(m.player))),
    "bettor_door": (RANKS, lambda m: (bettors(m) or [None])[0]),
    "bettor_brick": (bool, lambda m: is_brick(bettors(m))),
    "holding": (HOLDINGS, lambda m: m.held() and holding(m.held())),
    "low_draw": (RANKS, lambda m: nth_low(m.held(), 4)),
    "dead_ranks": (
        range(4),
        lambda m: m.held() and sum(c[0] in {h[0] for h in m.held()} for c in m.exposed()),
    ),
}
STARTS = {
    "(J*)J": lambda c: c[2][0] == "J" and "J" in (c[0][0], c[1][0]),
    "**A": lambda c: c[2][0] == "A",
    "xxx": lambda c: len({card[1] for card in c}) == 1,
    "(RR)*": lambda c: c[0][0] == c[1][0],
    "***": lambda c: True,
}


def condition(random, fields):
    name = random.choice([*fields, "start"])
    if name == "start":
        pattern = random.choice(list(STARTS))
        fits = STARTS[pattern]
        return f'start ~ "{pattern}"', lambda m: bool(
            (cards := Moment(m.replay, m.player).held()) and fits(cards)
        )
    choices, read = fields[name]
    if choices is bool:
        return name, lambda m: bool(read(m))

    def meaning(moment, value):
        if value is None or choices is not RANKS:
            return HOLDINGS.index(value) if value in HOLDINGS else value
        return moment.value(value)

    is_ordered = choices in (RANKS, HOLDINGS) or not isinstance(choices[0], str)
    sign = random.choice([*(OPERATORS if is_ordered else ["=", "!="]), "in"])
    values = random.sample(list(choices), 2 if sign == "in" else 1)
    text = (
        f"{name} in ({values[0]}, {values[-1]})" if sign == "in" else f"{name} {sign} {values[0]}"
    )
    compare = OPERATORS.get(sign, operator.eq)
    return (
        text,
        lambda m: (
            read(m) is not None
            and any(compare(meaning(m, read(m)), meaning(m, value)) for value in values)
        ),
    )


def expression(random, depth=3, in_clause=False):
    kind = random.choice(["and", "or", "not", "clause", "clause", "plain"]) if depth else "plain"
    if kind == "not":
        text, holds = expression(random, depth - 1, in_clause)
        return f"not {text}", lambda m: not holds(m)
    if kind in ("and", "or"):
        (first, one), (second, other) = (expression(random, depth - 1, in_clause) for _ in "ab")
        join = all if kind == "and" else any
        return f"({first} {kind} {second})", lambda m: join(part(m) for part in (one, other))
    if kind == "clause" and not in_clause:
        name, street = random.choice(
            [("3rd", 3), ("4th", 4), ("5th", 5), ("7th", 7), ("any", None)]
        )
        text, holds = expression(random, depth - 1, True)
        return f"{name}({text})", lambda m: any(
            holds(Moment(m.replay, m.player, step)) for step in m.steps(street)
        )
    return condition(random, OF_THE_ACTION if in_clause and random.random() < 0.8 else OF_THE_HAND)

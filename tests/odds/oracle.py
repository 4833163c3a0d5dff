"""Poker worked out the slow way, with none of the product's code. Cards are strings."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]


def _grouped(ranks):
    groups = sorted(((count, rank) for rank, count in Counter(ranks).items()), reverse=True)
    return tuple(count for count, _ in groups), tuple(rank for _, rank in groups)


@cache
def _high(letters, flush):
    shape, ranks = _grouped(["23456789TJQKA".index(letter) for letter in letters])
    if ranks == (12, 3, 2, 1, 0):
        ranks = (3, 2, 1, 0, -1)
    straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    if straight or flush:
        shape = (5,) if straight and flush else (3, 1, 3) if flush else (3, 1, 2)
    return shape, ranks


@cache
def _low(letters):
    shape, ranks = _grouped(["A23456789TJQK".index(letter) + 1 for letter in letters])
    return tuple(-count for count in shape), tuple(-rank for rank in ranks)


@cache
def _by_ranks(game, letters):
    fives = set(combinations(letters, 5))
    low = max(map(_low, fives))
    if game == "razz":
        return (low,)
    high = max(_high(five, False) for five in fives)
    return (high,) if game == "stud" else (high, low if low >= _low("87654") else None)


def value(game, cards):
    """One value for each half of the pot, greater being better. None is no low."""
    values = _by_ranks(game, "".join(sorted(card[0] for card in cards)))
    suits = "".join(card[1] for card in cards)
    suit = max("cdhs", key=suits.count)
    if game == "razz" or suits.count(suit) < 5:
        return values
    suited = sorted(card[0] for card in cards if card[1] == suit)
    return (max(_high(five, True) for five in combinations(suited, 5)), *values[1:])


def halves(game, hands):
    """For each half that somebody qualifies for, each hand's share of it."""
    result = []
    for values in zip(*(value(game, hand) for hand in hands), strict=True):
        if best := max(filter(None, values), default=None):
            result.append(_split(tuple(v == best for v in values)))
    return tuple(result)


@cache
def _split(winners):
    return tuple(Fraction(wins, sum(winners)) for wins in winners)


def wins_a_share(game, hands):
    """Of the first hand."""
    own, *others = (value(game, hand) for hand in hands)
    return any(
        half and all(other[part] is None or other[part] <= half for other in others)
        for part, half in enumerate(own)
    )


def shares(game, hands):
    return shares_of(halves(game, hands))


def shares_of(parts):
    return [sum(won) / len(parts) for won in zip(*parts, strict=True)]

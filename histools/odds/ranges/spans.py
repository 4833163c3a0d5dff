"""Spans in a card pattern, such as QQ+, T8+, 664- and JJ-AA, whose ranks move together."""

import re
from typing import NamedTuple

from histools.core.cards import RANKS
from histools.rules.games import ACE_LOW_GAMES

_ACE_HIGH, _ACE_LOW = RANKS, RANKS[-1] + RANKS[:-1]
# The games that differ in where the ace goes: all the rest, Razz and Hi/Lo.
ACE_RULES = (_ACE_HIGH, _ACE_LOW, _ACE_LOW)
_HI_LO = 2
_LOW_CARDS = set(_ACE_LOW[:8])
_CARD = re.compile(r"(10|[2-9TJQKAtjqka])([cdhsCDHSxyzw]?)")
_OPENING = re.compile(rf"((?:{_CARD.pattern}){{1,7}}+)\s*([-+])")
_PAIR_IN_BRACKETS = re.compile(r"\[\s*(?=(\w)\1[^],]*])", re.IGNORECASE)
_CLOSING = re.compile(r"\s*]")


def ace_rule(game: str) -> int:
    """Its place in ``ACE_RULES``."""
    return _HI_LO if game == "stud8" else int(game in ACE_LOW_GAMES)


class Span(NamedTuple):
    # For each of ACE_RULES, the ranks at each step, as in ["QQ", "KK", "AA"].
    steps: tuple[list[str], ...]
    # Of each card: a suit, a variable or nothing.
    suits: list[str]
    # Where its text ends.
    end: int


def span_at(text: str, start: int) -> Span | None:
    """Raises ValueError if its ends do not go together. The grammar reads a lone 7- or T+."""
    if bracket := _PAIR_IN_BRACKETS.match(text, start):
        inner = span_at(text, bracket.end())
        closing = inner and _CLOSING.match(text, inner.end)
        return inner._replace(end=closing.end()) if inner and closing else None
    if not (opening := _OPENING.match(text, start)):
        return None
    (ranks, suits), sign = _parted(opening[1]), opening[4]
    # A single card takes only what touches it, so that 7-7-7- and "7- K" stay several cards.
    gap, after = (r"\s*", "") if len(ranks) > 1 else ("", rf"(?!{_CARD.pattern})")
    other = re.compile(rf"{gap}(?:{_CARD.pattern}){{{len(ranks)}}}+(?!\s*[-+]){after}")
    last = other.match(text, opening.end()) if sign == "-" else None
    if len(ranks) == 1 and not suits[0]:
        follows_a_sign = text[:start].rstrip().endswith(("-", "+"))
        if not last or follows_a_sign or last[2] or _parted(last[0])[0] == ranks:
            return None
    if last:
        ends, other_suits = _parted(last[0])
        steps = [_between(ranks, ends, order) for order in _orders(ranks, ends)]
        if other_suits != suits or not any(steps):
            raise ValueError(
                "The ends of a span must have the same suits, and differ by one step for all the "
                "ranks that move, as in JJ-AA, 76-T9 or A2-A5."
            )
        return Span(tuple(own or max(steps, key=len) for own in steps), suits, last.end())
    if len(ranks) == 1 and _CARD.match(text, opening.end()) and sign == "-":
        raise ValueError("Part cards with spaces. A dash makes a span, as in 9s-Qs or 7s-.")
    orders = _orders(ranks, ranks, may_be_low=sign == "-")
    steps = [_onward(ranks, order if sign == "+" else order[::-1]) for order in orders]
    return Span(tuple(steps), suits, opening.end())


def _parted(cards: str) -> tuple[str, list[str]]:
    found = _CARD.findall(cards)
    ranks = "".join(rank for rank, _ in found).upper().replace("10", "T")
    return ranks, [suit.lower() for _, suit in found]


def _orders(first: str, last: str, *, may_be_low: bool = True) -> tuple[str, ...]:
    """In Hi/Lo, several cards have the ace low only if they are drawing to a low."""
    draws_low = may_be_low and {*first, *last} <= _LOW_CARDS and len({*first}) == len(first)
    return ACE_RULES if draws_low or len(first) == 1 else (*ACE_RULES[:_HI_LO], _ACE_HIGH)


def _onward(ranks: str, order: str) -> list[str]:
    """Until one reaches the end of the order. An ace that is there already stays, as in AT+."""
    stays = "A" if order[-1] == "A" and "A" in ranks else ""
    order = order.removesuffix(stays)
    moving = [order.index(rank) for rank in ranks if rank != stays]
    return [
        "".join(rank if rank == stays else order[order.index(rank) + step] for rank in ranks)
        for step in range(len(order) - max(moving, default=len(order) - 1))
    ]


def _between(first: str, last: str, order: str) -> list[str]:
    """Empty unless all the ranks that differ do so by the same number of steps."""
    ends = [(order.index(one), order.index(other)) for one, other in zip(first, last, strict=True)]
    distances = {to - since for since, to in ends} - {0}
    if len(distances) > 1:
        return []
    distance = max(distances, default=0)
    return [
        "".join(order[since + step * (since != to)] for since, to in ends)
        for step in range(min(distance, 0), max(distance, 0) + 1)
    ]

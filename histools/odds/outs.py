"""The next cards that would improve a hand."""

from collections import defaultdict
from typing import NamedTuple

from histools.core.cards import DECK, LOW_RANKS, Card, Cards, ace_low_rank
from histools.odds.evaluator import CARDS
from histools.rules import ranking
from histools.rules.games import LAST_STREET
from histools.rules.observation import Observation

_CATEGORIES = (
    *("", "a pair", "two pair", "three of a kind", "a straight"),
    *("a flush", "a full house", "four of a kind", "a straight flush"),
)
# By how many low ranks are held: under four, four, or more.
BETTER_DRAW, *_ = LOW_OUTS = ("a better low draw", "an eight or better", "a better low")


class Outs(NamedTuple):
    """The cards that make one kind of hand: those not yet seen, and those on other boards."""

    makes: str
    live: Cards
    dead: Cards


def outs(observation: Observation) -> list[Outs]:
    """The best high hand comes first, and a low last. An out may still lose."""
    own, rankings = observation.cards, observation.setup.rules.rankings
    if not observation.knows_cards or observation.street == LAST_STREET:
        return []
    others = [card for card in reversed(DECK) if card not in own]
    making: dict[str, list[Card]] = {}
    if ranking.high in rankings:
        made, by_category = ranking.category(ranking.high(own)), defaultdict(list)
        for card in others:
            by_category[ranking.category(ranking.high([*own, card]))].append(card)
        better = sorted((category for category in by_category if category > made), reverse=True)
        making = {_CATEGORIES[category]: by_category[category] for category in better}
    if observation.setup.game != "stud":
        making |= _low_outs(own, others, must_qualify=observation.setup.game == "stud8")
    seen = set(observation.seen)
    return [
        Outs(makes, tuple(c for c in cards if c not in seen), tuple(c for c in cards if c in seen))
        for makes, cards in making.items()
        if cards
    ]


def _low_outs(own: Cards, others: list[Card], *, must_qualify: bool) -> dict[str, list[Card]]:
    """New ranks of eight or under that would be among the best five."""
    lows = sorted({rank for rank in map(ace_low_rank, own) if rank < LOW_RANKS})
    if must_qualify and len(lows) + CARDS - len(own) < 5:
        return {}
    worst = lows[4] if len(lows) >= 5 else LOW_RANKS
    makes = LOW_OUTS[min(max(len(lows) - 3, 0), 2)]
    return {makes: [c for c in others if ace_low_rank(c) < worst and ace_low_rank(c) not in lows]}

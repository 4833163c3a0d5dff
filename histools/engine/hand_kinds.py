"""A range told as what it holds by now: ``two pair or better 31%, a flush draw 18%``."""

import numpy as np

from histools.engine import shapes
from histools.engine.arena import FIFTH, SEVENTH, THIRD, Flags
from histools.engine.beliefs import Belief
from histools.odds.evaluator import card_set, suits_of
from histools.rules import ranking
from histools.rules.observation import Observation

_LEAST_SAID = 0.025


def holdings_of(seen: Observation, rival: int, belief: Belief) -> dict[str, float]:
    """The chance of each kind of hand that an opponent has by now. One hand may be of two kinds."""
    game, street = seen.setup.game, seen.street
    shown = seen.boards[rival] + seen.shared
    suits = suits_of(belief.down | card_set(shown))
    kinds = _high_kinds(suits, street) if game != "razz" else {}
    if game != "stud":
        kinds |= _low_kinds(game, shapes.ace_low(shapes.ranks_of(suits).once), street)
    chances = belief.weights.sum(axis=0)
    return {name: round(float(chances @ fits), 3) for name, fits in kinds.items() if fits.any()}


def chance_ahead(seen: Observation, rival: int, belief: Belief) -> float:
    """That the opponent's high hand is the better as the cards lie, the lower kickers aside."""
    hands = np.append(belief.down | card_set(seen.boards[rival]), card_set(seen.cards))
    high, _ = _high_and_longest_suit(suits_of(hands))
    values = np.array(high).T @ [2**32, 2**16, 1]
    return float(belief.weights.sum(axis=0) @ (values[:-1] > values[-1]))


def in_words(holdings: dict[str, float]) -> str:
    said = (f"{name} {chance:.0%}" for name, chance in holdings.items() if chance >= _LEAST_SAID)
    return ", ".join(said) or "nothing yet"


def _high_and_longest_suit(suits: shapes.Masks) -> tuple[shapes.High, shapes.Counts]:
    length, _, suited = shapes.longest_suit(suits, np.zeros_like(suits))
    return shapes.high_of(shapes.ranks_of(suits), length, suited), length


def _high_kinds(suits: shapes.Masks, street: int) -> dict[str, Flags]:
    high, length = _high_and_longest_suit(suits)
    ranks, made = shapes.ranks_of(suits), high.category
    draws, needed = (made < ranking.STRAIGHT) & (street < SEVENTH), min(street, 4)
    return {
        "a straight or better": made >= ranking.STRAIGHT,
        "three of a kind": made == ranking.TRIPS,
        "two pair": made == ranking.TWO_PAIR,
        "one pair": made == ranking.PAIR,
        "three to a flush" if street == THIRD else "a flush draw": draws & (length == needed),
        "a straight draw": draws & (shapes.STRAIGHT_CARDS.take(ranks.once) == 4),
    }


def _low_kinds(game: str, ranks: shapes.Masks, street: int) -> dict[str, Flags]:
    def cards_to(top: int) -> shapes.Counts:
        cards: shapes.Counts = shapes.COUNT.take(ranks & (1 << top) - 1)
        return cards

    eight = cards_to(8)
    made = {"a made low": eight >= 5}
    if game == "razz":
        made = {
            "a made seven or better": cards_to(7) >= 5,
            "a made eight": (eight >= 5) & (cards_to(7) < 5),
            "a made nine": (cards_to(9) >= 5) & (eight < 5),
            "a ten or worse": (cards_to(9) < 5) & (street == SEVENTH),
        }
    return made | {
        "four cards to an eight": (eight == 4) & (street < SEVENTH),
        "three cards to an eight": (eight == 3) & (street <= FIFTH),
    }

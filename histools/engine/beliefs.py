"""What each opponent holds and how they play, as far as their moves tell."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

from histools.engine.arena import SEVENTH
from histools.engine.position import NoAdviceError, Position
from histools.engine.replies import PAIRS, Turn, fit, fit_of_pairs
from histools.engine.styles import FIELD, WHIM
from histools.odds.evaluator import BITS, WHOLE_DECK, CardSets, card_set, cards_in
from histools.odds.ranges.hand_range import Weigher
from histools.odds.ranges.matcher import Weights
from histools.odds.ranges.starts import Ints

# Where in a hand the down cards lie.
_DOWN_PLACES = (0, 1, 6)


class Belief(NamedTuple):
    """Every way that an opponent's down cards may lie, and the chance of each with each style."""

    down: CardSets
    # By style and holding. They add up to 1.
    weights: Weights
    # How far their moves to come stray from the style. Not at all, if the style is known.
    whim: float


class LikelyRange:
    """A belief, in the form that equity is worked out against."""

    def __init__(self, belief: Belief) -> None:
        order, chances = belief.down.argsort(), belief.weights.sum(axis=0)
        self._down, self._chances = belief.down[order], chances[order] / chances.max()

    @property
    def places(self) -> list[int]:
        return [*_DOWN_PLACES[: int(self._down[0]).bit_count()]]

    def weights(self, cards: Mapping[int, Ints], rows: int, game: str) -> Weights:
        if not cards.keys() >= set(self.places):
            return np.ones(rows)
        down = np.bitwise_or.reduce([BITS.take(cards[place]) for place in self.places])
        found = self._down.searchsorted(down).clip(max=len(self._down) - 1)
        weights: Weights = self._chances[found] * (self._down[found] == down)
        return weights


def beliefs_of(
    position: Position, typed: Mapping[int, Weigher], styles: Mapping[int, int] | None = None
) -> dict[int, Belief]:
    """A typed range replaces what the play says. ``styles`` has those that are known, by player."""
    seen = position.seen
    unseen = np.array(cards_in(WHOLE_DECK & ~card_set(seen.seen)))
    has_three = seen.street == SEVENTH and seen.community is None
    cards = unseen.take(_choices(len(unseen), 2 + has_three))
    down = BITS.take(cards).sum(axis=0)
    # The ways in which a holding may have come: two cards at the start, and perhaps a last one.
    orders = [each for each in permutations(range(len(cards))) if each[0] < each[1]]
    deals = [dict(zip(_DOWN_PLACES, cards[[*each]], strict=False)) for each in orders]

    beliefs = {}
    for rival in seen.rivals:
        if rival in typed:
            board = {2 + n: np.full(len(down), card) for n, card in enumerate(seen.boards[rival])}
            weigh = typed[rival].weights
            fits = np.sum([weigh(deal | board, len(down), seen.setup.game) for deal in deals], 0)
            if not fits.any():
                raise NoAdviceError("The cards that are seen rule out a range that was given.")
        else:
            early = likelihood(position, rival)
            fits = np.sum([early.take(PAIRS[deal[0], deal[1]], axis=1) for deal in deals], 0)
            for turn, move in _turns(position, rival, is_last=True):
                fits *= fit(turn, move, down)
        style = (styles or {}).get(rival)
        field, whim = (FIELD, WHIM) if style is None else (np.eye(len(FIELD))[style], 0.0)
        weights = field[:, None] * fits
        beliefs[rival] = Belief(down, weights / weights.sum(), whim)
    return beliefs


def likelihood(position: Position, player: int) -> Weights:
    """By style and pair of down cards, the chance of a player's moves before seventh street."""
    product = np.ones((len(FIELD), PAIRS.max() + 1))
    for turn, move in _turns(position, player, is_last=False):
        product *= fit_of_pairs(turn, move)
    return product


def _turns(position: Position, player: int, *, is_last: bool) -> list[tuple[Turn, int]]:
    stages, game = position.stages, position.stages.game
    return [
        (Turn.of(game, position.scene, stage), move)
        for stage, move in enumerate(position.moves.tolist())
        if stages.actor[stage] == player and (stages.street[stage] == SEVENTH) == is_last
    ]


@cache
def _choices(count: int, taken: int) -> Ints:
    """A column for each way of taking a few of so many things."""
    return np.array(list(combinations(range(count), taken))).T

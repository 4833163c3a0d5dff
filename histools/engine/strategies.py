"""Plays the hands of an arena to their ends."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from histools.engine.arena import STREETS, THIRD, Arena, Floats, Ints
from histools.engine.features import Scene, holding_features, scene_of
from histools.engine.network import Network, Verdicts
from histools.engine.styles import chances_of, draw, with_whims
from histools.odds.evaluator import CardSets

# By move and hand, how often the actors make it.
Strategy = Callable[[Arena, Scene], Floats]

# A seat has a draw of its own for each street and each count of bets up to this.
_BETS_TOLD_APART = 3


def verdicts_for(network: Network, game: str, cards: CardSets, scene: Scene) -> Verdicts:
    return network.verdicts(scene.features, holding_features(game, cards, scene.sight), scene.legal)


def verdicts_on(network: Network, arena: Arena, scene: Scene) -> Verdicts:
    return verdicts_for(network, arena.game, arena.cards.take(arena.places(arena.actor)), scene)


def styled(network: Network, styles: Ints) -> Strategy:
    """``styles`` is by seat and the hand's number."""

    def strategy(arena: Arena, scene: Scene) -> Floats:
        verdicts = verdicts_on(network, arena, scene)
        return chances_of(styles[arena.actor, arena.number], verdicts, scene.legal, scene.scale)

    return strategy


def whimsical(strategy: Strategy, whims: Floats) -> Strategy:
    """``whims`` is by seat and the hand's number."""

    def strayed(arena: Arena, scene: Scene) -> Floats:
        return with_whims(strategy(arena, scene), scene.legal, whims[arena.actor, arena.number])

    return strayed


def in_seat(seat: int, own: Strategy, others: Strategy) -> Strategy:
    def strategy(arena: Arena, scene: Scene) -> Floats:
        return np.where(arena.actor == seat, own(arena, scene), others(arena, scene))

    return strategy


def draws_for(arena: Arena, random: np.random.Generator) -> Floats:
    """Chance for the players' choices, by turn, seat and hand."""
    return random.random((len(STREETS) * (_BETS_TOLD_APART + 1), *arena.live.shape), np.float32)


def play_out(arena: Arena, strategy: Strategy, draws: Floats) -> NDArray[np.float64]:
    """By seat and hand, what is won from here on less what is put in, in big bets.

    Hands with one number share their draws, so that they differ only by what differs in them.
    """
    nets, places = arena.put_in / arena.big, np.arange(len(arena))
    arena = arena.take(places)
    while True:
        if arena.is_over.any():
            over, going = (np.flatnonzero(arena.is_over == each) for each in (True, False))
            ended = arena.take(over)
            nets[:, places[over]] += ended.returns() - ended.put_in / ended.big
            arena, places = arena.take(going), places[going]
        if not len(arena):
            return nets
        scene = scene_of(arena)
        turn = len(STREETS) * np.minimum(arena.bets, _BETS_TOLD_APART) + arena.street - THIRD
        moves = draw(strategy(arena, scene), draws[turn, arena.actor, arena.number])
        arena.step(moves, scene.totals[moves, np.arange(len(arena))])

"""What each opponent holds and how they play, as far as their moves tell."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from histools.engine.arena import SEVENTH, Floats, Ints
from histools.engine.features import Scene, holding_kinds
from histools.engine.network import Network
from histools.engine.position import NoAdviceError, Position
from histools.engine.strategies import verdicts_for
from histools.engine.styles import FIELD, SOUND, STYLES, chances_of
from histools.odds.evaluator import BITS, WHOLE_DECK, CardSets, card_set, cards_in
from histools.odds.ranges.hand_range import Weigher
from histools.odds.ranges.matcher import Weights

# People keep to no one style. This share of their moves is read as any flawed player's, and a few
# as no style's at all. Both were chosen on real hands: see ``benchmarks.engine ranges``.
_OUT_OF_CHARACTER, _WHIM = 0.3, 0.01
_LAST_PLACE = 6


class Belief(NamedTuple):
    """Every way that an opponent's down cards may lie, and the chance of each with each style."""

    down: CardSets
    # By style and holding. They add up to 1.
    weights: Weights


def beliefs_of(
    network: Network, position: Position, typed: Mapping[int, Weigher]
) -> dict[int, Belief]:
    """A typed range replaces what the play says."""
    seen = position.seen
    unseen = np.array(cards_in(WHOLE_DECK & ~card_set(seen.seen)))
    first, second = (unseen[each] for each in np.triu_indices(len(unseen), 1))
    starts = BITS[first] | BITS[second]
    # A holding is a start, and on seventh street a last card too.
    start, last, down = np.arange(len(starts)), {}, starts
    if seen.street == SEVENTH and seen.community is None:
        start, place = np.nonzero(starts[:, None] & BITS[unseen] == 0)
        last, down = {_LAST_PLACE: unseen[place]}, starts[start] | BITS[unseen[place]]
    holdings, alike = np.unique(down, return_inverse=True)

    def merged(weights: Weights) -> Weights:
        return np.array([np.bincount(alike, row) for row in weights])

    stages, beliefs = position.stages, {}
    for rival in seen.rivals:
        if rival in typed:
            board = {2 + n: np.full(len(down), card) for n, card in enumerate(seen.boards[rival])}
            cards = {0: first[start], 1: second[start], **board, **last}
            fits = typed[rival].weights(cards, len(down), seen.setup.game)
            weights = FIELD[:, None] * merged(fits[None])
            if not weights.any():
                raise NoAdviceError("The cards that are seen rule out a range that was given.")
        else:
            turns = np.flatnonzero(stages.actor[:-1] == rival)
            is_late = stages.street[turns] == SEVENTH
            early = likelihood(network, position, turns[~is_late], starts)
            late = likelihood(network, position, turns[is_late], holdings)
            weights = FIELD[:, None] * merged(early[:, start]) * late
        beliefs[rival] = Belief(holdings, weights / weights.sum())
    return beliefs


def replies(network: Network, game: str, scene: Scene, down: CardSets) -> Floats:
    """By style, move, hand and holding: how often the actor of each hand makes it."""
    examples, kinds, known = [], [], 0
    for hand in range(len(scene.scale)):
        sight = scene.sight.take(np.array([hand]))
        cards = down | sight.board
        _, first, alike = np.unique(holding_kinds(game, cards, sight), True, return_inverse=True)
        examples.append(cards[first])
        kinds.append(alike + known)
        known += len(first)
    scene = scene.take(np.repeat(np.arange(len(examples)), list(map(len, examples))))
    verdicts = verdicts_for(network, game, np.concatenate(examples), scene)
    styles = np.arange(len(STYLES))[:, None]
    chances = np.array([chances_of(each, verdicts, scene.legal, scene.scale) for each in styles])
    return chances.take(np.array(kinds), axis=2)


def likelihood(network: Network, position: Position, turns: Ints, down: CardSets) -> Weights:
    """By style and holding, the chance of the moves that were made on these turns."""
    if not len(turns):
        return np.ones((len(STYLES), len(down)))
    chances = replies(network, position.stages.game, position.scene.take(turns), down)
    made = chances[:, position.moves[turns], np.arange(len(turns))]
    product: Weights = as_people_play(made).prod(axis=1)
    return product


def as_people_play(chances: Floats) -> Weights:
    """From each style's chance of a move, that of a person of the style."""
    flawed = np.average(chances[SOUND + 1 :], axis=0, weights=FIELD[SOUND + 1 :])
    mixed: Weights = (1 - _OUT_OF_CHARACTER) * chances + _OUT_OF_CHARACTER * flawed + _WHIM
    return mixed

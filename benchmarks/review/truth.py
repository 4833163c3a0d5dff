"""What each action is really worth: played on many times, soundly, among the same others."""

import numpy as np
from numpy.typing import NDArray

from benchmarks.review.players import SOUND, Flaw, seated, with_flaw
from histools.engine.arena import CALL, MOVES, SEVENTH, Arena
from histools.engine.features import scene_of
from histools.engine.network import Network
from histools.engine.position import Position
from histools.engine.strategies import draws_for, play_out, verdicts_for
from histools.odds.evaluator import BITS, WHOLE_DECK, CardSets, card_set, cards_in, holds

Figures = NDArray[np.float64]

PLAYS = 64
_HOLDINGS, _TRIES = 100, 30


def true_values(
    deals: Arena, network: Network, others: Flaw, random: np.random.Generator
) -> Figures:
    """By move and decision, from ``PLAYS`` deals of each in a row. Cards to come are shuffled."""
    deals.number = np.arange(len(deals), dtype=np.int64)
    is_gone = holds(np.bitwise_or.reduce(deals.cards, axis=0))
    coming = (random.random(is_gone.shape) + is_gone).argsort(axis=1).T.astype(np.int8)
    places = np.arange(len(coming))[:, None] - deals.dealt
    deals.deck = np.take_along_axis(coming, places % len(coming), axis=0)
    scene, draws = scene_of(deals), draws_for(deals, random)
    moves, hands = np.nonzero(scene.legal[CALL:])
    moves, arena = moves + CALL, deals.take(hands)
    totals = scene.totals[moves, hands]
    paid = (totals - arena.wager[0]) / arena.big
    arena.step(moves, totals)
    values = np.zeros(scene.legal.shape)
    values[moves, hands] = play_out(arena, seated(network, [SOUND], [others]), draws)[0] - paid
    means: Figures = values.reshape(len(MOVES), -1, PLAYS).mean(axis=2)
    return means


def dealt_again(
    position: Position,
    true: tuple[CardSets, CardSets],
    network: Network,
    others: Flaw,
    random: np.random.Generator,
) -> Arena:
    """With hidden cards as often as these very opponents would hold them after this play.

    The true cards are one such deal. Many give the same mean, from far fewer decisions. The true
    ones are among the few holdings that are tried, or the rare ones would be missed.
    """
    deals = position.now.take(np.zeros(PLAYS, np.int64))
    down = np.zeros((len(deals.live), PLAYS * _TRIES), np.int64)
    unseen = BITS[cards_in(WHOLE_DECK & ~card_set(position.seen.seen))]
    for rival in position.seen.rivals:
        one, other, last = random.permuted(np.tile(unseen, (_HOLDINGS, 1)), axis=1).T[:3]
        first = np.append(one | other, true[0][rival])
        last = np.append(last * (true[1][rival] > 0), true[1][rival])
        chances = _chances(position, rival, first, last, network, others)
        down[rival] = random.choice(first | last, PLAYS * _TRIES, p=chances / chances.sum())
    without_clash = np.flatnonzero(down.sum(axis=0) == np.bitwise_or.reduce(down, axis=0))
    deals.cards |= down[:, np.resize(without_clash, PLAYS)]
    return deals


def _chances(
    position: Position, rival: int, first: CardSets, last: CardSets, network: Network, flaw: Flaw
) -> Figures:
    """For each holding, that of the rival's moves."""
    stages, chances = position.stages, np.ones(len(first))
    for turn in np.flatnonzero(stages.actor[:-1] == rival):
        again = np.full(len(first), turn)
        then, scene = stages.take(again), position.scene.take(again)
        cards = first | last * (then.street == SEVENTH) | then.board[rival]
        sound = verdicts_for(network, stages.game, cards, scene).frequencies
        chances *= with_flaw(flaw, sound, then, scene)[position.moves[turn]] + 1e-9
    return chances

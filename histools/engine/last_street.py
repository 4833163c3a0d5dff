"""Exact values between two players on seventh street, for a given range and given replies."""

import numpy as np

from histools.engine.arena import CALL, FOLD, Arena, Floats
from histools.engine.beliefs import Belief
from histools.engine.features import holding_kinds, scene_of
from histools.engine.replies import Turn, replies
from histools.odds.evaluator import hand_values, pot_shares
from histools.odds.ranges.matcher import Weights

# As a share of the folds at which a bluff-raise would break even.
FOLDS_ALLOWED = 0.75
_ONE_HAND = np.zeros(1, np.int64)


class LastStreet:
    """Every holding is counted against every line. Later, the player makes their best move."""

    def __init__(self, now: Arena, rival: int, belief: Belief) -> None:
        self._now, self._player = now, int(now.actor[0])
        cards = belief.down | now.board[rival]
        kinds = holding_kinds(now.game, cards, scene_of(now).sight)
        _, examples, alike = np.unique(kinds, True, return_inverse=True)
        self._down, self._whim = belief.down[examples], belief.whim
        self._weights: Weights = np.array([np.bincount(alike, row) for row in belief.weights])
        hands = (np.repeat(now.cards[self._player], len(examples)), cards[examples])
        self._shares = pot_shares([hand_values(now.game, each) for each in hands])[0]

    def values(self, move: int, total: int) -> Weights:
        """By the opponent's style, the move's value in big bets times that style's chance."""
        return self._after(self._now, move, total, self._weights)

    def _after(self, arena: Arena, move: int, total: int, weights: Weights) -> Weights:
        arena = arena.take(_ONE_HAND)
        arena.step(np.array([move]), np.array([total]))
        if arena.is_over[0]:
            return self._settled(arena, weights)
        totals = arena.totals()
        moves = np.flatnonzero(arena.legal(totals)[:, 0]).tolist()
        if arena.actor[0] == self._player:
            lines = [self._after(arena, each, totals[each, 0], weights) for each in moves]
            return max(lines, key=np.sum)
        chances = replies(Turn.of(arena.game, scene_of(arena)), self._down, self._whim)
        if arena.bets[0] > 1:
            owed = totals[CALL, 0] - totals[FOLD, 0]
            chances = self._stubborn(owed, arena.pot[0], chances, weights)
        lines = [self._after(arena, m, totals[m, 0], weights * chances[:, m]) for m in moves]
        summed: Weights = np.sum(lines, axis=0)
        return summed

    def _stubborn(self, owed: int, pot: int, chances: Floats, weights: Weights) -> Floats:
        """Calls in place of the folds to a raise that would let any cards raise with profit.

        A range that allows for people's odd bets has many hands that the network would then fold.
        People who bet them call too, and counting on those folds would be advice to bluff.
        """
        allowed = FOLDS_ALLOWED * 2 * owed / pot * weights.sum()
        folds = (weights * chances[:, FOLD]).sum()
        if folds > allowed:
            moved = chances[:, FOLD] * (1 - allowed / folds)
            chances[:, FOLD] -= moved
            chances[:, CALL] += moved
        return chances

    def _settled(self, arena: Arena, weights: Weights) -> Weights:
        player, uncalled = self._player, arena.uncalled()[:, 0]
        shares = self._shares if arena.live.sum() > 1 else arena.live[player, 0]
        won = shares * (arena.pot[0] - uncalled.sum() - arena.rake()[0]) + uncalled[player]
        paid = arena.put_in[player, 0] - self._now.put_in[player, 0]
        nets: Weights = (weights * (won - paid)).sum(axis=1) / arena.big[0]
        return nets

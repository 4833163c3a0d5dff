"""Hands that fork during play, so that late streets and rare moves are met often enough."""

import numpy as np

from histools.engine.arena import CALL, FOLD, MOVES, THIRD, Arena, Flags, Ints
from histools.engine.styles import draw

# By street, how often a copy of the hand tries a move that the player did not make. Without these
# the critic never learns what a rare bluff wins, and so nobody learns to call one.
_STRAYS = np.array([0.25, 0.2, 0.15, 0.15, 0.25])
# The share of those where more than two are still in, since most such choices are plain.
_IN_A_CROWD = 0.15
# And how often a call is played again with other cards to come. That depends on nothing hidden, so
# it shifts no range.
_ENCORES = np.array([0, 0, 0.2, 0.4, 0])
_ROOM = 8


class Branches:
    """Every array here is by the number of a hand, and each fork gets a new number."""

    def __init__(self, arena: Arena, random: np.random.Generator) -> None:
        self._random, self._count = random, len(arena)
        self.room = _ROOM * len(arena)
        self.origin = np.arange(self.room)
        # The seat that was made to stray, if any.
        self._strayer = np.full(self.room, -1)

    def is_believable(self, arena: Arena) -> Flags:
        """Whether no opponent of the actor has been made to stray from their style."""
        strayers = self._strayer[arena.number]
        is_believable: Flags = (strayers < 0) | (strayers == arena.actor)
        return is_believable

    def choose(self, arena: Arena, legal: Flags, moves: Ints) -> tuple[Ints, Ints]:
        """The hands that fork now, and the move that each copy makes."""
        every = np.array(MOVES)[:, None]
        others = legal & (every != moves) & (every != FOLD)
        luck, street = self._random.random((3, len(arena))), arena.street - THIRD
        chances = _STRAYS[street] * np.where(arena.live.sum(axis=0) > 2, _IN_A_CROWD, 1)
        # A bluff may pay only if it is followed up, so one who has strayed may do so again.
        may_stray = others.any(axis=0) & self.is_believable(arena)
        strays = np.flatnonzero(may_stray & (luck[0] < chances))
        is_plain = self._strayer[arena.number] < 0
        encores = np.flatnonzero(is_plain & (moves == CALL) & (luck[1] < _ENCORES[street]))
        hands = np.concatenate([strays, encores])
        made = np.concatenate([draw(others[:, strays], luck[2, strays]), moves[encores]])
        left = self.room - self._count
        return hands[:left], made[:left]

    def fork(self, arena: Arena, hands: Ints, is_stray: Flags) -> Arena:
        """The arena, and after it these hands again with the rest of their decks shuffled."""
        forked = arena.take(np.concatenate([np.arange(len(arena)), hands]))
        numbers = self._count + np.arange(len(hands))
        self._count += len(hands)
        self.origin[numbers] = self.origin[arena.number[hands]]
        self._strayer[numbers] = np.where(is_stray, arena.actor[hands], -1)
        forked.number[len(arena) :] = numbers

        decks, places = arena.deck[:, hands], np.arange(len(arena.deck))[:, None]
        is_dealt = places < arena.dealt[hands]
        order = np.where(is_dealt, places - len(places), self._random.random(decks.shape))
        forked.deck[:, len(arena) :] = np.take_along_axis(decks, order.argsort(axis=0), axis=0)
        return forked

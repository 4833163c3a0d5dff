"""Hands that are played in an arena, and can be gone through again at a table of the rules."""

from collections import deque
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.engine.positions import new_table
from histools.engine.arena import BIG_RAISE, Arena, Ints, shuffled_decks
from histools.engine.features import scene_of
from histools.engine.position import actions_of, terms_of
from histools.engine.strategies import Strategy
from histools.engine.styles import draw
from histools.odds.evaluator import CardSets
from histools.rules.observation import Observation, Setup
from histools.rules.table import Table

SEATS = (2, 3, 4, 5, 6, 6, 7, 7, 8, 8)


class Played(NamedTuple):
    setups: list[Setup]
    decks: NDArray[np.int8]
    # By turn and hand: the move, and whether there was a big raise to choose.
    moves: Ints
    has_big_bet: Ints
    # The first seat's decisions, and the turn of each.
    decisions: Arena
    turns: Ints
    # By seat and hand, the two cards that were dealt face down at the start.
    starts: CardSets

    def down_cards(self, decision: int) -> tuple[CardSets, CardSets]:
        """By seat, the first two, and the last one if it is dealt by then."""
        now = self.decisions
        first = self.starts[:, now.number[decision]]
        return first, now.cards[:, decision] & ~now.board[:, decision] & ~first

    def observed(self, hand: int) -> Iterator[tuple[Table, Observation]]:
        """Before each turn. The table is one and the same, and is over in the end."""
        table, deck = Table(self.setups[hand]), self.decks[::-1, hand].tolist()
        table.deal_from(deck)
        for move, has_big_bet in zip(self.moves[:, hand], self.has_big_bet[:, hand], strict=True):
            if table.is_over:
                return
            seen = table.observe()
            yield table, seen
            table.apply(actions_of(seen, bool(has_big_bet))[move])
            table.deal_from(deck)

    def finished(self, hand: int) -> Table:
        ((table, _),) = deque(self.observed(hand), maxlen=1)
        return table


def play(game: str, strategy: Strategy, hands: int, seed: int) -> Played:
    random, chance = Random(f"{game}/{seed}"), np.random.default_rng(seed)
    setups = [new_table(game, random.choice(SEATS), random).setup for _ in range(hands)]
    decks = shuffled_decks(hands, chance)
    arena = Arena.deal(game, terms_of(setups), decks)
    record: list[Ints] = []
    decisions, turns, starts = [], [], arena.cards & ~arena.board
    while len(arena := arena.take(np.flatnonzero(~arena.is_over))):
        scene = scene_of(arena)
        own = np.flatnonzero((arena.actor == 0) & (scene.legal.sum(axis=0) > 1))
        decisions.append(arena.take(own))
        turns.append(np.full(len(own), len(record)))
        moves = draw(strategy(arena, scene), chance.random(hands)[arena.number])
        record.append(np.zeros((2, hands), np.int64))
        record[-1][:, arena.number] = moves, scene.legal[BIG_RAISE]
        arena.step(moves, scene.totals[moves, np.arange(len(arena))])
    made, has_big_bet = np.swapaxes(record, 0, 1)
    joined = Arena.join(decisions)
    return Played(setups, decks, made, has_big_bet, joined, np.concatenate(turns), starts)

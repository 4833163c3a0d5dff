"""Hundreds of hands that the engine plays against itself, to learn from or to choose among."""

from collections.abc import Iterator
from random import Random

import numpy as np

from histools.core.money import CHIPS
from histools.engine.arena import Arena, Ints, shuffled_decks
from histools.engine.features import Scene, scene_of
from histools.engine.network import shipped
from histools.engine.position import actions_of, terms_of
from histools.engine.strategies import Strategy, styled
from histools.engine.styles import FIELD, draw
from histools.practice.record import Record
from histools.rules.observation import Setup
from histools.rules.table import Table


class Crowd:
    def __init__(self, setup: Setup, hands: int, random: Random) -> None:
        self._setup, self._seed = setup, random.getrandbits(63)
        chance = np.random.default_rng(random.getrandbits(63))
        self._decks = shuffled_decks(hands, chance)
        self._dealt = Arena.deal(setup.game, terms_of([setup] * hands), self._decks)
        # By seat and hand, as they are met in an unknown field.
        self.styles = chance.choice(len(FIELD), self._dealt.live.shape, p=FIELD / FIELD.sum())

    @property
    def strategy(self) -> Strategy:
        return styled(shipped(self._setup.game), self.styles)

    def turns(self, strategy: Strategy) -> Iterator[tuple[Arena, Scene, Ints]]:
        """The hands that go on, and the move that is made in each. The luck is always the same."""
        arena, chance = self._dealt, np.random.default_rng(self._seed)
        while len(arena := arena.take(np.flatnonzero(~arena.is_over))):
            scene = scene_of(arena)
            moves = draw(strategy(arena, scene), chance.random(len(self._dealt))[arena.number])
            yield arena, scene, moves
            arena.step(moves, scene.totals[moves, np.arange(len(arena))])

    def hands(self, street: int) -> Iterator[Record]:
        """Those that get as far as this street, played to its end."""
        plays: dict[int, list[tuple[int, int]]] = {}
        reached: set[int] = set()
        for arena, _, moves in self.turns(self.strategy):
            reached.update(arena.number[arena.street == street].tolist())
            wanted = np.array([arena.number, arena.actor, moves]).T[arena.street <= street]
            if not len(wanted):
                break
            for number, actor, move in wanted.tolist():
                plays.setdefault(number, []).append((actor, move))
        undealt = Record.undealt(self._setup, ("",) * len(self._setup.stacks), CHIPS)
        for number in sorted(reached):
            yield undealt.as_at(self._at_a_table(number, plays[number]))

    def _at_a_table(self, number: int, plays: list[tuple[int, int]]) -> Table:
        table, deck = Table(self._setup), self._decks[::-1, number].tolist()
        for actor, move in plays:
            table.deal_from(deck)
            if table.openers:
                table.open_with(actor)
            table.apply(actions_of(table.observe(), has_big_bet=True)[move])
        return table

"""Deals one hand to simulated players."""

from collections.abc import Sequence
from random import Random

from histools.core.cards import DECK
from histools.core.model import Stakes, unmatched
from histools.core.money import Money
from histools.rules.games import FIRST_STREET
from histools.rules.houses import HOUSES
from histools.rules.observation import Action, Observation, Setup
from histools.rules.settlement import Settlement
from histools.rules.table import Table
from histools.simulate.players import Choice, Player, action_for, choose, strength

_HOUSE = HOUSES["pokerstars"]
_RAKE_PERCENT, _MOST_RAKE = 4, 300


class Dealer:
    """``seats`` are numbers with their players. ``stacks`` is changed in place."""

    def __init__(
        self,
        game: str,
        stakes: Stakes,
        seats: Sequence[tuple[int, Player]],
        stacks: list[Money],
        random: Random,
    ) -> None:
        self.game, self.stakes, self.seats = game, stakes, seats
        self.stacks, self.random = stacks, random
        self.names = [player.name for _, player in seats]
        self.deck = random.sample(DECK, len(DECK))

    def play(self) -> tuple[Table, Settlement]:
        table = Table(Setup.of(self.game, self.stakes, _HOUSE, self.stacks))
        table.deal_from(self.deck)
        while not table.is_over:
            table.apply(self.act(table.observe()))
            table.deal_from(self.deck)
        settlement = table.settlement(self._rake(table))
        for player, net in enumerate(settlement.nets):
            self.stacks[player] += net
        return table, settlement

    def act(self, seen: Observation) -> Action:
        feel = strength(seen)
        return action_for(self.decide(seen, feel), seen, feel)

    def decide(self, seen: Observation, feel: float) -> Choice:
        return choose(self.seats[seen.player][1].style, seen, feel, self.random)

    def _rake(self, table: Table) -> Money:
        """None is taken from a hand that ends on the first street."""
        if table.street == FIRST_STREET:
            return 0
        pot = sum(table.put_in) - unmatched(table.put_in)[1]
        return min(pot * _RAKE_PERCENT // 100, self.stakes.big // 4, _MOST_RAKE)

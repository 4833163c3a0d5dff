"""The engine in a seat at a simulated table."""

from collections.abc import Sequence
from random import Random

from histools.core.model import Stakes
from histools.core.money import Money
from histools.engine.position import position_of
from histools.engine.styles import STYLE_NAMES
from histools.engine.valuation import Analysis
from histools.rules.observation import Action, Observation
from histools.simulate.dealer import Dealer
from histools.simulate.players import HERO, Player


class EngineDealer(Dealer):
    """``hero`` and ``others`` are styles of the engine. None leaves them their rules of thumb."""

    def __init__(
        self,
        game: str,
        stakes: Stakes,
        seats: Sequence[tuple[int, Player]],
        stacks: list[Money],
        random: Random,
        *,
        hero: str | None,
        others: str | None,
    ) -> None:
        super().__init__(game, stakes, seats, stacks, random)
        self._styles = [hero if name == HERO.name else others for name in self.names]

    def act(self, seen: Observation) -> Action:
        style = self._styles[seen.player]
        if style is None:
            return super().act(seen)
        chances = Analysis(position_of(seen)).chances(STYLE_NAMES.index(style))
        return self.random.choices(list(chances), list(chances.values()))[0]

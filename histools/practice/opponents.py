"""Who the user plays against. An opponent is given an observation, and so sees no hidden card."""

from random import Random
from typing import NamedTuple

from histools.engine.position import NoAdviceError, move_of, position_of
from histools.engine.styles import STYLE_NAMES
from histools.engine.valuation import Analysis
from histools.rules.games import FIRST_STREET
from histools.rules.observation import Action, Observation
from histools.simulate import players

NAMES = (
    *("Ada", "Ben", "Cleo", "Dev", "Edie", "Finn", "Gus", "Hana", "Ivo", "Jun", "Kit", "Lena"),
    *("Milo", "Nia", "Otto", "Pia", "Rosa", "Sam", "Tess", "Uma", "Vic", "Wes", "Yara", "Zeb"),
)
# A player's leanings are told apart for these.
ON_THIRD, FACING_A_BET, UNOPENED = SPOTS = range(3)


class Opponent(NamedTuple):
    style: str = "sound"
    # What the table says of them, and for a lookalike, how many decisions it goes by.
    label: str = ""
    decisions: int = 0
    # By spot, how many times likelier than in that style they are to fold, to call and to raise.
    leanings: tuple[tuple[float, ...], ...] = ((1.0, 1.0, 1.0),) * len(SPOTS)

    @property
    def known_style(self) -> int | None:
        """Only where the table tells it, since a grade goes by what the user could know."""
        return STYLE_NAMES.index(self.style) if self.label == self.style else None

    def act(self, seen: Observation, random: Random) -> Action:
        """By rules of thumb in a game that the engine does not play."""
        try:
            chances = Analysis(position_of(seen)).chances(STYLE_NAMES.index(self.style))
        except NoAdviceError:
            feel = players.strength(seen)
            choice = players.choose(players.STYLES["solid"], seen, feel, random)
            return players.action_for(choice, seen, feel)
        later = FACING_A_BET if seen.to_call else UNOPENED
        leaning = self.leanings[ON_THIRD if seen.street == FIRST_STREET else later]
        weights = [chance * leaning[move_of(action.kind)] for action, chance in chances.items()]
        return random.choices(list(chances), weights)[0]

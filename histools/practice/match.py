"""Hand after hand against the same opponents, for chips that count nowhere else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, Self

from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES, MAIN_GAMES, Stakes
from histools.core.money import CHIPS, WHOLE, Money
from histools.core.text import counted, listed
from histools.engine.position import MOST_SEATS
from histools.practice.game import Game
from histools.practice.opponents import NAMES, Opponent
from histools.practice.picture import YOU
from histools.practice.record import Record
from histools.rules.houses import HOUSES
from histools.rules.observation import Setup

STAKES = Stakes(10 * WHOLE, 20 * WHOLE, 2 * WHOLE, 3 * WHOLE)
SEATS = range(2, MOST_SEATS + 1)
# The engine's styles that can be asked for.
STYLES = ("sound", "loose", "tight")
MIXED = "mixed"
# A stack that falls below the first is filled up to the second.
_LEAST_STACK, _BUY_IN = 4 * STAKES.big, 25 * STAKES.big
_HOUSE = replace(HOUSES["pokerstars"], chip=WHOLE)


class Score(NamedTuple):
    hands: int = 0
    net: Money = 0
    decisions: int = 0
    mistakes: int = 0
    # In big bets, by the engine's estimate.
    lost: float = 0.0


@dataclass
class Match(Game):
    name = "play"
    style: str = MIXED
    # Whether a grade comes after each decision, or only once the hand is over.
    tells_at_once: bool = True
    earlier: Score = Score()  # noqa: RUF009 - it is immutable

    @classmethod
    def of(
        cls,
        game: str,
        seats: int,
        style: str,
        random: Random,
        guests: Sequence[tuple[str, Opponent]] = (),
    ) -> Self:
        """``guests`` take a seat each, and the others play in this ``style``."""
        check_table(game, seats, style, len(guests))
        others = list(guests)
        free = [name for name in NAMES if name not in dict(guests)]
        for place, name in enumerate(random.sample(free, seats - 1 - len(guests))):
            own = STYLES[place % len(STYLES)] if style == MIXED else style
            others.append((name, Opponent(own, own)))
        names, opponents = zip((YOU, Opponent()), *random.sample(others, seats - 1), strict=True)
        hand = Record.undealt(plain_setup(game, [_BUY_IN] * seats), names, CHIPS)
        match = cls(hand, 0, opponents, style=style)
        match.go_on(random)
        return match

    @property
    def score(self) -> Score:
        """Of the hands that are over."""
        settlement, earlier = self.hand.settlement(), self.earlier
        if settlement is None or not self.is_over:
            return earlier
        flagged = [each.cost or 0 for _, each in self.grades if each.is_flagged]
        return Score(
            earlier.hands + 1,
            earlier.net + settlement.nets[self.you],
            earlier.decisions + len(self.grades),
            earlier.mistakes + len(flagged),
            earlier.lost + sum(flagged),
        )

    def deal_again(self, random: Random) -> None:
        hand, settlement = self.hand, self.hand.settlement()
        if settlement is None or not self.is_over:
            raise HistoolsError("This hand is not over yet.")
        left = map(int.__add__, hand.setup.stacks, settlement.nets)
        stacks = [stack if stack >= _LEAST_STACK else _BUY_IN for stack in left]
        self.earlier, self.grades = self.score, []
        self.hand = Record.undealt(plain_setup(hand.setup.game, stacks), hand.names, CHIPS)
        self.go_on(random)


def plain_setup(game: str, stacks: Sequence[Money], stakes: Stakes = STAKES) -> Setup:
    return Setup.of(game, stakes, _HOUSE, stacks)


def check_table(game: str, seats: int, style: str, guests: int) -> None:
    if game not in MAIN_GAMES:
        raise HistoolsError(f"The engine plays {listed(GAME_NAMES[g] for g in MAIN_GAMES)}.")
    if seats not in SEATS:
        raise HistoolsError(f"A table has {SEATS[0]} to {SEATS[-1]} seats.")
    if style not in (*STYLES, MIXED):
        raise HistoolsError(f"Opponents are {listed((*STYLES, MIXED), 'or')}.")
    if guests >= seats:
        raise HistoolsError(f"{seats} seats leave room for {counted(seats - 1, 'opponent')}.")

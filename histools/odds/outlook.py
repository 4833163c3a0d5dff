"""How a decision's pots are shared out, against one view of what the opponents hold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from histools.core.money import Money
from histools.odds.evaluator import Shares, pot_shares
from histools.odds.means import Means
from histools.odds.ranges.hand_range import Range
from histools.odds.ranges.likely import LikelyRange, likely_range
from histools.odds.ranges.patterns import Pattern
from histools.odds.ranges.tendencies import Counts, Tendencies
from histools.odds.run_outs import RunOuts
from histools.rules.observation import Observation
from histools.rules.pots import Pot, Rake


@dataclass(frozen=True)
class Assumptions:
    """What is known from outside the hand. Players go by name, and counts are of its game."""

    rake: Rake = field(default_factory=Rake)
    field_counts: Counts = field(default_factory=dict)
    counts: Mapping[str, Counts] = field(default_factory=dict)
    # Patterns that take the place of likely ranges.
    ranges: Mapping[str, Pattern] = field(default_factory=dict)

    def range_of(self, name: str, rival: int, observation: Observation) -> Pattern | LikelyRange:
        if name in self.ranges:
            return self.ranges[name]
        tendencies = Tendencies(self.counts.get(name, {}), self.field_counts)
        hand = observation.shown(rival)
        return likely_range(observation.setup.game, rival, hand, observation.moves, tendencies)


def stated_ranges(
    observation: Observation, names: Sequence[str], assumptions: Assumptions
) -> dict[int, Range]:
    """Each opponent's likely range, or the pattern given in its place. ``names`` are by player."""
    ranges = {}
    for rival, hand in observation.rivals.items():
        weigher = assumptions.range_of(names[rival], rival, observation)
        name = weigher.text if isinstance(weigher, Pattern) else names[rival]
        ranges[rival] = Range(name, hand, weigher)
    return ranges


class Estimate(NamedTuple):
    """A share of the pots. A sampled one may be off by the margin, at 95%."""

    equity: float
    margin: float


class Outlook:
    """Opponents who have no range here hold any cards."""

    def __init__(self, observation: Observation, ranges: Mapping[int, Range], samples: int) -> None:
        hands = {observation.player: observation.cards, **observation.rivals}
        run_outs = RunOuts(
            observation.setup.game,
            [ranges.get(player) or Range("", cards) for player, cards in hands.items()],
            observation.dead,
            # Counting a deal takes a fraction of the time that sampling one does.
            exact_up_to=8 * samples,
            samples=samples,
            community=observation.last_card,
        )
        batches = list(run_outs)
        self._player, self._exact = observation.player, run_outs.exact
        self._values = dict(
            zip(hands, np.concatenate([b.values for b in batches], axis=2), strict=True)
        )
        self._weights = np.concatenate([batch.weights for batch in batches])

    def shares(self, pots: Sequence[Pot]) -> Shares:
        """For each deal, the player's share of all these pots together."""
        won = np.zeros(len(self._weights))
        for pot in pots:
            shares = pot_shares([self._values[player] for player in pot.eligible])
            won += pot.amount * shares[pot.eligible.index(self._player)]
        return won / max(total(pots), 1)

    def equity(self, pots: Sequence[Pot]) -> Estimate:
        means = Means(1)
        means.add(self.shares(pots)[None], self._weights)
        return Estimate(means.means[0], 0.0 if self._exact else means.margins[0])

    def equity_in_worse_half(self, pots: Sequence[Pot]) -> float:
        """Heads-up, this is the equity against the stronger half of the range."""
        shares = self.shares(pots)
        order = np.argsort(shares)
        reached = np.minimum(np.cumsum(self._weights[order]) / self._weights.sum(), 0.5)
        return 2 * float((shares[order] * np.diff(reached, prepend=0)).sum())


def total(pots: Sequence[Pot]) -> Money:
    return sum(pot.amount for pot in pots)

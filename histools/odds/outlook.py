"""How a decision's pots are shared out, against one view of what the opponents hold."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from histools.core.money import Money
from histools.odds.evaluator import Shares, pot_shares
from histools.odds.means import Means
from histools.odds.ranges.hand_range import Range
from histools.odds.run_outs import RunOuts
from histools.rules.observation import Observation
from histools.rules.pots import Pot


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


def total(pots: Sequence[Pot]) -> Money:
    return sum(pot.amount for pot in pots)

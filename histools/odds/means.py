"""Weighted means over deals, and how far a sampled one may be off."""

import numpy as np

from histools.odds.evaluator import Shares
from histools.odds.ranges.matcher import Weights

# How many standard errors a margin is, at 95%.
Z_95 = 1.959964


class Means:
    """Of several figures from 0 to 1, added a batch of deals at a time."""

    def __init__(self, figures: int) -> None:
        self.deals = 0
        self._weight = self._weight_squared = 0.0
        # The sums of w x, of w w x and of w w x x.
        self._sums = np.zeros((3, figures))

    def add(self, figures: Shares, weights: Weights) -> None:
        """``figures`` is by figure and deal."""
        # Not matrix products: those may start threads, and sum in another order on each machine.
        weighted = figures * weights
        self._sums[0] += weighted.sum(axis=1)
        self._sums[1] += np.einsum("fd,d->f", weighted, weights)
        self._sums[2] += np.einsum("fd,fd->f", weighted, weighted)
        self.deals += len(weights)
        self._weight += float(weights.sum())
        self._weight_squared += float(np.einsum("d,d", weights, weights))

    @property
    def means(self) -> tuple[float, ...]:
        return tuple((self._sums[0] / self._weight).clip(0, 1).tolist())

    @property
    def margins(self) -> tuple[float, ...]:
        """At 95%. The second term keeps a result that was never or seldom seen within reach."""
        means = np.array(self.means)
        spread = self._sums[2] - 2 * means * self._sums[1] + means**2 * self._weight_squared
        error = Z_95 * np.sqrt(spread.clip(0)) / self._weight
        return tuple(np.hypot(error, Z_95**2 * self._weight_squared / self._weight**2).tolist())

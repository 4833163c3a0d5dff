"""Whether error rates put players in the order of their true losses."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.margins import margin_of, per_100


class Standing(NamedTuple):
    name: str
    # A row of ``with_rates``.
    rate: pd.Series
    # By deal. Every player has the same deals.
    losses: np.ndarray

    @property
    def error_rate(self) -> float:
        return float(self.rate["error_rate"])

    def __str__(self) -> str:
        low, high = self.rate["error_rate_low"], self.rate["error_rate_high"]
        rate = f"{self.error_rate:4.1f} ({low:.1f} to {high:.1f})"
        return f"loses {per_100(self.losses)}; error rate {rate}"

    def is_clearly_above(self, other: "Standing") -> bool:
        gaps = other.losses - self.losses
        return bool(gaps.mean() > margin_of(gaps))


def agreement(standings: Sequence[Standing]) -> str:
    """A correlation also falls for players who are truly level, so clear pairs are told apart."""
    table = pd.DataFrame((each.error_rate, each.losses.mean()) for each in standings)
    by_rank, linear = (table.corr(way)[0][1] for way in ("spearman", "pearson"))
    clear = [(a, b) for a, b in permutations(standings, 2) if a.is_clearly_above(b)]
    wrong = [f"{a.name} is above {b.name}" for a, b in clear if a.error_rate >= b.error_rate]
    return (
        f"rank correlation {by_rank:.2f}, linear {linear:.2f}; "
        f"{len(clear) - len(wrong)} of {len(clear)} clear pairs in order"
    ) + "".join(f"\n  missed that {each}" for each in wrong)

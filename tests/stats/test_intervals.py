"""The intervals have the published values, and cover what they claim."""

import numpy as np
import pytest

from histools.stats.intervals import Clusters, bounded_mean, t_95, wilson


def test_wilson_interval():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert wilson(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)


def test_the_interval_of_a_return_allows_for_the_prize_that_was_never_won():
    random, covered = np.random.default_rng(1), 0
    for _ in range(200):
        winnings = random.choice([0.0, 2, 40], 30, p=[0.88, 0.1, 0.02])
        low, high = bounded_mean(winnings, 0, 40)
        covered += low <= 1 <= high
    assert covered >= 190


def test_students_t():
    assert t_95([1, 5, 6, 10, 30, 1000]) == pytest.approx(
        [12.706, 2.571, 2.447, 2.228, 2.042, 1.962], abs=1e-3
    )


@pytest.mark.parametrize("hands", [10, 30, 200])
def test_intervals_of_rates_counted_by_decision_cover_95_percent(hands):
    """A player bets all the way or not at all, far more than chance would have it."""
    random = np.random.default_rng(hands)
    chances = random.integers(1, 6, (4000, hands))
    done = random.binomial(chances, random.beta(0.4, 0.8, chances.shape))
    sums = (chances > 0, done * done, done * chances, chances * chances)
    totals = done.sum(axis=1), chances.sum(axis=1)

    def coverage(*clusters):
        low, high = wilson(*totals, *clusters)
        return ((low <= 1 / 3) & (high >= 1 / 3)).mean()

    assert coverage() < 0.87 and 0.94 <= coverage(Clusters(*(s.sum(axis=1) for s in sums))) <= 0.98

"""95% intervals, from sums alone."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.odds.means import Z_95 as Z_95

# Student's t for 1 to 5 degrees of freedom, where the series below is not yet exact enough.
_FIRST_T = np.array([np.nan, 12.706205, 4.302653, 3.182446, 2.776445, 2.570582])
_DRAWS = 4_000

Floats = NDArray[np.float64]


class Clusters(NamedTuple):
    """For a rate with several chances in a hand: sums over the hands that had any."""

    hands: Any
    done_squared: Any
    done_by_chances: Any
    chances_squared: Any


class Mean(NamedTuple):
    mean: Floats
    low: Floats
    high: Floats
    deviation: Floats


def t_95(freedom: Any) -> Floats:
    """Student's t, by Fisher's expansion. NaN without a degree of freedom."""
    degrees, z = np.maximum(np.asarray(freedom, float), 0), Z_95
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    series = z + sum(term / np.maximum(degrees, 1) ** n for n, term in enumerate(terms, 1))
    last = len(_FIRST_T) - 1
    return np.where(degrees > last, series, _FIRST_T[np.minimum(degrees, last).astype(int)])


def mean_interval(total: Any, squares: Any, count: Any) -> Mean:
    return clustered_mean(total, squares, total, count, count, count)


def clustered_mean(*sums: Any) -> Mean:
    """The mean of values of which each hand may have several.

    With y a hand's total and n its number of values, the sums are of y, y*y, y*n, n, n*n and 1.
    """
    y, yy, yn, n, nn, hands = (np.asarray(part, float) for part in sums)
    mean = y / _or_nan(n)
    deviation = np.sqrt(np.maximum(yy - 2 * mean * yn + mean**2 * nn, 0) / _or_nan(hands - 1))
    margin = t_95(hands - 1) * deviation * np.sqrt(hands) / _or_nan(n)
    return Mean(mean, mean - margin, mean + margin, deviation)


def mean_of_rare(total: Any, squares: Any, count: Any, usual: float) -> Mean:
    """For values that are mostly 0 and never less, by a gamma distribution with their spread.

    The high end allows for one more of the ``usual`` size, so that none seen proves nothing.
    """
    y, n = np.asarray(total, float), _or_nan(np.asarray(count, float))
    # Of a total whose number of terms is itself by chance.
    variance = np.asarray(squares, float)

    def end(size: Floats, spread: Floats, z: float) -> Floats:
        # Wilson and Hilferty's approximation.
        ninth = spread / np.maximum(9 * size**2, 1e-12)
        return np.asarray(size * np.maximum(1 - ninth + z * np.sqrt(ninth), 0) ** 3 / n)

    low, high = end(y, variance, -Z_95), end(y + usual, variance + usual**2, Z_95)
    return Mean(y / n, low, high, np.sqrt(variance / n))


def bounded_mean(values: Floats, least: float, most: float) -> tuple[float, float]:
    """Gaffke's interval, for values so lopsided that the largest may never have been seen.

    It weighs the values at random, together with one more: the least there can be, or the most.
    """
    distinct, counts = np.unique(values, return_counts=True)
    weights = np.random.default_rng(0).dirichlet([*counts, 1], _DRAWS)
    low, high = (weights @ np.append(distinct, bound) for bound in (least, most))
    return float(np.quantile(low, 0.025)), float(np.quantile(high, 0.975))


def wilson(done: Any, chances: Any, clusters: Clusters | None = None) -> tuple[Floats, Floats]:
    """The Wilson score interval; NaN without a chance."""
    n = _or_nan(np.asarray(chances, float))
    rate = np.asarray(done, float) / n
    if clusters is not None:
        n = _independent_chances(rate, n, Clusters(*(np.asarray(c, float) for c in clusters)))
    spread = Z_95**2 / n
    half = Z_95 * np.sqrt(rate * (1 - rate) / n + spread / (4 * n))
    low, high = ((rate + spread / 2 + sign * half) / (1 + spread) for sign in (-1, 1))
    # Rounding must not put a rate of 0 or 1 outside its own interval.
    return np.clip(low, 0, rate), np.clip(high, rate, 1)


def _independent_chances(rate: Floats, chances: Floats, sums: Clusters) -> Floats:
    """How many independent chances would tell as much. The decisions of one hand go together.

    The spread between hands gives the answer, less an allowance for there being few of them. It is
    never more than the chances, nor less than if each hand had been a single decision.
    """
    residuals = sums.done_squared - 2 * rate * sums.done_by_chances + rate**2 * sums.chances_squared
    variance = residuals / chances**2 * sums.hands / _or_nan(sums.hands - 1)
    measured = rate * (1 - rate) / _or_nan(variance) * (Z_95 / t_95(sums.hands - 1)) ** 2
    least = chances**2 / _or_nan(sums.chances_squared)
    return np.fmin(np.fmax(measured, least), chances)


def _or_nan(values: Floats) -> Floats:
    return np.where(values > 1e-12, values, np.nan)

"""The one test behind the audit's counts, and the correction that all its tests share."""

from math import ceil, erfc, floor, log10, sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from histools.audit.results import Sensitivity
from histools.stats.intervals import Floats

# The chance that an honest game gets any statistical warning is at most this.
FALSE_ALARMS = 0.01
# Each family has an equal share of that, whether or not the hands allow its tests.
FAMILIES = (
    *("repeat of the hand before", "repeat of any hand"),
    *("a site's deck", "a table's deck", "later cards"),
    *("first cards", "strong starts", "bring-ins", "catches"),
    *("soft play", "chip dumping"),
)
_NINE_IN_TEN = NormalDist().inv_cdf(0.9)
_GROWTH = 1.1 ** np.arange(150)
_SMALLEST_P = 1e-300
_MILLION, _BILLION = 10**6, 10**9


class Family(NamedTuple):
    """Bonferroni's correction, which holds however the tests depend on each other."""

    name: str
    tests: int

    @property
    def level(self) -> float:
        """The largest uncorrected p-value that makes a finding."""
        if self.name not in FAMILIES:
            raise ValueError(f"{self.name} has no share of the false alarms")
        return FALSE_ALARMS / len(FAMILIES) / max(self.tests, 1)

    @property
    def threshold(self) -> float:
        return -NormalDist().inv_cdf(self.level)

    def corrected(self, p_value: float) -> float:
        return min(max(p_value * FALSE_ALARMS / self.level, _SMALLEST_P), 1)


def tail(z: float) -> float:
    return erfc(abs(z) / sqrt(2)) / 2


def surprise(observed: Any, expected: Any, trials: Any) -> Floats:
    """A signed z whose normal tail is never less than the count's binomial one.

    This is Zubkov and Serov's bound. Trials of unequal chances vary less, and so are covered too.
    """
    observed, expected, trials = (np.asarray(x, float) for x in (observed, expected, trials))
    gap = observed - expected
    count = expected + np.sign(gap) * np.maximum(np.abs(gap) - 1, 0)
    divergence = _entropy(count, expected) + _entropy(trials - count, trials - expected)
    return np.asarray(np.sign(gap) * np.sqrt(2 * np.maximum(divergence, 0)))


def surprise_beyond(observed: Any, expected: Any, trials: Any, low: Any, high: Any) -> Floats:
    """The same, where anything from ``low`` to ``high`` times the expected count is fair."""
    return surprise(observed, np.clip(observed, low * expected, high * expected), trials)


def _entropy(count: Floats, expected: Floats) -> Floats:
    tiny = 1e-9
    return np.asarray(count * np.log(np.maximum(count, tiny) / np.maximum(expected, tiny)))


def usual_range(expected: float, trials: int, share: float = 0.95) -> tuple[int, int]:
    """The counts that chance gives at least this often."""
    reach = 3 * sqrt(trials) + 2
    counts = np.arange(max(floor(expected - reach), 0), min(ceil(expected + reach), trials) + 1)
    usual = counts[
        np.abs(surprise(counts, expected, trials)) < NormalDist().inv_cdf(0.5 + share / 2)
    ]
    return int(usual[0]), int(usual[-1])


def no_proof(p_value: float) -> str:
    """The corrected p-value as odds, rounded so that chance is never made to look rarer."""
    audits = 1 / max(p_value, 1 / _BILLION)
    step = 10 ** (floor(log10(audits) + 1e-9) - 1)
    audits = floor(audits / step + 1e-9) * step
    odds = f"{audits / _MILLION:g} million" if audits >= _MILLION else f"{audits:,}"
    return (
        "By chance alone, a fair game would show anything so unusual in at most 1 audit in "
        f"{'a billion' if audits == _BILLION else odds}. This is no proof."
    )


class Reach(NamedTuple):
    """What one typical test has to go on, to tell what it could have missed."""

    code: str
    family: Family
    hands: int
    expected: float
    trials: float
    # The count that the test still takes for fair, as a multiple of the expected.
    allowed: float = 1.0

    def sensitivity(
        self, subject: str, usual: str, gross_words: str, gross: float = 0
    ) -> Sensitivity:
        """``gross`` is an effect so large that to miss it is to have too few hands."""
        effects = np.linspace(self.allowed, gross, 201)[1:]
        if (found := self._finds(effects, 1)).any():
            effect = float(effects[found.argmax()])
            size = f"{effect:.0%} as often" if effect < 1 else f"{effect:.2f} times as often"
            message = f"{subject} {size} as {usual} would be found 9 times in 10. Less could hide."
            return Sensitivity(self.code, effect, None, message)
        found = self._finds(gross, _GROWTH)
        needed = _rounded_up(self.hands * _GROWTH[found.argmax()]) if found.any() else None
        more = f": that takes about {needed:,} such hands" if needed else ""
        return Sensitivity(self.code, None, needed, f"Too few hands to find {gross_words}{more}.")

    def _finds(self, effect: Any, growth: Any) -> Any:
        trials = self.trials * growth
        mean = np.minimum(self.expected * effect * growth, trials)
        fair = np.minimum(self.expected * self.allowed * growth, trials)
        side = np.sign(effect - self.allowed)
        unlucky = mean - side * _NINE_IN_TEN * np.sqrt(mean * (1 - mean / np.maximum(trials, 1e-9)))
        return side * surprise(np.clip(unlucky, 0, trials), fair, trials) >= self.family.threshold


def _rounded_up(count: float) -> int:
    step: int = 10 ** max(floor(log10(max(count, 1))) - 1, 0)
    return ceil(count / step) * step


def typical(sizes: Floats) -> int:
    """The place of the median among those that are not nothing."""
    order = np.argsort(sizes, kind="stable")
    order = order[sizes[order] > 0]
    return int(order[len(order) // 2])

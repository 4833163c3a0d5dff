from math import comb

import numpy as np
import pytest

from histools.audit import draws
from histools.audit.chance import (
    FALSE_ALARMS,
    FAMILIES,
    Family,
    Reach,
    no_proof,
    surprise,
    tail,
    usual_range,
)


def binomial(trials, chance):
    return np.array(
        [comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)]
    )


@pytest.mark.parametrize(("trials", "chance"), [(3, 0.5), (12, 1 / 13), (60, 0.2), (400, 1 / 52)])
def test_the_tail_is_never_less_than_the_binomial_and_never_a_count_too_wide(trials, chance):
    masses = binomial(trials, chance)
    for count in range(min(trials, 100) + 1):
        z = float(surprise(count, trials * chance, trials))
        if z:
            exact, wider = (
                masses[max(count - more, 0) :].sum() if z > 0 else masses[: count + 1 + more].sum()
                for more in (0, 1)
            )
            assert exact * (1 - 1e-9) <= tail(z) <= wider * (1 + 1e-9)


@pytest.mark.parametrize(("trials", "chance"), [(4, 0.3), (200, 0.17), (900, 0.5)])
def test_the_usual_range_holds_95_in_100(trials, chance):
    low, high = usual_range(trials * chance, trials)
    masses = binomial(trials, chance)
    assert masses[low : high + 1].sum() >= 0.95 > masses[low + 2 : high - 1].sum()


def test_all_the_tests_together_spend_the_allowed_false_alarms():
    families = [Family(name, 7**place) for place, name in enumerate(FAMILIES)]
    assert sum(f.level * f.tests for f in families) == pytest.approx(FALSE_ALARMS)
    assert families[3].corrected(tail(families[3].threshold)) == pytest.approx(FALSE_ALARMS)
    with pytest.raises(ValueError, match="no share"):
        Family("an afterthought", 1).corrected(0.5)


def test_the_stated_sensitivity_is_found_nine_times_in_ten():
    family, trials = Family("first cards", 300), 900

    def power(trials, effect):
        z = surprise(np.arange(trials + 1), trials / 13, trials)
        return binomial(trials, effect / 13)[z >= family.threshold].sum()

    reach = Reach("", family, trials, trials / 13, trials)
    assert 0.87 < power(trials, reach.sensitivity("", "", "", 3).effect) < 0.94
    few = Reach("", family, 20, 20 / 13, 20).sensitivity("", "", "three times the aces", 3)
    assert few.effect is None and 0.87 < power(few.hands_needed, 3) < 0.97


def test_the_chance_of_a_strong_start_as_counted_on_paper():
    three_low, pairs, trips, flushes = comb(8, 3) * 4**3, 13 * 6 * 48, 52, 4 * comb(13, 3)
    counts = {"razz": three_low, "stud": pairs + trips + flushes, "stud8": three_low + trips + 288}
    for game, count in counts.items():
        assert draws.strong_share(game) == pytest.approx(count / comb(52, 3))


@pytest.mark.parametrize(
    ("p_value", "odds"),
    [
        (0.01, "100"),
        (0.0034, "290"),
        (8.5e-06, "110,000"),
        (2.9e-07, "3.4 million"),
        (1e-300, "a billion"),
    ],
)
def test_a_chance_is_said_as_odds_that_never_make_it_rarer(p_value, odds):
    assert f"at most 1 audit in {odds}. " in no_proof(p_value)

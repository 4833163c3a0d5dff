"""Where a player differs from the others who play the same game at the same table size."""

from collections.abc import Iterable
from math import erfc, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from histools.core.model import GAME_NAMES
from histools.core.text import counted
from histools.stats.catalogue import CHASE, STATISTICS
from histools.stats.facts import WHO, Facts
from histools.stats.rates import Rate, result_from
from histools.stats.tally import THIN_SAMPLE, RunningSum, tally

# The chance that a player just like the others is told of any leak at all.
FALSE_ALARM_RATE = 0.01
LEAST_GAP = 0.03
# The normal approximation needs both outcomes to be expected a few times.
_LEAST_EXPECTED = 5
_EXAMPLES = 3

HABITS = {s.name: s for s in (*STATISTICS.values(), CHASE) if s.habit}
_TABLE = ["game", "currency", "dealt_in"]
_STRATUM = [*_TABLE, "habit"]
_PERSON = ["site", "player"]


class Leak(NamedTuple):
    site: str
    player: str
    game: str
    currency: str
    statistic: str
    done: int
    chances: int
    # The others' rate, weighted to this player's table sizes.
    field_rate: float
    p_value: float
    # The hands in which the player made the choice that they make more often than the others,
    # and their result from that choice on.
    hands: int
    net_bb: float
    hand_ids: tuple[str, ...]

    @property
    def rate(self) -> float:
        return self.done / self.chances

    def __str__(self) -> str:
        more = self.rate > self.field_rate
        return (
            f"In {GAME_NAMES[self.game]}, {self.player} {HABITS[self.statistic].habit} "
            f"{'more' if more else 'less'} often than the others: {self.rate:.0%} "
            f"({self.done:,} of {self.chances:,}) against {self.field_rate:.0%}. "
            f"From that decision on, the {counted(self.hands, 'hand')} "
            f"{'with' if more else 'without'} that play {self._result()}."
        )

    def _result(self) -> str:
        if round(self.net_bb, 1) == 0:
            return "neither won nor lost"
        return f"{'won' if self.net_bb > 0 else 'lost'} {abs(self.net_bb):,.1f} big bets"


def whose(leak: Leak) -> tuple[str, str, str, str]:
    """Its key in ``Leaks.samples``."""
    return leak.site, leak.player, leak.game, leak.currency


def hands_behind(leak: Leak) -> str:
    """An expression for those with the choice that the player makes more often than the others."""
    name = leak.statistic
    done, undone = HABITS[name].where or (name, f"{name}_chance and not {name}")
    return done if leak.rate > leak.field_rate else undone


class Sample(NamedTuple):
    hands: int
    # How many habits had chances enough to be compared.
    comparisons: int


class Leaks(NamedTuple):
    found: list[Leak]
    # By site, player, game and currency.
    samples: dict[tuple[str, ...], Sample]


def no_leaks_because(sample: Sample) -> str:
    if not sample.comparisons:
        return (
            f"The sample is too small to claim anything: no habit has the {THIN_SAMPLE} chances, "
            "for the player and for the others, that a comparison needs."
        )
    return (
        f"Nothing differs from the others by more than chance. Of {len(HABITS)} habits, "
        f"{sample.comparisons} had a sample large enough to compare."
    )


class LeakFinder:
    """Is given the batches one by one, with the players in question selected."""

    def __init__(self, batches: Iterable[Facts] = ()) -> None:
        self._field = RunningSum(_STRATUM)
        self._players = RunningSum([*_PERSON, *_STRATUM])
        self._examples: list[pd.DataFrame] = []
        self._hands = RunningSum(WHO)
        for facts in batches:
            self.add(facts)

    def add(self, facts: Facts) -> None:
        rates = [habit.measure(facts) for habit in HABITS.values()]
        field = facts.seats[_TABLE].assign(
            **{f"{h}_n": rate.done * facts.matching for h, rate in zip(HABITS, rates, strict=True)},
            **{f"{h}_of": r.chances * facts.matching for h, r in zip(HABITS, rates, strict=True)},
        )
        sums = tally(field, _TABLE)
        self._field.add(
            pd.concat(
                sums[_TABLE].assign(habit=h, all_done=sums[f"{h}_n"], all_chances=sums[f"{h}_of"])
                for h in HABITS
            )
        )

        chosen = np.flatnonzero(facts.selected)
        done = np.column_stack([rate.done[chosen] for rate in rates])
        chances = np.column_stack([rate.chances[chosen] for rate in rates])
        results = np.column_stack([_result_of_choice(facts, rate)[chosen] for rate in rates])
        row, habit = np.nonzero(chances)
        did, bb = done[row, habit].astype(bool), results[row, habit]
        spots = facts.seats[[*WHO, "dealt_in"]].take(chosen[row]).assign(bb=bb)
        spots["habit"] = pd.Categorical.from_codes(habit, pd.Index(HABITS))
        counts = spots.drop(columns="bb").assign(
            done=done[row, habit],
            chances=chances[row, habit],
            hands=1,
            hands_did=did,
            bb=bb,
            bb_did=bb * did,
        )
        self._players.add(counts)
        worst = _worst(spots.assign(did=did))
        self._examples.append(
            worst.assign(hand_id=facts.seats["hand_id"].take(worst.index.to_numpy()).array)
        )
        self._hands.add(facts.seats.loc[facts.selected, WHO].assign(hands=1))

    def result(self) -> Leaks:
        tests = _compare(self._players.sum().merge(self._field.sum(), on=_STRATUM))
        examples = _worst(pd.concat([e.astype(object) for e in self._examples], ignore_index=True))
        found = []
        for _, own in tests.groupby(_PERSON):
            # Holm's method: the bar eases with each test that passes, and the first miss ends it.
            for place, test in enumerate(own.sort_values("p_value").to_dict("records")):
                if test["p_value"] > FALSE_ALARM_RATE / (len(own) - place):
                    break
                if abs(test["done"] - test["expected"]) >= LEAST_GAP * test["chances"]:
                    found.append(_leak(pd.Series(test), examples))
        made = tests.groupby(WHO).size()
        people = self._hands.sum().sort_values("hands", ascending=False).itertuples(index=False)
        samples = {(*who,): Sample(n, int(made.get((*who,), 0))) for *who, n in people}
        return Leaks(found, samples)


def _result_of_choice(facts: Facts, rate: Rate) -> NDArray[np.float64]:
    """Chips that were in the pot before the decision are no part of what it cost."""
    return np.where(rate.done > 0, result_from(facts, rate.taken), result_from(facts, rate.offered))


def _worst(spots: pd.DataFrame) -> pd.DataFrame:
    ordered = spots.sort_values("bb", kind="stable")
    return ordered.groupby([*WHO, "habit", "did"], observed=True).head(_EXAMPLES)


def _compare(strata: pd.DataFrame) -> pd.DataFrame:
    """A Cochran-Mantel-Haenszel test of each habit, with table sizes as the strata."""
    strata = strata[strata["all_chances"] > strata["chances"]]
    own, everyone = strata["chances"].astype(float), strata["all_chances"].astype(float)
    others, pooled = everyone - own, strata["all_done"] / everyone
    strata = strata.assign(
        others=others,
        expected=own * (strata["all_done"] - strata["done"]) / others,
        null=own * pooled,
        variance=own * others * pooled * (1 - pooled) / (everyone - 1),
    )
    tests = strata.groupby([*WHO, "habit"], as_index=False).sum()
    enough = (tests[["hands", "others"]].min(axis=1) >= THIN_SAMPLE) & (tests["variance"] > 0)
    rarer = np.minimum(tests["null"], tests["chances"] - tests["null"])
    tests = tests[enough & (rarer >= _LEAST_EXPECTED)]
    # Decisions within a hand go together, so each hand counts as one observation only.
    variance = tests["variance"] * tests["chances"] / tests["hands"]
    scores = ((tests["done"] - tests["null"]).abs() - 0.5).clip(lower=0) / variance**0.5
    return tests.assign(p_value=[erfc(score / sqrt(2)) for score in scores])


def _leak(test: "pd.Series[float]", examples: pd.DataFrame) -> Leak:
    more = test["done"] > test["expected"]
    keys = [*WHO, "habit"]
    cited = examples[(examples[keys] == test[keys]).all(axis=1) & (examples["did"] == more)]
    site, player, game, currency, habit = map(str, test[keys])
    return Leak(
        site,
        player,
        game,
        currency,
        habit,
        int(test["done"]),
        int(test["chances"]),
        test["expected"] / test["chances"],
        test["p_value"],
        int(test["hands_did"] if more else test["hands"] - test["hands_did"]),
        round(test["bb_did"] if more else test["bb"] - test["bb_did"], 6),
        tuple(cited["hand_id"]),
    )

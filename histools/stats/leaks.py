"""Where a player differs from the others who play the same game at the same table size."""

from collections.abc import Callable, Iterable
from math import erfc, sqrt
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from histools.core.model import GAME_NAMES
from histools.core.text import counted
from histools.stats.catalogue import CHASE, STATISTICS, Play
from histools.stats.examples import MOST_EXAMPLES, Example
from histools.stats.facts import WHO, Facts
from histools.stats.rates import Rate, result_from
from histools.stats.tally import THIN_SAMPLE, RunningSum, tally

# The chance that a player just like the others is told of any difference at all.
FALSE_ALARM_RATE = 0.01
LEAST_GAP = 0.03
# The normal approximation needs both outcomes to be expected a few times.
_LEAST_EXPECTED = 5

COMPARED = {s.name: s for s in (*STATISTICS.values(), CHASE) if s.play}
PLAYS: dict[str, Play] = {name: s.play for name, s in COMPARED.items() if s.play}
_TABLE = ["game", "currency", "dealt_in"]
_STRATUM = [*_TABLE, "statistic"]
_PERSON = ["site", "player"]
_WHOSE = [*_PERSON, "game"]
_CITED = ["hand_key", "seat", "step", "hand_id"]

# From the site and the name of a row of figures, to those of the whole person.
Pooling = Callable[[str, str], tuple[str, str]]


class Leak(NamedTuple):
    """Several sites or currencies are joined by a plus sign."""

    site: str
    player: str
    game: str
    currency: str
    statistic: str
    done: int
    chances: int
    # The others' rate, weighted to this player's currencies and table sizes.
    field_rate: float
    p_value: float
    # The hands with the choice that the player makes more often than the others, an expression for
    # them, and their result from that choice on. If it is judged, only those in which the choice
    # was a mistake, and what that gained beside the best action.
    hands: int
    where: str
    net_bb: float
    examples: tuple[Example, ...]
    is_judged: bool = False

    @property
    def rate(self) -> float:
        return self.done / self.chances

    @property
    def is_more(self) -> bool:
        return self.rate > self.field_rate

    @property
    def hand_ids(self) -> tuple[str, ...]:
        return tuple(example.hand_id for example in self.examples)

    @property
    def difference(self) -> str:
        return (
            f"{PLAYS[self.statistic].words} {'more' if self.is_more else 'less'} often than the "
            f"others: {self.rate:.0%} ({self.done:,} of {self.chances:,}) against "
            f"{self.field_rate:.0%}"
        )

    @property
    def cost(self) -> str:
        hands, amount = counted(self.hands, "hand"), f"{abs(self.net_bb):,.1f} big bets"
        if self.is_judged:
            return f"By the engine, that was a mistake in {hands}, and cost about {amount}."
        result = f"lost {amount}" if round(self.net_bb, 1) else "neither won nor lost"
        return (
            f"The engine has not judged these cards. From that decision on, the {hands} "
            f"{'with' if self.is_more else 'without'} that play {result}."
        )

    def __str__(self) -> str:
        return f"In {GAME_NAMES[self.game]}, {self.player} {self.difference}. {self.cost}"


def whose(leak: Leak) -> tuple[str, str, str]:
    """Its key in ``Differences.samples``."""
    return leak.site, leak.player, leak.game


def conditions_of(statistic: str) -> tuple[str, str]:
    """Expressions for the hands in which it was done, and for those in which it could be."""
    return COMPARED[statistic].where or (statistic, f"{statistic}_chance")


class Sample(NamedTuple):
    hands: int
    # How many rates had chances enough to be compared.
    comparisons: int


class Differences(NamedTuple):
    # Not yet judged, and so some may be no leaks.
    found: list[Leak]
    # By site, player and game, the largest first.
    samples: dict[tuple[str, ...], Sample]


def no_leaks_because(sample: Sample) -> str:
    if not sample.comparisons:
        return (
            f"The sample is too small to claim anything: no rate has the {THIN_SAMPLE} chances, "
            "for the player and for the others, that a comparison needs."
        )
    return (
        f"Nothing both differs from the others and is shown to cost. Of {len(COMPARED)} rates, "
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
        rates = [statistic.measure(facts) for statistic in COMPARED.values()]
        field = facts.seats[_TABLE].assign(
            **{
                f"{h}_n": rate.done * facts.matching
                for h, rate in zip(COMPARED, rates, strict=True)
            },
            **{f"{h}_of": r.chances * facts.matching for h, r in zip(COMPARED, rates, strict=True)},
        )
        sums = tally(field, _TABLE)
        self._field.add(
            pd.concat(
                sums[_TABLE].assign(
                    statistic=h, all_done=sums[f"{h}_n"], all_chances=sums[f"{h}_of"]
                )
                for h in COMPARED
            )
        )

        chosen = np.flatnonzero(facts.selected)
        done = np.column_stack([rate.done[chosen] for rate in rates])
        chances = np.column_stack([rate.chances[chosen] for rate in rates])
        results = np.column_stack([_result_of_choice(facts, rate)[chosen] for rate in rates])
        steps = np.column_stack([_step_of_choice(facts, rate)[chosen] for rate in rates])
        row, statistic = np.nonzero(chances)
        did, bb = done[row, statistic].astype(bool), results[row, statistic]
        spots = facts.seats[[*WHO, "dealt_in"]].take(chosen[row]).assign(bb=bb)
        spots["statistic"] = pd.Categorical.from_codes(statistic, pd.Index(COMPARED))
        counts = spots.drop(columns="bb").assign(
            done=done[row, statistic],
            chances=chances[row, statistic],
            hands=1,
            hands_did=did,
            bb=bb,
            bb_did=bb * did,
        )
        self._players.add(counts)
        of_hand = {name: facts.seat(name)[chosen[row]] for name in ("hand_key", "seat")}
        spots = spots.assign(did=did, step=steps[row, statistic], net=facts.seat("bb")[chosen[row]])
        worst = _worst(spots.assign(**of_hand))
        self._examples.append(
            worst.assign(hand_id=facts.seats["hand_id"].take(worst.index.to_numpy()).array)
        )
        self._hands.add(facts.seats.loc[facts.selected, WHO].assign(hands=1))

    def result(self, pooling: Pooling) -> Differences:
        def pooled(table: pd.DataFrame) -> pd.DataFrame:
            people = list(map(pooling, table["site"], table["player"]))
            return table.assign(site=[p[0] for p in people], player=[p[1] for p in people])

        players, hands = pooled(self._players.sum()), pooled(self._hands.sum())
        strata = tally(players, [*_PERSON, *_STRATUM]).merge(self._field.sum(), on=_STRATUM)
        tests, currencies = _compare(strata), hands.groupby(_WHOSE)["currency"].unique()
        examples = _worst(pooled(pd.concat([e.astype(object) for e in self._examples])))
        found = []
        for _, own in tests.groupby(_PERSON):
            # Holm's method: the bar eases with each test that passes, and the first miss ends it.
            for place, test in enumerate(own.sort_values("p_value").to_dict("records")):
                if test["p_value"] > FALSE_ALARM_RATE / (len(own) - place):
                    break
                if abs(test["done"] - test["expected"]) >= LEAST_GAP * test["chances"]:
                    currency = "+".join(sorted(currencies[tuple(test[name] for name in _WHOSE)]))
                    found.append(_leak(test, currency, examples))
        made = tests.groupby(_WHOSE).size()
        sizes = hands.groupby(_WHOSE)["hands"].sum().sort_values(ascending=False, kind="stable")
        samples: dict[Any, Sample] = {
            who: Sample(n, int(made.get(who, 0))) for who, n in sizes.items()
        }
        return Differences(found, samples)


def _result_of_choice(facts: Facts, rate: Rate) -> NDArray[np.float64]:
    """Chips that were in the pot before the decision are no part of what it cost."""
    return np.where(rate.done > 0, result_from(facts, rate.taken), result_from(facts, rate.offered))


def _step_of_choice(facts: Facts, rate: Rate) -> NDArray[np.int64]:
    """For each row of ``seats``, the first time that it was done, or else the first chance."""
    steps = np.zeros(len(facts.seats), np.int64)
    for actions in (rate.offered, rate.taken):
        rows = np.flatnonzero([] if actions is None else actions)[::-1]
        steps[facts.actor[rows]] = rows - facts.hand_of_action.searchsorted(
            facts.hand_of_action[rows]
        )
    return steps


def _worst(spots: pd.DataFrame) -> pd.DataFrame:
    """Folds all lose the same from then on, so between equals it goes by the whole hand."""
    ordered = spots.sort_values(["bb", "net", "hand_key"])
    return ordered.groupby([*_WHOSE, "statistic", "did"], observed=True).head(MOST_EXAMPLES)


def _compare(strata: pd.DataFrame) -> pd.DataFrame:
    """A Cochran-Mantel-Haenszel test of each rate, by currency and table size.

    A leak's hands are also those of strata without others, since its expression finds them too.
    """
    keys = [*_WHOSE, "statistic"]
    results = tally(strata[[*keys, "hands", "hands_did", "bb", "bb_did"]], keys)
    strata = strata[strata["all_chances"] > strata["chances"]]
    own, everyone = strata["chances"].astype(float), strata["all_chances"].astype(float)
    others, pooled = everyone - own, strata["all_done"] / everyone
    strata = strata[[*keys, "done", "chances"]].assign(
        observations=strata["hands"],
        others=others,
        expected=own * (strata["all_done"] - strata["done"]) / others,
        null=own * pooled,
        variance=own * others * pooled * (1 - pooled) / (everyone - 1),
    )
    tests = strata.groupby(keys, as_index=False).sum().merge(results, on=keys)
    enough = tests[["observations", "others"]].min(axis=1) >= THIN_SAMPLE
    rarer = np.minimum(tests["null"], tests["chances"] - tests["null"])
    tests = tests[enough & (tests["variance"] > 0) & (rarer >= _LEAST_EXPECTED)]
    # Decisions within a hand go together, so each hand counts as one observation only.
    variance = tests["variance"] * tests["chances"] / tests["observations"]
    scores = ((tests["done"] - tests["null"]).abs() - 0.5).clip(lower=0) / variance**0.5
    return tests.assign(p_value=[erfc(score / sqrt(2)) for score in scores])


def _leak(test: dict[Any, Any], currency: str, examples: pd.DataFrame) -> Leak:
    more, keys = test["done"] > test["expected"], [*_WHOSE, "statistic"]
    is_cited = (examples[keys] == [test[key] for key in keys]).all(axis=1)
    cited = examples.loc[is_cited & (examples["did"] == more), _CITED].itertuples(False, None)
    done, chance = conditions_of(test["statistic"])
    return Leak(
        test["site"],
        test["player"],
        test["game"],
        currency,
        test["statistic"],
        int(test["done"]),
        int(test["chances"]),
        test["expected"] / test["chances"],
        test["p_value"],
        int(test["hands_did"] if more else test["hands"] - test["hands_did"]),
        done if more else f"{chance} and not {done}",
        round(test["bb_did"] if more else test["bb"] - test["bb_did"], 6),
        tuple(Example(*example) for example in cited),
    )

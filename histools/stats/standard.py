"""The standard set of rates. ``docs/statistics.md`` defines them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from histools.stats.facts import NO_SEAT, Facts, Ints, Mask
from histools.stats.tally import Z_95, finish, ratio

LATER_STREETS = {4: "4th", 5: "5th", 6: "6th", 7: "7th"}


class Rate(NamedTuple):
    """Times done and chances, for each row of ``seats``."""

    done: Ints | Mask
    chances: Ints | Mask


def each_time(facts: Facts, done: Mask, chance: Mask) -> Rate:
    return Rate(facts.by_seat(done & chance), facts.by_seat(chance))


def once(facts: Facts, done: Mask, chance: Mask) -> Rate:
    return Rate(facts.by_seat(done & chance) > 0, facts.by_seat(chance) > 0)


def rates(facts: Facts) -> dict[str, Rate]:
    third = facts.third
    bets, can_raise = facts.action("bets"), facts.action("can_raise")
    raises, folds, calls = facts.aggressive, facts.did("fold"), facts.did("call")
    steals = third.steal_spot & raises
    stolen = (facts.by_hand(steals) > 0)[facts.hand_of_action]
    result = {
        "vpip": once(facts, facts.voluntary, third.choice),
        "raise_3rd": once(facts, raises, third.choice),
        "limp": once(facts, calls, third.faces_bring_in),
        "reraise_3rd": once(facts, raises, third.choice & (bets == 1) & can_raise),
        "three_bet": once(facts, raises, third.choice & (bets == 2) & can_raise),
        "steal": once(facts, raises, third.steal_spot),
        "steal_success": once(facts, third.wins_at_once, steals),
        "fold_to_steal": once(facts, folds, third.defends & stolen),
    }

    last_street = facts.seat("last_street")
    for street, name in LATER_STREETS.items():
        exists = ~facts.game_is("stud5") if street == 7 else np.ones(len(last_street), bool)
        result[f"saw_{name}"] = Rate(last_street >= street, exists)

    seat = facts.action("seat")
    last_aggressor = np.full(len(facts.hands) * 8, NO_SEAT, np.int8)
    bettors = pd.Series(seat[raises], facts.round[raises])
    bettors = bettors[~bettors.index.duplicated(keep="last")]
    last_aggressor[bettors.index] = bettors
    lead = last_aggressor[facts.round - 1]
    may_continue = (seat == lead) & (facts.bettor == NO_SEAT) & can_raise
    faces_it = (facts.bettor == lead) & (facts.earlier_in_round(raises) == 1)
    for street, name in LATER_STREETS.items():
        result[f"cbet_{name}"] = each_time(facts, raises, may_continue & (facts.street == street))
    for street, name in LATER_STREETS.items():
        result[f"fold_to_cbet_{name}"] = each_time(
            facts, folds, faces_it & (facts.street == street)
        )

    # A check can only be a player's first action of a street, so their second answers a bet.
    turn = pd.Series(facts.actor * 8 + facts.street)
    has_checked = np.zeros(len(facts.seats) * 8, bool)
    has_checked[turn[facts.did("check")]] = True
    answers = np.flatnonzero(has_checked[turn] & ~facts.did("check"))
    checked = np.zeros(len(turn), bool)
    checked[answers[~turn[answers].duplicated()]] = True
    result["check_raise"] = each_time(facts, raises, checked & can_raise)

    decisive = raises | calls | folds
    result["aggression"] = each_time(facts, raises, decisive & (facts.street > 3))
    for street, name in LATER_STREETS.items():
        result[f"aggression_{name}"] = each_time(facts, raises, decisive & (facts.street == street))

    saw_fourth, showdown, ahead = last_street >= 4, facts.seat("showdown"), facts.seat("bb") > 0
    result["wtsd"] = Rate(showdown & saw_fourth, saw_fourth)
    result["wsd"] = Rate(ahead & showdown, showdown)
    result["wwsf"] = Rate(ahead & saw_fourth, saw_fourth)
    return result


def rate_columns(named: dict[str, Rate]) -> dict[str, Ints | Mask]:
    return {
        f"{name}_{part}": counts
        for name, rate in named.items()
        for part, counts in zip(("n", "of"), rate, strict=True)
    }


def counts(facts: Facts) -> pd.DataFrame:
    """Everything that adds up, for each row of ``seats``."""
    net, bb = facts.seat("net_cents"), facts.seat("bb")
    return pd.DataFrame(
        {
            "hero": facts.seat("hero"),
            "hands": 1,
            "net_cents": net,
            "showdown_net_cents": net * facts.seat("showdown"),
            "non_showdown_net_cents": net * ~facts.seat("showdown"),
            "net_bb": bb,
            "bb_squared": bb**2,
            "calls": facts.by_seat(facts.did("call") & (facts.street > 3)),
            **rate_columns(rates(facts)),
        },
        copy=False,
    )


def summarise(sums: pd.DataFrame) -> pd.DataFrame:
    """From the sums of ``counts`` to the columns that users see."""
    hands, mean = sums["hands"], sums["net_bb"] / sums["hands"]
    deviation = ratio(sums["bb_squared"] - hands * mean**2, hands - 1).clip(lower=0) ** 0.5
    margin = Z_95 * deviation / hands**0.5
    results = {
        "bb_per_100": 100 * mean,
        "bb_per_100_low": 100 * (mean - margin),
        "bb_per_100_high": 100 * (mean + margin),
        "sd_per_100": 10 * deviation,
        "aggression_factor": ratio(sums["aggression_n"], sums["calls"]),
    }
    table = finish(sums.assign(hero=sums["hero"] > 0))
    first, rest = table.loc[:, :"net_bb"], table.loc[:, "vpip":]
    return pd.concat([first, pd.DataFrame(results), rest], axis=1)

"""How each player stood among the others in a hand: threats, share of the pot, and rival."""

import numpy as np

from histools.core.cards import LOW_RANKS
from histools.stats.facts import UNKNOWN, Facts, Ints, ace_low

OUTCOMES = (
    "scoop",
    "scoop, no low",
    "both, shared",
    "high only",
    "low only",
    "quartered",
    "nothing",
)


def threats(facts: Facts) -> Ints:
    """For each row of ``seats``: the better doors yet to act at its first turn, if known."""
    doors, acts = facts.board[0][:, 0], facts.street == 3
    opens = facts.had_to_open
    rows = np.flatnonzero((facts.by_seat(acts) > 0) & ~opens)
    others, exists = facts.neighbours(rows)
    # Everyone from the player up to the bring-in has yet to act, unless all-in from the ante.
    has_chips = facts.seat("stack_cents") > facts.seat("ante_cents")
    waiting = exists & ~np.logical_or.accumulate(opens[others] & exists, axis=1) & has_chips[others]
    own, theirs = doors[rows, None], doors[others]
    lower = ace_low(theirs) < ace_low(own)
    better = np.select(
        [facts.game_is(game)[rows, None] for game in ("razz", "stud8", "razz27")],
        [lower, lower & (ace_low(theirs) < LOW_RANKS), theirs < own],
        theirs > own,
    )
    known = (own[:, 0] != UNKNOWN) & ~(waiting & (theirs == UNKNOWN)).any(axis=1)
    counts = np.full(len(doors), UNKNOWN)
    counts[rows[known]] = (waiting & better).sum(axis=1)[known]
    return counts


def split_outcomes(facts: Facts) -> Ints:
    """For each row of ``seats``, its place in OUTCOMES, if it was in a Hi/Lo showdown."""
    high, low = facts.seat("high_share"), facts.seat("low_share")
    no_low = np.isnan(low)
    share = np.where(no_low, high, (high + low) / 2)
    kinds = [
        (share == 1) & ~no_low,
        share == 1,
        (high > 0) & (low > 0),
        (high > 0) & (share >= 0.5),
        low == 1,
        share > 0,
        share == 0,
    ]
    return np.where(
        facts.game_is("stud8"), np.select(kinds, range(len(OUTCOMES)), UNKNOWN), UNKNOWN
    )


def rivals(facts: Facts) -> Ints:
    """For each row of ``seats``, the row of the opponent who won most, or else stayed longest."""
    last_action = np.zeros(len(facts.seats), np.int64)
    last_action[facts.actor] = np.arange(len(facts.actor))
    keys = (last_action, facts.seat("showdown"), facts.seat("won_cents"), facts.hand_of_seat)
    order = np.lexsort(keys)
    end = (facts.first_seat[facts.hand_of_seat] + facts.seat("dealt_in")).astype(np.int64)
    foremost = order[end - 1]
    return np.asarray(np.where(foremost == np.arange(len(order)), order[end - 2], foremost))

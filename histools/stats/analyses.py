"""The analyses that only stud has. ``docs/reference/statistics.md`` defines them.

Each gives rows of counts, indexed by the row of ``seats`` that they belong to.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from histools.core.cards import LOW_RANKS, RANKS
from histools.core.model import MAIN_GAMES
from histools.odds.ranges.starts import CLASSES, Starts
from histools.stats import starting_hands
from histools.stats.cards_seen import is_brick
from histools.stats.catalogue import CHASE, STATISTICS
from histools.stats.facts import NO_SEAT, UNKNOWN, Facts, Ints, Mask, ace_low
from histools.stats.rates import Rate, each_time, once, rate_columns, result_from
from histools.stats.standing import OUTCOMES, split_outcomes, threats
from histools.stats.tally import finish, ratio

_DOORS = np.array(list(RANKS), object)
_vpip = STATISTICS["vpip"].measure


def _rows(facts: Facts, where: Mask, rates: dict[str, Rate], **columns: Any) -> pd.DataFrame:
    wanted = np.flatnonzero(where & facts.selected & facts.game_is(*MAIN_GAMES))
    columns = {"hands": 1, "net_bb": facts.seat("bb"), **rate_columns(rates), **columns}
    values = {name: v[wanted] if isinstance(v, np.ndarray) else v for name, v in columns.items()}
    return pd.DataFrame(values, index=wanted)


def _at_most(counts: Ints, most: int) -> Any:
    return np.array([*map(str, range(most)), f"{most}+"], object)[np.minimum(counts, most)]


def _bets_and_folds(facts: Facts, spot: Mask) -> tuple[Rate, Rate]:
    unopened = facts.bettor == NO_SEAT
    return (
        each_time(facts, facts.aggressive, spot & unopened & facts.action("can_raise")),
        each_time(facts, facts.did("fold"), spot & ~unopened),
    )


def _door(facts: Facts) -> pd.DataFrame:
    third, ranks = facts.third, facts.board[0]
    may_complete = third.choice & (facts.action("bets") == 0) & facts.action("can_raise")
    paired = (ranks[:, 0] == ranks[:, 1])[facts.actor]
    bets, folds = _bets_and_folds(facts, paired & (facts.street == 4))
    rates = {
        "vpip": _vpip(facts),
        "complete": once(facts, facts.aggressive, may_complete),
        "wins_at_once": once(facts, third.wins_at_once, may_complete & facts.aggressive),
        "paired_bet": bets,
        "paired_fold": folds,
    }
    return _rows(facts, ranks[:, 0] != UNKNOWN, rates, door=_DOORS[ranks[:, 0]])


def _steals(facts: Facts) -> pd.DataFrame:
    third, behind = facts.third, threats(facts)
    known = (facts.by_seat(third.first_in) > 0) & (behind != UNKNOWN)
    complete = once(facts, facts.aggressive, third.first_in)
    success = once(facts, third.wins_at_once, third.first_in & facts.aggressive)
    return _rows(
        facts,
        known,
        {"complete": complete, "wins_at_once": success},
        threats=_at_most(behind, 2),
        hands=complete.done,
        net_bb=facts.seat("bb") * complete.done,
    )


def _defence(facts: Facts) -> pd.DataFrame:
    third, doors = facts.third, facts.board[0][:, 0]
    completes = third.first_in & facts.aggressive
    completer = np.full(len(facts.hands), UNKNOWN)
    completer[facts.hand_of_action[completes]] = doors[facts.actor[completes]]
    door = completer[facts.hand_of_seat]
    rates = {
        name: once(facts, facts.did(name), third.defends) for name in ("fold", "call", "raise")
    }
    faced = facts.by_seat(third.defends) > 0
    return _rows(facts, faced & (door != UNKNOWN), rates, completer_door=_DOORS[door])


def _brought_in(facts: Facts) -> Any:
    posts = facts.did("bring-in")
    return np.bincount(facts.actor[posts], facts.action("added_cents")[posts], len(facts.seats))


def _starting_hands(facts: Facts) -> pd.DataFrame:
    forced = (facts.seat("ante_cents") + _brought_in(facts)) / facts.seat("big_bet_cents")
    return _rows(
        facts,
        starting_hands.has_own_cards(facts),
        {"vpip": _vpip(facts)},
        starting_hand=starting_hands.classify(facts),
        over_folding_bb=facts.seat("bb") + forced,
    )


def _live_cards(facts: Facts) -> pd.DataFrame:
    rows = np.flatnonzero(starting_hands.has_own_cards(facts) & facts.selected)
    ranks, suits = (part[rows] for part in facts.start)
    starts = Starts(ranks, suits)
    others, exists = facts.neighbours(rows)
    door_ranks, door_suits = (part[:, 0][others] for part in facts.board)
    all_seen = ~(exists & (door_ranks == UNKNOWN)).any(axis=1)
    held = (door_ranks[:, :, None] == ranks[:, None, :]).any(axis=2)
    for_high, for_low = ~facts.game_is("razz")[rows], ~facts.game_is("stud")[rows]
    draws = {
        "pair": (for_high & starts.pair, door_ranks == starts.pair_rank[:, None]),
        "three-flush": (for_high & starts.suited, door_suits == suits[:, :1]),
        "low draw": (for_low & starts.three_low, (ace_low(door_ranks) < LOW_RANKS) & ~held),
    }
    base = _rows(facts, np.ones(len(facts.seats), bool), {"vpip": _vpip(facts)})
    parts: list[pd.DataFrame] = []
    for draw, (has_it, needed) in draws.items():
        dead = (needed & exists).sum(axis=1)[has_it & all_seen]
        parts.append(base.loc[rows[has_it & all_seen]].assign(draw=draw, dead=_at_most(dead, 3)))
    return pd.concat(parts)


def _paid_out(facts: Facts) -> Any:
    paid = np.bincount(facts.hand_of_seat, facts.seat("won_cents"), len(facts.hands))
    return np.maximum(paid, 1)[facts.hand_of_seat]


def _split_pots(facts: Facts) -> pd.DataFrame:
    outcomes = split_outcomes(facts)
    return _rows(
        facts,
        outcomes != UNKNOWN,
        {},
        outcome=np.array(OUTCOMES, object)[outcomes],
        pot_share_sum=facts.seat("won_cents") / _paid_out(facts),
    )


def _bricks(facts: Facts) -> pd.DataFrame:
    ranks, parts = facts.board[0], []
    names = np.array(["catch", "brick"], object)

    def in_hand(flags: Mask) -> Any:
        return np.bincount(facts.hand_of_seat, flags, len(facts.hands))[facts.hand_of_seat]

    for street in (4, 5):
        card, earlier = ranks[:, street - 3], ranks[:, : street - 3]
        dealt = facts.seat("last_street") >= street
        brick = dealt & is_brick(card, earlier)
        heads_up = dealt & (in_hand(dealt) == 2) & (in_hand(card != UNKNOWN) == 2)
        bets, folds = _bets_and_folds(facts, facts.street == street)
        rows = _rows(
            facts,
            heads_up & facts.game_is("razz", "stud8"),
            {"bet": bets, "fold": folds},
            street=f"{street}th",
            own=names[brick.astype(int)],
            opponent=names[(in_hand(brick) - brick > 0).astype(int)],
        )
        parts.append(rows)
    return pd.concat(parts)


def _chasing(facts: Facts) -> pd.DataFrame:
    rate = CHASE.measure(facts)
    called = rate.done > 0
    net_bb = called * result_from(facts, rate.taken)
    return _rows(facts, rate.chances > 0, {CHASE.name: rate}, hands=called, net_bb=net_bb)


def _all_in(facts: Facts) -> pd.DataFrame:
    net = facts.seat("net_cents")
    expected = net - facts.seat("luck_cents")
    cents = np.nan_to_num(expected).round().astype(np.int64)
    return _rows(
        facts,
        ~np.isnan(expected),
        {},
        net_cents=net,
        ev_cents=cents,
        luck_cents=net - cents,
        luck_bb=(net - expected) / facts.seat("big_bet_cents"),
    )


def _cost(facts: Facts) -> pd.DataFrame:
    big, won = facts.seat("big_bet_cents"), facts.seat("won_cents")
    rake = facts.hands["rake_cents"].to_numpy(float)[facts.hand_of_seat] * won / _paid_out(facts)
    on_third = (facts.seat("last_street") == 3) & (won > 0)
    return _rows(
        facts,
        np.ones(len(big), bool),
        {"won_on_3rd": Rate(on_third, np.ones(len(big), bool))},
        antes_per_100=facts.seat("ante_cents") / big,
        bring_ins_per_100=_brought_in(facts) / big,
        rake_per_100=rake / big,
        # Gross of the winner's own forced bets, which are counted as costs beside it.
        pots_on_3rd_per_100=on_third
        * (facts.seat("net_cents") + facts.seat("ante_cents") + _brought_in(facts))
        / big,
    )


def unrecorded(facts: Facts) -> pd.DataFrame:
    """A history can lack its owner's cards. iPoker's may after a fold, which biases the rest."""
    rows = _rows(
        facts, np.ones(len(facts.seats), bool), {}, unrecorded=facts.is_owner & ~facts.seat("own")
    )
    return rows[["unrecorded"]]


class Analysis(NamedTuple):
    rows: Callable[[Facts], pd.DataFrame]
    # The columns that rows are grouped by, each with its values in order.
    keys: dict[str, list[str]]
    shows_frequency: bool = False
    # Whether it rests on the player's own hole cards.
    needs_own_cards: bool = False
    # Whether the seats must be given their ``luck_cents``, from the index.
    needs_luck: bool = False


# Each draw of live-cards, as a pattern of starting cards.
DRAWS = {"pair": "(RR)O,(RO)R", "three-flush": "xxx", "low draw": "{8-8-8-}"}
_HIGH_TO_LOW = list(RANKS[::-1])

ANALYSES = {
    "door": Analysis(_door, {"door": _HIGH_TO_LOW}),
    "steals": Analysis(_steals, {"threats": ["0", "1", "2+"]}),
    "defence": Analysis(_defence, {"completer_door": _HIGH_TO_LOW}),
    "starting-hands": Analysis(_starting_hands, {"starting_hand": CLASSES}, True, True),
    "live-cards": Analysis(
        _live_cards,
        {"draw": list(DRAWS), "dead": ["0", "1", "2", "3+"]},
        needs_own_cards=True,
    ),
    "split-pots": Analysis(_split_pots, {"outcome": list(OUTCOMES)}, True),
    "bricks": Analysis(
        _bricks,
        {"street": ["4th", "5th"], "own": ["catch", "brick"], "opponent": ["catch", "brick"]},
    ),
    "chasing": Analysis(_chasing, {}),
    "all-in": Analysis(_all_in, {}, needs_luck=True),
    "cost": Analysis(_cost, {}),
}


def summarise(analysis: Analysis, sums: pd.DataFrame, who: list[str]) -> pd.DataFrame:
    """From the sums of an analysis's rows to the columns that users see."""
    order = {
        key: pd.CategoricalDtype(values, ordered=True) for key, values in analysis.keys.items()
    }
    sums = sums.astype(order).sort_values([*who, *order], ignore_index=True)
    hands = sums["hands"]
    if analysis.shows_frequency:
        sums["frequency_n"] = hands
        sums["frequency_of"] = sums.groupby(who)["hands"].transform("sum")
    after_net = list(sums).index("net_bb") + 1
    sums.insert(after_net, "bb_per_hand", ratio(sums["net_bb"], hands))
    means = {"over_folding_bb": "over_folding_per_hand", "pot_share_sum": "pot_share"}
    for name in sums.columns:
        if name in means or name.endswith("_per_100"):
            sums[name] = ratio(sums[name], hands) * (1 if name in means else 100)
    return finish(sums.rename(columns=means))

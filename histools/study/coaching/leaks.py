"""Which of a player's differences from the others cost them, and which do not."""

from collections.abc import Callable
from functools import cache
from itertools import groupby
from math import sqrt
from typing import Any, NamedTuple

from histools.query.fields import STREETS
from histools.query.filters import is_one_of
from histools.query.language import parse_expression
from histools.query.view import View
from histools.stats.intervals import Z_95
from histools.stats.leaks import (
    PLAYS,
    Differences,
    Leak,
    LeakFinder,
    Pooling,
    Sample,
    conditions_of,
    whose,
)
from histools.store.batch import steady
from histools.store.notes import Name
from histools.study.coaching.costliest import COSTLIEST, examples_of
from histools.study.coaching.error_rates import counted_hands, with_own_cards
from histools.study.judgements.backlog import backlog


class Leaks(NamedTuple):
    # The costliest first.
    found: list[Leak]
    # The differences that gain, or that the engine does not find costly.
    harmless: list[Leak]
    # By site, player and game, the largest first.
    samples: dict[tuple[str, ...], Sample]
    # How many of the hands that costs rest on are yet to be judged.
    waiting: int


def leaks(view: View, judge: Callable[[View], object] | None = None) -> Leaks:
    """Of the chosen players, or else of you. ``judge`` is given the hands that costs rest on."""
    view = view.of_you_unless_chosen()
    return weigh(view, compare(view), judge)


def compare(view: View) -> Differences:
    """This takes a pass over every hand."""
    return LeakFinder(view.facts(whole_field=True)).result(pooling(view))


def pooling(view: View) -> Pooling:
    """Rows of figures keep a person's sites apart where the currency is unknown. Leaks need not."""
    behind, labels = view.names_behind(), view.labels()
    return cache(lambda *row: labels.get(behind(*row), Name(*row)))


def _hands_of(view: View, leak: Leak) -> View:
    """All in which the player was compared with the others."""
    person = view.names_behind()(leak.site, leak.player)
    kinds = is_one_of("game", leak.game), is_one_of("currency", *leak.currency.split("+"))
    return view.narrowed(players=(person.in_full,), hero=False).where(*kinds)


def weigh(
    view: View, differences: Differences, judge: Callable[[View], object] | None = None
) -> Leaks:
    """Without the engine's values, it goes by the results."""
    found, harmless, waiting = [], [], 0
    for _, alike in groupby(sorted(differences.found, key=whose), whose):
        own = list(alike)
        hands = with_own_cards(_hands_of(view, own[0]))
        if judge:
            judge(hands)
        waiting, is_judged = waiting + backlog(hands).waiting, counted_hands(hands) > 0
        for difference in own:
            leak = _judged(_hands_of(view, difference), difference) if is_judged else difference
            if leak and leak.net_bb <= 0:
                found.append(leak)
            else:
                harmless.append(difference)
    found.sort(key=lambda leak: (not leak.is_judged, leak.net_bb))
    return Leaks(found, harmless, differences.samples, waiting)


def _judged(view: View, leak: Leak) -> Leak | None:
    """Everyone errs now and then. It is a leak if they clearly lose more by erring this way."""
    (where, this_way), (_, other_way) = (
        _mistakes(view, leak.statistic, is_done=is_done)
        for is_done in (leak.is_more, not leak.is_more)
    )
    margin = Z_95 * sqrt(this_way["squares"] + other_way["squares"])
    if this_way["cost"] - other_way["cost"] <= margin:
        return None
    return leak._replace(
        hands=this_way["hands"],
        where=where,
        net_bb=-round(this_way["cost"], 3),
        examples=examples_of(this_way["examples"]),
        is_judged=True,
    )


@steady
def _mistakes(view: View, statistic: str, *, is_done: bool) -> tuple[str, dict[str, Any]]:
    """Where the play was made and should not have been, or the reverse: an expression, and sums."""
    play, of_hand = PLAYS[statistic], conditions_of(statistic)[not is_done]
    sql = view.sql(view.where(parse_expression(of_hand, {})).filter.predicate())
    made, wanted = ("action", "best") if is_done else ("best", "action")
    facing = [] if play.facing is None else ["not " * (not play.facing) + "facing"]

    def tests(actions: str) -> str:
        return " and ".join([*facing, f"{made} in ({actions})", f"{wanted} not in ({actions})"])

    (sums,) = sql.records(f"""
        select count(distinct s.row) as hands, coalesce(sum(j.cost_bb), 0) as cost,
            coalesce(sum(j.cost_bb * j.cost_bb), 0) as squares, {COSTLIEST} as examples
        from {sql.judged_decisions()} and j.kind is not null
            and {sql.is_among("j.street", play.streets)}
            and {tests(", ".join(map(sql.bind, play.actions)))}""")
    first, *later = play.streets
    clause = f"any(street >= {first} and " if later else f"{STREETS[first]}("
    where = f"{of_hand} and {clause}{tests(', '.join(play.actions))} and grade >= mistake)"
    return where, sums

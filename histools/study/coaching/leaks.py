"""Which of a player's differences from the others cost them, and which do not."""

from collections.abc import Callable
from functools import cache
from itertools import groupby
from math import sqrt
from typing import Any, NamedTuple

from histools.query.fields import STREETS
from histools.query.filters import is_one_of
from histools.query.language import parse_expression
from histools.query.predicate import Predicate, all_of
from histools.query.sql import Sql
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


def _hands_of(view: View, alike: list[Leak]) -> View:
    """All in which one player was compared with the others, in one game."""
    person = view.names_behind()(alike[0].site, alike[0].player)
    kinds = is_one_of("game", alike[0].game), _in_currencies(*alike)
    return view.narrowed(players=(person.in_full,), hero=False).where(*kinds)


def _in_currencies(*leaks: Leak) -> Predicate:
    return is_one_of("currency", *sorted({c for leak in leaks for c in leak.currency.split("+")}))


def weigh(
    view: View, differences: Differences, judge: Callable[[View], object] | None = None
) -> Leaks:
    """Without the engine's values, it goes by the results."""
    found, harmless, waiting = [], [], 0
    for _, alike in groupby(sorted(differences.found, key=whose), whose):
        own = list(alike)
        compared = _hands_of(view, own)
        hands = with_own_cards(compared)
        if judge:
            judge(hands)
        left = backlog(hands)
        waiting += left.waiting
        weighed = _judged(compared, own) if left.judged and counted_hands(hands) else own
        for difference, leak in zip(own, weighed, strict=True):
            if leak and leak.net_bb <= 0:
                found.append(leak)
            else:
                harmless.append(difference)
    found.sort(key=lambda leak: (not leak.is_judged, leak.net_bb))
    return Leaks(found, harmless, differences.samples, waiting)


@steady
def _judged(view: View, leaks: list[Leak]) -> list[Leak | None]:
    """In one statement, since each is a pass over the player's hands."""
    sql = view.sql(view.filter.predicate())
    sql.is_about_judged_hands = True
    ways = [(leak, is_done) for leak in leaks for is_done in (leak.is_more, not leak.is_more)]
    wheres, tests = zip(*(_mistakes(sql, leak, is_done=done) for leak, done in ways), strict=True)
    fitting = ", ".join(f"if({test}, {way}, null)" for way, test in enumerate(tests))
    rows = sql.records(f"""
        select way, count(distinct s.row) as hands, sum(j.cost_bb) as cost,
            sum(j.cost_bb * j.cost_bb) as squares, {COSTLIEST} as examples
        from (
            select struct_pack(s.row, s.hand_id) as s, unnest([{fitting}]) as way,
                struct_pack(j.cost_bb, j.hand_key, j.seat, j.number, j.cards) as j
            from {sql.judged_decisions()} and j.kind is not null)
        where way is not null group by way""")
    by_way = {row["way"]: row for row in rows}
    sums = [by_way.get(way, {"cost": 0, "squares": 0}) for way in range(len(ways))]
    return list(map(_if_costly, leaks, wheres[::2], sums[::2], sums[1::2]))


def _if_costly(
    leak: Leak, where: str, this_way: dict[str, Any], other_way: dict[str, Any]
) -> Leak | None:
    """Everyone errs now and then. It is a leak if they clearly lose more by erring this way."""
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


def _mistakes(sql: Sql, leak: Leak, *, is_done: bool) -> tuple[str, str]:
    """Where the play was made and should not have been, or the reverse: an expression, and SQL."""
    play, of_hand = PLAYS[leak.statistic], conditions_of(leak.statistic)[not is_done]
    made, wanted = ("action", "best") if is_done else ("best", "action")
    facing = [] if play.facing is None else ["not " * (not play.facing) + "facing"]

    def tests(actions: str) -> str:
        return " and ".join([*facing, f"{made} in ({actions})", f"{wanted} not in ({actions})"])

    test = f"""{sql.where(all_of([parse_expression(of_hand, {}), _in_currencies(leak)]))}
        and {sql.is_among("j.street", play.streets)}
        and {tests(", ".join(map(sql.bind, play.actions)))}"""
    first, *later = play.streets
    clause = f"any(street >= {first} and " if later else f"{STREETS[first]}("
    return f"{of_hand} and {clause}{tests(', '.join(play.actions))} and grade >= mistake)", test

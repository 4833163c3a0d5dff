"""The figures of a list of hands, worked out from its own rows, and where each hand is cited.

A page's figure is a selection and a way to count it. Its list restates it from the same selection.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from histools.query.fields import FIELDS, RATE_FIELDS
from histools.query.predicate import (
    All,
    AnyOf,
    Clause,
    Comparison,
    Predicate,
    all_of,
    conditions,
    fields_in,
)
from histools.query.view import View
from histools.referee.result import Replay
from histools.stats.catalogue import STATISTICS
from histools.stats.facts import Facts
from histools.store.batch import steady
from histools.study.coaching.error_rates import counted_hands
from histools.study.hands import count_rows
from histools.study.money import tournaments
from histools.study.statistics import analysis, sums
from histools.tables.dataframes import to_pandas
from histools.tables.reading_rows import hand_entry
from histools.tables.rows import tabulate
from histools.tournament import TournamentResult


class Decisions(NamedTuple):
    number: int
    # The mean result from each on, in big bets.
    result_bb: float | None
    # What the mistakes among them cost, if the clause asks what the engine made of them.
    cost_bb: float | None
    # The judged hands that fit the rest of the filter, if the clause asks for nothing else.
    judged_hands: int


class Share(NamedTuple):
    done: int
    chances: int
    # What is counted: a hand, a decision or a chance.
    unit: str


@steady
def decisions_in(view: View) -> Decisions | None:
    """Those that the filter's last clause is true of, of which a hand can have several."""
    clauses = [c for c in conditions(view.filter.situation) if isinstance(c, Clause)]
    if not clauses:
        return None
    clause, predicate = clauses[-1], view.filter.predicate()
    of_hand = all_of(part for part in predicate.parts if part is not clause)
    are_judged = [field.judged for field in fields_in(clause)]
    cost = "coalesce(sum(if(d.kind is null, 0, d.cost_bb)), 0)" if any(are_judged) else "null"
    sql, costs = view.sql(predicate), [FIELDS["kind"], FIELDS["cost_bb"]] * any(are_judged)
    rows, _ = sql.decisions(clause, of_hand, costs)
    ((n, result_bb, cost_bb),) = sql.rows(f"select count(*), avg(d.result_bb), {cost} from {rows}")
    rest = view.without(lambda part: part == clause)
    return Decisions(n, result_bb, cost_bb, counted_hands(rest) if {*are_judged} == {True} else 0)


def share(chances: View, done: Predicate) -> Share:
    """Counted in hands, unless it is a statistic among its chances, or a clause among another's."""
    asked = fields_in(chances.filter.situation)
    if isinstance(done, Comparison) and FIELDS.get(f"{done.field.name}_chance") in asked:
        totals = sums(chances, pooled=True)
        times, of = (int(totals[done.field.name + part].sum()) for part in ("_n", "_of"))
        return Share(times, of, "chance")
    every = decisions_in(chances) if isinstance(done, Clause) else None
    if every and (some := decisions_in(chances.where(done))):
        return Share(some.number, every.number, "decision")
    return Share(count_rows(chances.where(done)), count_rows(chances), "hand")


def gain_over_folding(view: View) -> tuple[float, int]:
    """In big bets a hand, and the hands with a known start that this is of."""
    rows = analysis(view, "starting-hands", pooled=True)
    hands = int(rows["hands"].sum())
    return float((rows["over_folding_per_hand"] * rows["hands"]).sum()) / max(hands, 1), hands


def tournaments_of(view: View) -> list[TournamentResult]:
    """Those that the filter names, whose money their hands do not tell."""
    is_named = FIELDS["tournament_id"] in fields_in(view.filter.situation)
    return tournaments.results(view, all_games=True) if is_named else []


class Cited(NamedTuple):
    condition: Predicate
    # Places in ``Replay.steps``.
    actions: list[int]


@steady
def cited_actions(view: View, key: int, replay: Replay, player: str | None = None) -> Cited | None:
    """The actions that put a hand into the list, by the last condition that is about any."""
    if not replay.dealt_in:
        return None
    sql = view.sql(view.filter.predicate())
    named = "" if player is None else f" and s.player = {sql.bind(player)}"
    for condition in reversed(list(_about_actions(view.filter.situation))):
        chosen = f"{sql.seats()} and s.hand_key = {sql.bind(key)}{named}"
        if isinstance(condition, Clause):
            rows = f"{sql.decisions(condition)[0]} and d.row in (select row from {chosen})"
            actions = sorted(number - 1 for (number,) in sql.rows(f"select d.number from {rows}"))
        else:
            seats = [seat for (seat,) in sql.rows(f"select s.seat from {chosen}")]
            actions = _of_statistic(replay, condition.field.name, seats)
        if actions:
            return Cited(condition, actions)
    return None


def _about_actions(predicate: Predicate) -> Iterator[Clause | Comparison]:
    """What is asked not to happen has no action to show."""
    match predicate:
        case All() | AnyOf():
            for part in predicate.parts:
                yield from _about_actions(part)
        case Clause():
            yield predicate
        case Comparison(field, "=", (True,)) if field.name in RATE_FIELDS:
            yield predicate


def _of_statistic(replay: Replay, field: str, seats: list[int]) -> list[int]:
    tables = tabulate([hand_entry(replay)]).tables
    facts = Facts(*(to_pandas(tables[name]) for name in ("hands", "players", "actions")))
    rate = STATISTICS[field.removesuffix("_chance")].measure(facts)
    flags = rate.taken if field in STATISTICS else rate.offered
    if flags is None:
        return []
    own = flags & np.isin(facts.action("seat"), seats)
    return [int(number) - 1 for number in facts.action("number")[own]]

"""Tournaments, whose result is their money and never their chips."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from histools.core.money import CHIPS, decimal, decimal_if_known
from histools.formats.text.headers import stud_game_named
from histools.query.fields import FIELDS, OWNER
from histools.query.filters import Filter, is_one_of
from histools.query.periods import milliseconds, moment_at
from histools.query.predicate import (
    ALWAYS,
    NEVER,
    All,
    AnyOf,
    Comparison,
    Not,
    Predicate,
    all_of,
    fields_in,
)
from histools.query.view import STUD_VERDICTS, View
from histools.stats.intervals import bounded_mean, wilson
from histools.store.batch import steady
from histools.store.notes import Name
from histools.study.statistics import standard_set
from histools.tournament import TournamentRecord, TournamentResult, combine

_MONEY = ("buy_in", "fee", "prize", "bounties", "cost", "net", "tickets")
_TYPES = {
    "time": "datetime64[ms, UTC]",
    "in_the_money": "boolean",
    **dict.fromkeys(("has_stud", "zone_known", "finished", "has_summary"), "bool"),
    **dict.fromkeys(("entrants", "place", "entries", "rebuys", "add_ons"), "Int64"),
}
# By the size of the field, the most of all the buy-ins that first place is taken to pay.
_FIRST_PRIZE_SHARES = ((4, 1.0), (10, 0.7), (45, 0.5), (np.inf, 0.35))


def on_record(view: View) -> list[TournamentResult]:
    """Every result in the store, whatever the filter."""
    records = [
        TournamentRecord(**{name.removesuffix("_cents"): value for name, value in row.items()})
        for batch in view.store.read({"tournaments": None})
        for row in batch["tournaments"].drop_columns("hand_key").to_pylist()
    ]
    return combine([*records, *_last_hands(view, records)])


@steady
def _last_hands(view: View, records: list[TournamentRecord]) -> list[TournamentRecord]:
    """A hand after a finish shows another entry, but the store has one record for all the hands."""
    finishes = {(r.site, r.tournament_id, r.player): r for r in records if r.kind == "finish"}
    if not finishes:
        return []
    owned = all_of([is_one_of("tournament", True), Comparison(OWNER, "=", (True,))])
    sql = view.narrowed(aliases=False).sql(owned)
    rows = sql.rows(f"""
        select s.site, s.tournament_id, s.player, max(s.time)
        from {sql.seats()} and s.time is not null group by all""")
    return [
        TournamentRecord(*finish[:3], "entry", time=moment_at(time), zone_known=finish.zone_known)
        for site, number, player, time in rows
        if (finish := finishes.get((site, number, player)))
    ]


def results(view: View, *, all_games: bool = False) -> list[TournamentResult]:
    """The chosen players' tournaments, the newest first.

    A filter on what only hands can tell keeps the tournaments that have such a hand.
    """
    chosen, found, chooses = view.filter, on_record(view), view.chooser()
    with_stud = _with_a_hand(view, Filter(aliases=chosen.aliases))
    with_game = _with_a_hand(view, Filter(games=chosen.games)) if chosen.games else set()
    since, until = chosen.since, chosen.until

    @cache
    def with_hand(asked: Predicate) -> set[tuple[str, str]] | None:
        """None if nothing is left to ask of the hands."""
        if asked == NEVER:
            return set()
        expressions = () if asked == ALWAYS else (asked,)
        on_hands = Filter(stakes=chosen.stakes, dealt_in=chosen.dealt_in, expressions=expressions)
        whose = replace(on_hands, players=chosen.players, hero=chosen.hero, aliases=chosen.aliases)
        return None if on_hands == Filter() else _with_a_hand(view, whose)

    def tests(result: TournamentResult) -> Iterator[bool]:
        event = result.site, result.tournament_id
        time, is_utc = milliseconds(result.time) if result.time else None, result.zone_known
        yield chosen.tournament is not False
        yield all_games or result.has_stud or event in with_stud
        yield chooses((result.site, result.player))
        yield not chosen.sites or result.site in chosen.sites
        yield not chosen.games or event in with_game or _game(result) in chosen.games
        yield not since or (time is not None and since.reading(time, is_utc) >= since.start)
        yield not until or (time is not None and until.reading(time, is_utc) < until.end)
        events = with_hand(_left_to_ask(All(chosen.expressions), result))
        yield events is None or event in events

    kept = (result for result in found if all(tests(result)))
    return sorted(kept, key=lambda r: (r.time is not None, r.time), reverse=True)


def _left_to_ask(predicate: Predicate, result: TournamentResult) -> Predicate:
    """What only its hands can tell. Its money is its buy-in's, and its hands' is chips."""
    known = {"currency": (result.currency, CHIPS), "tournament_id": (result.tournament_id,)}
    if isinstance(predicate, Comparison) and predicate.field.name in known:
        is_named = any(value in predicate.values for value in known[predicate.field.name])
        return ALWAYS if is_named == (predicate.operator == "=") else NEVER
    if isinstance(predicate, Not):
        inner = _left_to_ask(predicate.inner, result)
        return NEVER if inner == ALWAYS else ALWAYS if inner == NEVER else Not(inner)
    if isinstance(predicate, All | AnyOf):
        idle, decisive = (ALWAYS, NEVER) if isinstance(predicate, All) else (NEVER, ALWAYS)
        parts = [_left_to_ask(part, result) for part in predicate.parts]
        rest = tuple(part for part in parts if part != idle)
        return decisive if decisive in parts else type(predicate)(rest)
    return predicate


@steady
def hands_by_tournament(view: View) -> Callable[[str, str, str | None], int]:
    """How many hands are kept, in any game, for a result's site, tournament and player."""
    played = is_one_of("verdict", *view.filter.verdicts, "skipped")
    sql = view.sql(all_of([view.filter.subject, is_one_of("tournament", True), played]))
    person, counts = view.identities().person, Counter[tuple[object, ...]]()
    rows = sql.rows(f"select site, tournament_id, player, count(*) from {sql.seats()} group by all")
    for site, number, player, hands in rows:
        counts.update(
            {(site, number, whose): hands for whose in (person(Name(site, player)), None)}
        )
    return lambda site, number, player: counts[site, number, player and person(Name(site, player))]


@steady
def _with_a_hand(view: View, chosen: Filter) -> set[tuple[str, str]]:
    if not view.has(in_tournament := is_one_of("tournament", True)):
        return set()
    sql = view.sql(all_of([in_tournament, chosen.predicate(verdicts=STUD_VERDICTS)]))
    return set(sql.rows(f"select distinct s.site, s.tournament_id from {sql.seats()}"))


def _game(result: TournamentResult) -> str | None:
    """The store's name for a stud game, and otherwise the site's own."""
    return stud_game_named(result.game or "") or result.game


def as_table(found: list[TournamentResult]) -> pd.DataFrame:
    rows = [r._asdict() | {"game": _game(r), "in_the_money": r.in_the_money} for r in found]
    table = pd.DataFrame(rows, columns=[*TournamentResult._fields, "in_the_money"], dtype=object)
    for name in _MONEY:
        table[name] = pd.Series(list(map(decimal_if_known, table[name])), dtype=object)
    return table.astype(_TYPES)


def returns(found: list[TournamentResult]) -> pd.DataFrame:
    """By game and buy-in. A return needs both the cost and the winnings."""
    groups: dict[tuple[Any, ...], list[TournamentResult]] = {}
    # A summary without an entry is of a tournament that its owner only watched.
    for result in (result for result in found if result.entries):
        groups.setdefault((_game(result), result.currency, result.buy_in), []).append(result)
    rows = [
        {
            "game": game,
            "currency": currency,
            "buy_in": decimal_if_known(buy_in),
            **_return_of(own),
        }
        for (game, currency, buy_in), own in sorted(groups.items(), key=lambda item: -len(item[1]))
    ]
    return pd.DataFrame(rows, columns=["game", "currency", "buy_in", *_return_of([])])


def play_by_stack(view: View, found: list[TournamentResult]) -> pd.DataFrame:
    """The standard set in the hands of these tournaments, by game and stack in big bets."""
    numbers = is_one_of("tournament_id", *sorted({result.tournament_id for result in found}))
    # The currency has chosen the tournaments, and would leave none of their hands.
    hands = view.without(lambda part: FIELDS["currency"] in fields_in(part))
    return standard_set(hands.narrowed(tournament=True).where(numbers), "stack_bb", pooled=True)


def _return_of(found: list[TournamentResult]) -> dict[str, Any]:
    settled = [result for result in found if result.net is not None]
    costs, nets = (np.array([getattr(r, n) for r in settled], np.int64) for n in ("cost", "net"))
    low = high = np.nan
    if costs.sum():
        winnings, cost = (nets + costs) / costs.mean(), costs.mean()
        low, high = np.array(bounded_mean(winnings, 0, _most_to_win(settled) / cost)) - 1
    cashes = [result.in_the_money for result in found if result.in_the_money is not None]
    itm_low, itm_high = wilson(sum(cashes), len(cashes))
    return {
        "tournaments": len(found),
        "settled": len(settled),
        "cost": decimal(int(costs.sum())) if settled else None,
        "net": decimal(int(nets.sum())) if settled else None,
        "roi": nets.sum() / costs.sum() if costs.sum() else np.nan,
        "roi_low": low,
        "roi_high": high,
        "itm": sum(cashes) / len(cashes) if cashes else np.nan,
        "itm_n": sum(cashes),
        "itm_of": len(cashes),
        "itm_low": float(itm_low),
        "itm_high": float(itm_high),
    }


def _most_to_win(settled: list[TournamentResult]) -> float:
    """An estimate of a first prize here. Without the size of any field there is none."""
    prizes = [
        r.entrants
        * (r.buy_in or 0)
        * next(s for most, s in _FIRST_PRIZE_SHARES if r.entrants <= most)
        for r in settled
        if r.entrants
    ]
    won = ((r.net or 0) + (r.cost or 0) for r in settled)
    return max(*prizes, *won) if prizes else np.nan

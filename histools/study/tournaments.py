"""Tournaments, whose result is their money and never their chips."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from histools.formats.headers import stud_game_named
from histools.money import decimal
from histools.notes import Name
from histools.query.filters import Filter, is_one_of
from histools.query.periods import milliseconds
from histools.query.predicate import all_of
from histools.query.sql import Sql
from histools.query.view import STUD_VERDICTS, View
from histools.stats.intervals import bounded_mean, wilson
from histools.study.statistics import standard_set
from histools.text import counted
from histools.tournament import TournamentRecord, TournamentResult, combine

_MONEY = ("buy_in", "fee", "prize", "bounties", "cost", "net")
_TYPES = {
    "time": "datetime64[ms, UTC]",
    "in_the_money": "boolean",
    **dict.fromkeys(("has_stud", "zone_known", "finished", "has_summary"), "bool"),
    **dict.fromkeys(("entrants", "place", "entries", "rebuys", "add_ons"), "Int64"),
}
# By the size of the field, the most of all the buy-ins that first place is taken to pay.
_FIRST_PRIZE_SHARES = ((4, 1.0), (10, 0.7), (45, 0.5), (np.inf, 0.35))


def all_results(view: View) -> tuple[list[TournamentResult], set[Name]]:
    """Every result in the store, and those of the names in them that are the user's."""
    records = [
        TournamentRecord(**{name.removesuffix("_cents"): value for name, value in row.items()})
        for batch in view.store.read({"tournaments": None})
        for row in batch["tournaments"].drop_columns("hand_key").to_pylist()
    ]
    owners = {(r.site, r.player) for r in records if r.player and r.kind != "standing"}
    yours = view.identities().mine(owners) + view.your_names()
    return combine(records), set(yours)


def results(view: View, *, all_games: bool = False) -> list[TournamentResult]:
    """The chosen players' tournaments, the newest first.

    A filter on what only hands can tell keeps the tournaments that have such a hand.
    """
    chosen, (found, yours) = view.filter, all_results(view)
    players = view.identities().with_aliases(chosen.players) if chosen.aliases else chosen.players
    with_stud = _with_a_hand(view, Filter(aliases=chosen.aliases))
    on_hands = Filter(
        stakes=chosen.stakes, dealt_in=chosen.dealt_in, expressions=chosen.expressions
    )
    whose = replace(on_hands, players=chosen.players, hero=chosen.hero, aliases=chosen.aliases)
    with_hand = None if on_hands == Filter() else _with_a_hand(view, whose)
    with_game = _with_a_hand(view, Filter(games=chosen.games)) if chosen.games else set()
    since, until = chosen.since, chosen.until

    def tests(result: TournamentResult) -> Iterator[bool]:
        event = result.site, result.tournament_id
        time, is_utc = milliseconds(result.time) if result.time else None, result.zone_known
        yield chosen.tournament is not False
        yield all_games or result.has_stud or event in with_stud
        yield not players or result.player in players
        yield not chosen.hero or result.player is None or (result.site, result.player) in yours
        yield not chosen.sites or result.site in chosen.sites
        yield not chosen.games or event in with_game or _game(result) in chosen.games
        yield not since or (time is not None and since.reading(time, is_utc) >= since.start)
        yield not until or (time is not None and until.reading(time, is_utc) < until.end)
        yield with_hand is None or event in with_hand

    kept = (result for result in found if all(tests(result)))
    return sorted(kept, key=lambda r: (r.time is not None, r.time), reverse=True)


def why_none(view: View, *, all_games: bool) -> str:
    found, _ = all_results(view)
    if not found:
        return (
            "No tournament is on record. Import the summaries too, which a client keeps in a "
            "folder of their own; only some sites put results in their hands."
        )
    if not all_games and (others := results(view, all_games=True)):
        return f"No stud is dealt in {counted(len(others), 'such tournament')}; see --all-games."
    return (
        f"No tournament matches, of {len(found):,} on record: {', '.join(view.filter.in_words())}."
    )


def hands_by_tournament(view: View) -> dict[tuple[str, str], int]:
    """How many hands of the chosen players are kept, in any game, by site and tournament."""
    played = is_one_of("verdict", *view.filter.verdicts, "skipped")
    predicate = all_of([view.filter.subject, is_one_of("tournament", True), played])

    def question(sql: Sql) -> dict[tuple[str, str], int]:
        rows = sql.run(f"""
            select s.site, s.tournament_id, count(distinct s.hand_key) as hands
            from {sql.seats(predicate)} group by all""").to_pylist()
        return {(row["site"], row["tournament_id"]): row["hands"] for row in rows}

    return view.ask(question, predicate)


def _with_a_hand(view: View, chosen: Filter) -> set[tuple[str, str]]:
    predicate = all_of([is_one_of("tournament", True), chosen.predicate(verdicts=STUD_VERDICTS)])

    def question(sql: Sql) -> pa.Table:
        rows = sql.seats(predicate)
        return sql.run(f"select distinct s.site, s.tournament_id from {rows}")

    if not view.has(is_one_of("tournament", True)):
        return set()
    return {
        (row["site"], row["tournament_id"]) for row in view.ask(question, predicate).to_pylist()
    }


def _game(result: TournamentResult) -> str | None:
    """The store's name for a stud game, and otherwise the site's own."""
    return stud_game_named(result.game or "") or result.game


def as_table(found: list[TournamentResult]) -> pd.DataFrame:
    rows = [r._asdict() | {"game": _game(r), "in_the_money": r.in_the_money} for r in found]
    table = pd.DataFrame(rows, columns=[*TournamentResult._fields, "in_the_money"], dtype=object)
    for name in _MONEY:
        table[name] = pd.Series([v if v is None else decimal(v) for v in table[name]], dtype=object)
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
            "buy_in": None if buy_in is None else decimal(buy_in),
            **_return_of(own),
        }
        for (game, currency, buy_in), own in sorted(groups.items(), key=lambda item: -len(item[1]))
    ]
    return pd.DataFrame(rows, columns=["game", "currency", "buy_in", *_return_of([])])


def play_by_stack(view: View, found: list[TournamentResult]) -> pd.DataFrame:
    """The standard set in the hands of these tournaments, by game and stack in big bets."""
    numbers = is_one_of("tournament_id", *sorted({result.tournament_id for result in found}))
    return standard_set(view.narrowed(tournament=True).where(numbers), "stack_bb", pooled=True)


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

"""A player's results over time. Money is added only to money of the same kind."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from histools.core.money import decimal
from histools.formats.live.signs import UNTYPED
from histools.query.filters import is_one_of
from histools.query.groups import Groups
from histools.query.language import parse_expression
from histools.query.sql import Sql
from histools.query.view import View
from histools.stats import catalogue
from histools.stats.facts import UNKNOWN_CURRENCY
from histools.stats.tally import tally
from histools.store.batch import steady
from histools.store.notes import Name
from histools.study.luck import LUCK_CENTS, luck_joins
from histools.study.money import tournaments
from histools.study.money.totals import SITE_IF_UNKNOWN, sums_of_list
from histools.study.people import one_person
from histools.study.statistics import sums
from histools.tournament import TournamentResult

_MOST_POINTS = 240
_NOTABLE_HANDS = 3
OTHER_GAMES = f"verdict = skipped and other_game != '{UNTYPED}'"


class Notable(NamedTuple):
    key: int
    seat: int
    net: Decimal


class Course(NamedTuple):
    """How some hands went."""

    # Running totals at up to 240 points, with the ``time`` and ``zone_known`` there: ``hands``,
    # and ``net``, ``showdown`` and ``luck``, each in ``_cents`` and ``_bb``. Undated hands go last.
    # ``judged`` counts the hands whose luck is that of every card, and not of an all-in alone.
    # ``is_cut`` says that the time parts the hands so far from all later ones.
    curve: pd.DataFrame
    # The biggest first.
    wins: list[Notable]
    losses: list[Notable]


class Cash(NamedTuple):
    """The cash games of stud in one currency, under all the player's names."""

    currency: str
    # Empty unless the currency is unknown.
    site: str
    hands: int
    net: Decimal
    # The standard set for each ``game``, the most played first.
    games: pd.DataFrame
    course: Course
    # Mixed tables' other games count toward sessions, and not here.
    other_hands: int
    other_net: Decimal | None

    @property
    def worst_game(self) -> "pd.Series[Any] | None":
        """Of several, the game that lost most, if any lost."""
        worst = min((row for _, row in self.games.iterrows()), key=lambda row: row["net"])
        return worst if worst["net"] < 0 and len(self.games) > 1 else None


class Prizes(NamedTuple):
    """The tournaments in one currency whose cost and winnings are both known."""

    currency: str
    cost: Decimal
    net: Decimal
    # The oldest first.
    settled: list[TournamentResult]


class Results(NamedTuple):
    # The most played first.
    cash: list[Cash]
    prizes: list[Prizes]
    # Tournaments that were entered, but whose money the files do not tell.
    unsettled: int
    tournament_hands: int


def results(view: View) -> Results:
    """Of the chosen players taken as one, or else of you."""
    view = one_person(view.of_you_unless_chosen())
    rows = sums(view, Groups("tournament"))
    in_tournament = rows.pop("g0").astype(bool)
    entered = [result for result in tournaments.results(view) if result.entries]
    settled = [result for result in entered[::-1] if result.net is not None]
    return Results(
        _cash(view.where(is_one_of("tournament", False)), rows[~in_tournament]),
        _prizes(settled),
        len(entered) - len(settled),
        int(rows.loc[in_tournament, "hands"].sum()),
    )


def tournament_returns(view: View, found: Sequence[TournamentResult]) -> pd.DataFrame:
    """For each person, game and buy-in. A nameless summary goes with its site's one person."""
    labels, by_person = view.labels(), defaultdict(list)
    names = [Name(result.site, result.player or "") for result in found]
    named = {(name.site, labels.get(name, name)) for name in names if name.player}
    for name, result in zip(names, found, strict=True):
        at_site = [] if name.player else [label for site, label in named if site == name.site]
        by_person[at_site[0] if len(at_site) == 1 else labels.get(name, name)].append(result)
    tables = [
        tournaments.returns(own).assign(site=site, player=player)
        for (site, player), own in by_person.items() or [(Name("", ""), [])]
    ]
    return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)


@steady
def courses(view: View, by: Callable[[Sql], Sequence[str]]) -> dict[tuple[str, ...], Course]:
    """For each value of ``by``, which gives expressions in SQL over a row ``s`` of seats."""
    sql = view.sql(view.filter.predicate())
    named = ", ".join(f"{value} as key_{place}" for place, value in enumerate(by(sql)))
    # The database's own sort would take twice as long as all of this.
    hands = sql.run(f"""
        select {named}, s.row, s.time, s.zone_known, s.hand_key, s.seat, s.net_cents,
            s.showdown, s.big_bet, coalesce({LUCK_CENTS}, 0) as luck_cents,
            j.luck_bb is not null as is_judged
        from {sql.table("seats")} s {luck_joins(sql, sql.about)}
        where {sql.where(sql.about)}""").to_pandas(strings_to_categorical=True)
    keys = [name for name in hands if name.startswith("key_")]
    return {
        tuple(map(str, key)): Course(_curve(own), _notable(own, 1), _notable(own, -1))
        for key, own in hands.groupby(keys, observed=True)
    }


def _curve(hands: pd.DataFrame) -> pd.DataFrame:
    times = hands["time"].to_numpy(float)
    order = np.lexsort([hands["row"].to_numpy(), times])
    parts = np.array_split(order, min(_MOST_POINTS, len(order)))
    sizes = np.array([len(part) for part in parts])
    starts, net = sizes.cumsum() - sizes, hands["net_cents"].to_numpy()
    amounts = {
        "net": net,
        "showdown": net * hands["showdown"].to_numpy(bool),
        "luck": hands["luck_cents"].to_numpy(),
    }
    judged = np.add.reduceat(hands["is_judged"].to_numpy(np.int64)[order], starts)
    totals = {"hands": sizes.cumsum(), "judged": judged.cumsum()}
    for name, cents in amounts.items():
        in_big_bets = np.nan_to_num(cents / hands["big_bet"].to_numpy(float))
        totals[f"{name}_cents"] = np.add.reduceat(cents[order], starts).cumsum()
        totals[f"{name}_bb"] = np.add.reduceat(in_big_bets[order], starts).cumsum()
    latest = np.fmax.reduceat(times[order], starts)
    last_dated = order[np.minimum(starts + sizes, np.count_nonzero(~np.isnan(times))) - 1]
    totals["zone_known"] = hands["zone_known"].to_numpy(bool)[last_dated]
    seconds = np.append(times[order] // 1000, np.nan)
    last, following = seconds[starts + sizes - 1], seconds[starts + sizes]
    totals["is_cut"] = ~np.isnan(last) & (last != following)
    return pd.DataFrame(totals).assign(time=pd.to_datetime(latest, unit="ms", utc=True))


def _notable(hands: pd.DataFrame, sign: int) -> list[Notable]:
    """The biggest wins, or with a negative sign the biggest losses."""
    biggest = hands.loc[(sign * hands["net_cents"]).nlargest(_NOTABLE_HANDS, keep="all").index]
    rows = biggest[["net_cents", "hand_key", "seat"]].itertuples(False, None)
    ranked = sorted((row for row in rows if sign * row[0] > 0), reverse=sign > 0)
    return [Notable(key, seat, decimal(net)) for net, key, seat in ranked[:_NOTABLE_HANDS]]


def _cash(view: View, rows: pd.DataFrame) -> list[Cash]:
    if rows.empty:
        return []
    rows = rows.assign(site=rows["site"].where(rows["currency"] == UNKNOWN_CURRENCY, ""))
    games = catalogue.summarise(tally(rows.drop(columns="player"), ["currency", "site", "game"]))
    games = games.sort_values(["hands", "game"], ascending=[False, True])
    course_of = courses(view, lambda _: ["s.currency", SITE_IF_UNKNOWN])
    mixed = sums_of_list(view.where(parse_expression(OTHER_GAMES, {})), ["skipped"])
    others = {(each.currency, each.site): (each.hands, each.net) for each in mixed}
    found = []
    for (currency, site), course in sorted(course_of.items()):
        own = games[(games["currency"] == currency) & (games["site"] == site)]
        totals = int(own["hands"].sum()), sum(own["net"], Decimal())
        elsewhere = others.get((currency, site), (0, None))
        found.append(Cash(currency, site, *totals, own.reset_index(drop=True), course, *elsewhere))
    return sorted(found, key=lambda cash: -cash.hands)


def _prizes(settled: list[TournamentResult]) -> list[Prizes]:
    found = []
    for currency in sorted({str(result.currency) for result in settled}):
        own = [result for result in settled if str(result.currency) == currency]
        cost, net = (decimal(sum(getattr(r, name) for r in own)) for name in ("cost", "net"))
        found.append(Prizes(currency, cost, net, own))
    return sorted(found, key=lambda prizes: -len(prizes.settled))

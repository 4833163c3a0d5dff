"""Sittings: a player's hands, across tables and games, with no gap of half an hour."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES
from histools.core.money import CHIPS, decimal
from histools.formats.live.signs import UNTYPED
from histools.query.fields import FIELDS
from histools.query.filters import is_one_of, parse_value
from histools.query.periods import DAY, MINUTE, Period, ahead, local_moment, local_time
from histools.query.predicate import (
    NEVER,
    Comparison,
    Not,
    Predicate,
    all_of,
    fields_in,
)
from histools.query.sql import BEGINNING, GAP_MS
from histools.query.view import View
from histools.store.batch import steady
from histools.study.coaching.error_rates import is_own, rate_columns
from histools.study.hands import list_hands
from histools.study.luck import LUCK_CENTS, luck_joins
from histools.study.money import tournaments
from histools.study.money.evenings import by_count
from histools.study.money.totals import SITE_IF_UNKNOWN
from histools.study.people import one_person
from histools.tournament import TournamentResult

# An hourly rate from less than this says nothing.
_LEAST_MINUTES = 10
_NO_LUCK = """
    left join (select 0::double as cents) l on false
    left join (select 0::double as luck_bb, 0::double as lost_bb) j on false"""
_SESSION = FIELDS["session"]
_SITTING = ["person", "session", "zone_known"]
# Money whose currency no history names is of one kind only at one site.
_MONEY = ["tournament", "currency", "issuer"]
_ROW = [*_SITTING, *_MONEY]
# Whoever plays less often than this has so few hands that all can be read.
_DAYS_A_SITTING = 3


class Session(NamedTuple):
    """One sitting in detail."""

    totals: pd.DataFrame
    games: pd.DataFrame
    losses: pd.DataFrame
    # Its hands alone.
    view: View


def sessions(view: View, top: int | None = None, *, with_luck: bool = True) -> pd.DataFrame:
    """The newest first. A sitting has a row for each currency, and its tournaments stand apart."""
    return _totals(view, _newest_parts(view, top, with_luck), top)


def last_session(view: View, losses: int = 3) -> Session | None:
    view = one_person(view)
    parts = _newest_parts(view, 1, with_luck=True)
    if parts.empty:
        return None
    newest = parts.nlargest(1, "recency")[_SITTING].iloc[0]
    parts = parts[(parts[_SITTING] == newest).all(axis=1)]
    by_game = parts.groupby([*_MONEY, "game"], as_index=False, sort=False).agg(
        hands=("hands", "sum"), unread=("unread", "sum"), net=("net", "sum")
    )
    games = by_game.assign(net=_money(by_game["net"], by_game["unread"] < by_game["hands"]))
    games = games.rename(columns={"issuer": "site"})
    began = int(parts["session"].iloc[0])
    stored = Period(began, began + 1, ahead=0)
    sitting = view.where(is_one_of("session", stored, text="the last session"))
    lost = [Comparison(FIELDS["net"], "<", (0,))]
    if not parts["tournament"].all():
        lost.append(is_one_of("tournament", False))
    worst = list_hands(sitting.where(*lost), "net:asc", losses, verdicts=_verdicts(view))
    return Session(_totals(view, parts, None), games, worst, sitting)


def named_session(view: View) -> pd.DataFrame:
    """The newest row of the chosen hands, if the filter names a session of the chosen players."""
    is_named = view.filter.chooses_players and _SESSION in fields_in(view.filter.situation)
    return sessions(view, 1, with_luck=False) if is_named else pd.DataFrame()


def since_last_session(view: View) -> View:
    """The chosen hands from the start of the newest sitting that has any."""
    newest = sessions(view.where(is_one_of("game", *GAME_NAMES)), top=1, with_luck=False)
    if newest.empty:
        if not view.is_empty():
            raise HistoolsError("These hands have no time or no named player, so no session.")
        return view
    start = parse_value("date", newest["session"].iloc[0])
    return view.where(Comparison(FIELDS["date"], ">=", (start,), text="the last session"))


def undated(view: View) -> int:
    """How many of the chosen hands are in no session, for want of a time."""
    has_time = Comparison(FIELDS["date"], ">=", (Period(BEGINNING, 0, ahead=0),))
    return view.count(all_of([_predicate(view), Not(has_time)]))


def _verdicts(view: View) -> list[str]:
    return [*view.filter.verdicts, "skipped"]


def _predicate(view: View) -> Predicate:
    return view.filter.predicate(verdicts=_verdicts(view))


@steady
def _newest_parts(view: View, top: int | None, with_luck: bool) -> pd.DataFrame:
    """Those of the ``top`` newest sittings at least, read from the last days if they suffice."""
    counts = by_count(_in_any_session(view), _verdicts(view))
    if top:
        sql = view.sql(_predicate(view))
        newest = sql.value(f"select max(s.time) from {sql.seats()}") or 0
        since = max(newest - top * _DAYS_A_SITTING * DAY, BEGINNING)
        parts = _parts(view, counts, since, with_luck)
        is_cut = parts["session"] < since + GAP_MS
        ends = parts[~is_cut].groupby(_SITTING)["recency"].max()
        if ends[ends > max([since + DAY, *parts.loc[is_cut, "recency"]])].nunique() >= top:
            return parts
    return _parts(view, counts, BEGINNING, with_luck)


@steady
def _parts(view: View, counts: pa.Table, since: int, with_luck: bool) -> pd.DataFrame:
    """A row for each game at each table in each sitting."""
    sql = view.sql(_predicate(view))
    luck = luck_joins(sql, NEVER) if with_luck else _NO_LUCK
    lost = f"if({is_own(sql)}, j.lost_bb, null)"
    counted = sql.relation(counts)
    parts: pd.DataFrame = sql.run(f"""
        select o.person, o.start as session, s.zone_known, s.tournament, s.currency, s.site,
            s.player, coalesce(s.tournament_id, '') as tournament_id, s.table_name,
            {SITE_IF_UNKNOWN} as issuer,
            coalesce(s.game, s.other_game, 'other') as game, min(s.time) as start,
            max(s.time) as "end", count(*) as hands, count(*) - count(s.game) as other_hands,
            count(*) filter (s.other_game = {sql.bind(UNTYPED)}) as untyped,
            count(*) - count(coalesce(s.net_cents, c.cents)) as unread,
            count(c.cents) as counted, coalesce(sum(c.cents), 0)::bigint as by_count,
            coalesce(sum(s.net_cents), 0)::bigint as net, sum(l.cents) as luck,
            sum({LUCK_CENTS}) as card_luck, count({lost}) as judged, sum({lost}) as lost_bb,
            sum({lost} ** 2) as squares
        from {sql.table("seats")} s join ({sql.sessions(since)}) o on o.slot = {sql.slot("s")}
            {luck}
            left join {counted} c on c.hand_key = s.hand_key and c.player = s.player
        where s.time >= {sql.bind(since)} and {sql.where(sql.about)}
        group by all order by start, game""").to_pandas()
    # A time without a zone is taken for the user's own, so that all sittings fall in one order.
    ends = zip(parts["end"], parts["zone_known"], strict=True)
    recency = [end if zone_known else end - ahead(end) for end, zone_known in ends]
    return parts.assign(net=parts["net"] + parts["by_count"], recency=np.array(recency, np.int64))


def _totals(view: View, parts: pd.DataFrame, top: int | None) -> pd.DataFrame:
    parts = _with_prizes(view, parts)
    if top:
        ends = parts.groupby(_ROW)["recency"].transform("max")
        parts = parts[ends.rank(method="dense", ascending=False) <= top]
    rows = parts.groupby(_ROW, as_index=False).agg(
        **{name: (name, _joined) for name in ("site", "player", "game")},
        **{name: (name, "sum") for name in ("hands", "other_hands", "unread", "net", "luck")},
        **{name: (name, "sum") for name in ("counted", "by_count", "card_luck", "untyped")},
        **{name: (name, "sum") for name in ("judged", "lost_bb", "squares")},
        with_luck=("card_luck", "count"),
        **{name: (name, _ids) for name in ("tournament_id", "paid_id")},
        all_ins=("luck", "count"),
        tables=("table_name", "nunique"),
        start=("start", "min"),
        **{name: (name, "max") for name in ("end", "recency")},
    )
    rows = rows.sort_values(["recency", *_ROW], ascending=False, ignore_index=True)[: top or None]
    minutes = (rows["end"] - rows["start"]) / MINUTE
    is_money = ~(rows["tournament"] & (rows["currency"] == CHIPS)) & (
        rows["unread"] < rows["hands"]
    )
    per_hour = (rows["net"] * 60 / minutes.clip(lower=1)).round()
    # A tournament's luck is in chips.
    luck, has_luck = rows["card_luck"].round(), (rows["with_luck"] > 0) & ~rows["tournament"]
    return pd.DataFrame(
        {
            **{name: _times(rows[name]) for name in ("start", "end")},
            "zone_known": rows["zone_known"],
            "local_start": list(map(local_time, rows["start"], rows["zone_known"])),
            "minutes": minutes.round().astype(np.int64),
            **{name: rows[name] for name in ("site", "player")},
            "games": rows["game"],
            **{name: rows[name] for name in ("tables", "tournament", "currency")},
            # The counts of an evening without hands are kept as one hand of another game.
            **{name: rows[name] - rows["untyped"] for name in ("hands", "other_hands")},
            "unread": rows["unread"],
            "net": _money(rows["net"], is_money),
            "per_hour": _money(per_hour, is_money & (minutes >= _LEAST_MINUTES)),
            "luck": _money(rows["luck"].round(), rows["all_ins"] > 0),
            "session": list(map(_name, rows["session"], rows["zone_known"])),
            "by_count": _money(rows["by_count"], rows["counted"] > 0),
            "card_luck": _money(luck, has_luck),
            "without_luck": _money(rows["net"] - luck, has_luck & is_money),
            "judged": rows["judged"],
            **rate_columns(rows["lost_bb"], rows["squares"], rows["judged"]),
            "person": rows["person"],
            "tournament_ids": rows["tournament_id"],
            "paid_ids": rows["paid_id"],
        }
    )


def _with_prizes(view: View, parts: pd.DataFrame) -> pd.DataFrame:
    """A tournament's money falls in the sitting that has its last hand. Unknown, it stays chips."""
    parts = parts.assign(paid_id="")
    if not parts["tournament"].any():
        return parts
    settled: dict[Any, TournamentResult] = {
        (r.site, r.tournament_id, r.player): r
        for r in tournaments.on_record(view)
        if r.net is not None
    }
    ends = _last_hands(_in_any_session(view))
    for _, own in parts[parts["tournament"]].groupby(["site", "tournament_id", "person"]):
        entrants = {*own[["site", "tournament_id", "player"]].itertuples(False, None)}
        if results := [settled[each] for each in entrants if each in settled]:
            parts.loc[own.index, ["currency", "net", "unread"]] = [results[0].currency, 0, 0]
            if own["end"].max() >= max(ends[each] for each in entrants):
                last = own.index[[int(own["end"].argmax())]]
                parts.loc[last, "net"] = sum(result.net or 0 for result in results)
                parts.loc[last, "paid_id"] = results[0].tournament_id
    return parts


@steady
def _last_hands(view: View) -> dict[tuple[Any, ...], int]:
    """Their times, by site, tournament and player."""
    sql = view.sql(all_of([_predicate(view), is_one_of("tournament", True)]))
    rows = sql.rows(f"""
        select s.site, coalesce(s.tournament_id, ''), s.player, max(s.time)
        from {sql.seats()} group by all""")
    return {tuple(entrant): time for *entrant, time in rows}


def _in_any_session(view: View) -> View:
    """A tournament, or the hands between two counts of chips, may reach beyond the chosen one."""
    return view.without(lambda part: _SESSION in fields_in(part))


def as_condition(row: Mapping[Any, Any]) -> str:
    """Chooses a row's session, and not one that began in that minute by a clock of unknown zone."""
    return f"session = {row['session']} and {'not ' * (not row['zone_known'])}has_zone"


def _name(start: int, zone_known: bool) -> str:
    return f"{local_moment(start, zone_known):%Y-%m-%dT%H:%M}"


def _joined(names: "pd.Series[str]") -> str:
    return ", ".join(dict.fromkeys(names))


def _ids(numbers: "pd.Series[str]") -> str:
    return _joined(numbers[numbers != ""])


def _times(milliseconds: "pd.Series[int]") -> "pd.Series[Any]":
    return pd.to_datetime(milliseconds, unit="ms", utc=True)


def _money(cents: "pd.Series[Any]", known: "pd.Series[bool]") -> "pd.Series[Any]":
    amounts: list[Decimal | None] = [
        decimal(int(amount)) if is_known else None
        for amount, is_known in zip(cents, known, strict=True)
    ]
    return pd.Series(amounts, cents.index, object)

"""A few hands of every player at once: those that say most about them."""

import pandas as pd

from histools.query.fields import STREETS
from histools.query.view import View
from histools.stats.facts import WHO
from histools.store.batch import steady
from histools.study.hands import spelt

# The most telling first, each as the database picks it from a player's seats.
_SHOWN = "max_by(s.row, coalesce(s.time, 0), 3) filter (s.showdown and s.made is not null)"
_PICKS = (
    ("showdown", f"{_SHOWN}[1]"),
    ("biggest win", "max_by(s.row, s.net_cents) filter (s.net_cents > 0)"),
    ("biggest loss", "min_by(s.row, s.net_cents) filter (s.net_cents <= 0)"),
    ("showdown", f"{_SHOWN}[2]"),
    ("showdown", f"{_SHOWN}[3]"),
)


@steady
def telling_hands(view: View, most: int) -> pd.DataFrame:
    """For each player, game and currency, up to ``most``: the newest showdowns, and the extremes.

    Each row says ``why`` it was picked, and has its ``place`` among the player's, from 0.
    """
    sql = view.sql(view.filter.predicate())
    site, player = sql.who()
    lines = ", ".join(f"s.line_{name}" for name in STREETS.values())
    found = sql.run(f"""
        with picks as (
            select {site} as site, {player} as player, s.game, s.currency,
                [{", ".join(pick for _, pick in _PICKS)}] as rows
            from {sql.seats()} group by all
        ), each_once as (
            select site, player, game, currency, row, min(pick) as pick
            from picks, unnest(rows) with ordinality as each_pick(row, pick)
            where row is not null group by all
        ), picked as materialized (
            select *, row_number() over own - 1 as place from each_once
            window own as (partition by site, player, game, currency order by pick)
            qualify place < {sql.bind(most)}
        )
        select p.*, s.hand_key, s.seat, s.hand_id, s.time, s.zone_known, s.cards, s.net_cents,
            concat_ws(' / ', {lines}) as line
        from {sql.table("seats")} s join picked p using (row)""")
    table: pd.DataFrame = found.drop_columns(["row", "cards"]).to_pandas()
    table = table.assign(
        why=[_PICKS[pick - 1][0] for pick in table.pop("pick")],
        cards=spelt(found["cards"]).to_pylist(),
        time=pd.to_datetime(table["time"], unit="ms", utc=True),
    )
    return table.astype(dict.fromkeys(WHO, object)).sort_values("place", kind="stable")

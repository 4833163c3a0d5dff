"""Who sat in the user's last finished hand, with their plain figures."""

from typing import Any, NamedTuple

import pandas as pd

from histools.core.findings import VERDICTS
from histools.core.model import GAME_NAMES
from histools.query.filters import is_one_of
from histools.query.view import View
from histools.stats.facts import UNKNOWN_CURRENCY
from histools.store.batch import steady
from histools.store.notes import Name
from histools.store.readings import key_of
from histools.study.hands import list_hands
from histools.study.statistics import standard_set


class Seat(NamedTuple):
    number: int
    player: str
    is_you: bool
    is_anonymous: bool
    # Their row of the standard set, if any hand of theirs counts.
    figures: dict[Any, Any] | None


class Seating(NamedTuple):
    # The user's row of ``list_hands``.
    hand: "pd.Series[Any]"
    table_name: str | None
    # What the figures are of: the hand's game, or in a mixed game the last stud game before it.
    game: str | None
    seats: list[Seat]


@steady
def last_seating(view: View) -> Seating | None:
    """The figures are of all their hands in that game and currency."""
    yours = view.narrowed(hero=True)
    newest = list_hands(yours, top=1, verdicts=VERDICTS)
    if newest.empty:
        return None
    hand = newest.iloc[0]
    games = newest if hand["game"] in GAME_NAMES else list_hands(yours, top=1)
    game = next(iter(games["game"]), None)
    sql = view.sql(is_one_of("site", hand["site"]))
    rows = sql.records(f"""
        select s.seat, s.player, {sql.where(is_one_of("you", True))} as you, s.anonymous,
            s.table_name
        from {sql.table("seats")} s where s.hand_key = {sql.bind(key_of(hand["label"]))}
        order by s.seat""")
    names = [Name(hand["site"], row["player"]) for row in rows]
    theirs = view.narrowed(
        players=tuple(name.in_full for name in names),
        sites=(hand["site"],) if hand["currency"] == UNKNOWN_CURRENCY else (),
    )
    table = standard_set(theirs.where(is_one_of("currency", hand["currency"])))
    behind, who = theirs.names_behind(), view.identities()
    figures = {
        name: row
        for row in table[table["game"] == game].to_dict("records")
        for name in who.person(behind(row["site"], row["player"]))
    }
    seats = [
        Seat(row["seat"], row["player"], row["you"], row["anonymous"], figures.get(name))
        for row, name in zip(rows, names, strict=True)
    ]
    return Seating(hand, rows[0]["table_name"], game, seats)

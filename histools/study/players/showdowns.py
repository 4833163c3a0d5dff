"""What a player has shown down in a situation, and how much stayed hidden."""

import numpy as np
import pandas as pd
import pyarrow as pa

from histools.odds.ranges.starts import CLASSES, CLASSES_OF, class_numbers
from histools.query import kinds
from histools.query.builder import condition
from histools.query.view import View
from histools.store.batch import steady
from histools.study.hands import NEWEST_FIRST, spelt
from histools.study.people import one_person

# Where a site sorts the down cards that it shows, nothing tells which two came first.
ORDER_UNKNOWN = "order unknown"
_ORDER = {name: place for place, name in enumerate([*CLASSES, ORDER_UNKNOWN])}


@steady
def scout(view: View) -> pd.DataFrame:
    """A row for each game and class of starting hand that was seen, with the newest hands first.

    A game in which nothing was seen has one row without a class.
    """
    view = one_person(view)
    sql = view.sql(view.filter.predicate())
    is_seen = "(s.start is not null or s.made is not null)"
    totals = sql.records(f"""
        select s.game, count(*) as hands, count(*) filter (not {is_seen}) as hidden
        from {sql.seats()} group by all order by hands desc, s.game""")
    seen = sql.run(f"""
        select s.game, s.hand_id, s.start, s.cards, s.own, s.net_bb
        from {sql.seats()} and {is_seen} order by {NEWEST_FIRST}""")
    shown = seen.select(["game", "hand_id", "own", "net_bb"]).to_pandas()
    shown = shown.assign(starting_hand=_classes(seen), cards=spelt(seen["cards"]).to_pylist())
    rows = []
    for total in totals:
        own = shown[shown["game"] == total["game"]]
        about = total | {"shown": len(own), "biased": not own["own"].all() or total["hidden"] > 0}
        classes = sorted(own.groupby("starting_hand"), key=lambda item: _ORDER[str(item[0])])
        for name, hands in classes or [(None, own)]:
            rows.append(
                about
                | {
                    "starting_hand": name,
                    "n": len(hands),
                    "share": len(hands) / len(own) if len(own) else np.nan,
                    "net_bb": hands["net_bb"].sum(),
                    "cards": hands["cards"].tolist(),
                    "hand_ids": hands["hand_id"].tolist(),
                }
            )
    columns = ["game", "starting_hand", "n", "shown", "share", "hands", "hidden", "biased"]
    return pd.DataFrame(rows, columns=[*columns, "net_bb", "cards", "hand_ids"])


def began_with(game: str, name: str | None) -> str:
    """Chooses a row's hands by pattern: starting_hand leaves out what only a showdown revealed."""
    is_known = condition("start", "*", "~")
    if name in (None, ORDER_UNKNOWN):
        return f'not {is_known} and made >= "high card"'
    return condition("start", name, "~") if game in CLASSES_OF else is_known


def _classes(seen: pa.Table) -> list[str]:
    games = np.array(seen["game"].to_pylist(), object)
    known = seen["start"].is_valid().to_numpy(zero_copy_only=False)
    cards = kinds.unpack(seen["start"].fill_null(0).to_numpy())[:, :3]
    names = np.where(known, "other", ORDER_UNKNOWN).astype(object)
    for game, classes in CLASSES_OF.items():
        rows = known & (games == game)
        names[rows] = np.array(classes, object)[
            class_numbers(game, cards[rows] >> 2, cards[rows] & 3)
        ]
    return list(names)

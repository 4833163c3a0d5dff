"""The ways to break results down, beyond site, player, game and currency."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from histools.cards import RANKS
from histools.money import plain
from histools.stats import starting_hands
from histools.stats.facts import Facts

SESSION_GAP = pd.Timedelta(minutes=30)
UNDATED = "undated"
_PERSON = ["site", "player"]


def _stakes(facts: Facts) -> Any:
    pairs = facts.hands[["small_bet_cents", "big_bet_cents"]].to_numpy()
    distinct, codes = np.unique(pairs, axis=0, return_inverse=True)
    labels = np.array([f"{plain(small)}/{plain(big)}" for small, big in distinct], object)
    return labels[codes.ravel()][facts.hand_of_seat]


def _dates(times: "pd.Series[Any]", unit: Any) -> Any:
    text = np.datetime_as_string(times.dt.tz_localize(None).to_numpy(), unit).astype(object)
    return np.where(times.isna(), UNDATED, text)


def _period(unit: str) -> Callable[[Facts], Any]:
    return lambda facts: _dates(facts.hands["time"], unit)[facts.hand_of_seat]


def _door(facts: Facts) -> Any:
    return np.array([*RANKS, None], object)[facts.board[0][:, 0]]


# A row whose label is None is left out.
GROUPS: dict[str, Callable[[Facts], Any]] = {
    "stakes": _stakes,
    "year": _period("Y"),
    "month": _period("M"),
    "day": _period("D"),
    "table_size": lambda facts: facts.seat("dealt_in"),
    "table_name": lambda facts: facts.seats["table_name"].astype(object).fillna(""),
    "door": _door,
    "starting_hand": starting_hands.classify,
}


def sort_key(labels: "pd.Series[Any]") -> "pd.Series[Any]":
    """Puts a group's labels in their natural order."""
    orders = {"door": list(RANKS[::-1]), "starting_hand": starting_hands.CLASSES}
    if labels.name in orders:
        return labels.map({label: place for place, label in enumerate(orders[str(labels.name)])})
    if labels.name == "stakes":
        return pd.to_numeric(labels.astype(str).str.replace(r".*/", "", regex=True))
    return labels


def join_spans(spans: pd.DataFrame) -> pd.DataFrame:
    """Join each person's spans of ``start`` to ``end`` that lie within the gap of each other."""
    spans = spans.dropna(subset="start").sort_values([*_PERSON, "start"], ignore_index=True)
    people = spans.groupby(_PERSON, observed=True).ngroup()
    reached = spans["end"].groupby(people).cummax().groupby(people).shift()
    session = (~(spans["start"] - reached < SESSION_GAP)).cumsum()
    how = dict.fromkeys(spans, "sum") | dict.fromkeys(_PERSON, "first")
    joined = spans.groupby(session).agg(how | {"start": "min", "end": "max"})
    return joined.astype(dict.fromkeys(_PERSON, object)).reset_index(drop=True)


def by_session(batches: Iterable[Facts]) -> Callable[[Facts], Any]:
    """A session can span batches, so finding them takes a pass of its own."""
    parts = []
    for facts in batches:
        rows = facts.seats.loc[facts.selected, [*_PERSON, "time"]]
        parts.append(join_spans(rows[_PERSON].assign(start=rows["time"], end=rows["time"])))
    sessions = join_spans(pd.concat(parts)).sort_values("start")

    def label(facts: Facts) -> Any:
        rows = facts.seats.loc[facts.seats["time"].notna(), [*_PERSON, "time"]].sort_values("time")
        people = rows.astype(dict.fromkeys(_PERSON, object))
        found = pd.merge_asof(people, sessions, left_on="time", right_on="start", by=_PERSON)
        labels = np.full(len(facts.seats), UNDATED, object)
        labels[rows.index] = _dates(found["start"], "m")
        return labels

    return label

"""The decisions in many hands that are worth a second look, from the values that are kept."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from histools.core.model import MAIN_GAMES
from histools.core.money import decimal
from histools.core.progress import ProgressDisplay, no_display
from histools.core.text import counted
from histools.engine.grades import CERTAIN, KINDS
from histools.odds.ranges.patterns import parse_ranges
from histools.odds.ranges.words import ranges_in_words
from histools.query.filters import is_one_of
from histools.query.predicate import Not
from histools.query.view import View
from histools.store.batch import steady
from histools.store.readings import label
from histools.study.coaching.habits import habits
from histools.study.judgements.backlog import backlog, judge_backlog
from histools.workers.executors import Workers

_COLUMNS = (
    *("site", "hand_id", "street", "line", "action", "kind", "certain", "cost_bb", "why"),
    *("player", "game", "cards", "label", "step", "best", "grade", "options", "margin_bb"),
    *("hand_key", "number"),
)
_COSTLIEST_FIRST = [("cost_bb", "descending"), ("hand_key", "ascending"), ("number", "ascending")]


@dataclass(frozen=True, eq=False, repr=False)
class Review:
    """Costs are estimates, in big bets."""

    # A row for each decision, the costliest first.
    decisions: pd.DataFrame
    # A row for each kind of mistake that was found, in the same order.
    habits: pd.DataFrame
    hands: int
    judged: int
    # How many decisions could not be judged, by the reason.
    unjudged: dict[str, int]
    # How many of those judged rest on cards that came to light only at a showdown.
    shown_later: int
    # The ranges that were given, said back.
    ranges: list[str]
    # How many more hands the engine has yet to come to.
    waiting: int = 0
    # The same hands, unless some values rest on given ranges.
    _kept: View | None = None

    def __repr__(self) -> str:
        return f"<Review: {self.summary}>"

    def count_of(self, listed: "Listed") -> int:
        """How long the whole of such a list is."""
        if listed.every and not listed.kind:
            return self.judged + sum(self.unjudged.values())
        kinds = self.habits["kind"]
        return int(self.habits["times"][kinds == (listed.kind or kinds)].sum())

    @property
    def notes(self) -> list[str]:
        """What must be said beside the list."""
        notes = [
            f"{counted(count, 'decision')} not judged: {why[0].lower()}{why[1:]}"
            for why, count in self.unjudged.items()
        ]
        if self.shown_later:
            notes.append(
                f"For {self.shown_later:,} of those judged, the cards were seen at a showdown. "
                "That is a biased sample, with hardly any folds."
            )
        return self.ranges + notes

    @property
    def costliest_habit(self) -> str:
        """A sentence, which may be that there is too little evidence. Empty with given ranges."""
        if self._kept is None:
            return ""
        found = habits(self._kept)
        return f"The costliest habit is in {found.found[0]}" if found.found else found.why_none

    @property
    def summary(self) -> str:
        found = f"{times:,}" if (times := self.habits["times"].sum()) else "none"
        rest = f" {counted(self.waiting, 'more hand')} yet to be judged." * (self.waiting > 0)
        return (
            f"Judged {counted(self.judged, 'decision')} in {counted(self.hands, 'hand')}: "
            f"{found} worth a second look.{rest}"
        )


class Listed(NamedTuple):
    """Which decisions to list."""

    # Otherwise only those worth a second look.
    every: bool = False
    kind: str | None = None
    top: int | None = None
    skip: int = 0


def review(
    view: View,
    ranges: Mapping[str, str] | None = None,
    listed: Listed | None = None,
    *,
    workers: Workers | None = None,
    display: ProgressDisplay = no_display,
) -> Review:
    """Of the chosen players in the chosen hands, after judging those that wait.

    ``ranges`` replace what the play suggests, by name. What rests on them is not kept.
    """
    patterns = parse_ranges(ranges)
    if not patterns:
        judge_backlog(view, workers, display)
        return review_so_far(view, listed)
    view.check_players(list(patterns))
    meets_them = is_one_of("opponent", *patterns)
    usual, again = view.where(Not(meets_them)), view.where(meets_them).with_no_values()
    judge_backlog(usual, workers, display)
    judge_backlog(again, workers, display, ranges=patterns)
    games = [game for game in MAIN_GAMES if not again.where(is_one_of("game", game)).is_empty()]
    return _put_together([usual, again], listed or Listed(), ranges_in_words(patterns, games))


def review_so_far(view: View, listed: Listed | None = None) -> Review:
    """Of the hands that have been judged. It does not wait for the others."""
    return _put_together([view], listed or Listed(), [])


def _put_together(views: list[View], listed: Listed, ranges: list[str]) -> Review:
    """``views`` share no player's hand."""
    counts = pa.concat_tables(map(_counts, views)).to_pandas()
    is_judged = counts["why"].isna()
    unjudged = Counter(counts[~is_judged].groupby("why")["times"].sum().to_dict())
    return Review(
        _decisions(views, listed),
        _habits(counts),
        hands=len(pa.concat_tables(map(_judged_hands, views))["hand_key"].unique()),
        judged=int(counts["times"][is_judged].sum()),
        unjudged={str(why): int(count) for why, count in unjudged.most_common()},
        shown_later=int(counts["times"][is_judged & ~counts["own"]].sum()),
        ranges=ranges,
        waiting=sum(backlog(view).waiting for view in views),
        _kept=None if ranges or views[1:] else views[0],
    )


@steady
def _counts(view: View) -> pa.Table:
    """By kind, and by the reason where there is no figure."""
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    return sql.run(f"""
        select j.kind, s.own, if(j.cost_bb is null, j.why, null) as why,
            count(*) as times, sum(j.cost_bb) as cost_bb
        from {sql.judged_decisions()} group by all""")


@steady
def _judged_hands(view: View) -> pa.Table:
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    return sql.run(f"select s.hand_key from {sql.judged_seats()}")


def _habits(counts: pd.DataFrame) -> pd.DataFrame:
    sums = counts.groupby("kind", as_index=False).agg(
        times=("times", "sum"), cost_bb=("cost_bb", "sum")
    )
    sums.insert(1, "certain", sums["kind"].isin(CERTAIN))
    sums["meaning"] = [KINDS[kind] for kind in sums["kind"]]
    return sums.round(3).sort_values("cost_bb", ascending=False, kind="stable", ignore_index=True)


def _decisions(views: list[View], listed: Listed) -> pd.DataFrame:
    end = None if listed.top is None else listed.skip + listed.top
    found = pa.concat_tables(_rows(view, listed, end) for view in views)
    found = found.sort_by(_COSTLIEST_FIRST)[listed.skip : end]
    table: pd.DataFrame = found.drop_columns("options").to_pandas()
    options = [list(map(as_option, each)) for each in found["options"].to_pylist()]
    return table.assign(
        certain=table["kind"].isin(CERTAIN),
        label=pa.array(map(label, table["hand_key"]), pa.string(), size=len(table)).to_pandas(),
        step=table["number"] - 1,
        options=pd.Series(options, dtype=object),
    )[list(_COLUMNS)]


@steady
def _rows(view: View, listed: Listed, most: int | None) -> pa.Table:
    sql = view.sql(view.filter.predicate(anonymous_too=True))
    wanted = "true" if listed.every else "j.kind is not null"
    wanted = f"j.kind = {sql.bind(listed.kind)}" if listed.kind else wanted
    rows = f"{sql.judged_decisions()} and {wanted}"
    if most is not None:
        # Having sorted only what it must, the database reads the words for one page.
        first = f"""select j.hand_key, j.number from {rows}
            order by j.cost_bb desc nulls last, 1, 2 limit {sql.bind(most)}"""
        rows += f" and (j.hand_key, j.number) in ({first})"
    return sql.run(f"""
        select s.site, s.hand_id, s.player, s.game, j.hand_key, j.number::bigint as number,
            j.street::bigint as street, j.line, j.action, j.cards, j.kind, j.cost_bb, j.why,
            j.best, j.grade, j.options, j.margin_bb
        from {rows}""")


def as_option(kept: dict[str, Any]) -> dict[str, Any]:
    amount = decimal(kept.pop("amount_cents"))
    return kept | {"amount": amount}

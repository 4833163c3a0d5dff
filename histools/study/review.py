"""The decisions in many hands that are worth a second look, and the habits that they add up to."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from histools.core.cards import spell
from histools.core.progress import ProgressDisplay, no_display
from histools.core.text import counted, listed
from histools.odds import mistakes
from histools.odds.equity import EQUITY_GAMES
from histools.odds.mistakes import KINDS
from histools.odds.outlook import Assumptions
from histools.odds.ranges.patterns import Pattern, parse_ranges
from histools.odds.ranges.words import ranges_in_words
from histools.query.sql import Sql
from histools.query.view import View
from histools.store.batch import Batch
from histools.store.readings import by_key, fill_text, label, load, replays_of
from histools.study.background import Background, RakeGroup
from histools.tables.reading_rows import Reading
from histools.tables.schema import only
from histools.workers.executors import Workers, start_workers

_HANDS_PER_TASK = 200
# What a hand counts for, where workers are chosen by the size of an import.
_BYTES_A_HAND = 2_000
_OWN, _SHOWN = "own", "shown"
_COLUMNS = {
    **dict.fromkeys(("site", "hand_id"), pa.string()),
    **dict.fromkeys(("street", "line"), pa.int64()),
    **dict.fromkeys(("action", "kind"), pa.string()),
    "certain": pa.bool_(),
    "cost_bb": pa.float64(),
    **dict.fromkeys(("why", "player", "game", "cards", "label"), pa.string()),
    "step": pa.int64(),
}


@dataclass(frozen=True, eq=False, repr=False)
class Review:
    """Only calls and folds are judged."""

    # A row for each decision: the certain mistakes first, and in each part the costliest first.
    decisions: pd.DataFrame
    # A row for each kind that was found, in the same order.
    habits: pd.DataFrame
    hands: int
    judged: int
    # How many calls and folds could not be judged, by the reason.
    unjudged: dict[str, int]
    # How many of those judged rest on cards that came to light only at a showdown.
    shown_later: int
    # The ranges that were given, said back.
    ranges: list[str]

    def __repr__(self) -> str:
        return f"<Review: {self.summary}>"

    @property
    def notes(self) -> list[str]:
        """What must be said beside the list."""
        parts = [f"{count:,} {reason}" for reason, count in self.unjudged.items()]
        notes = [f"Calls and folds not judged: {listed(parts)}."] if parts else []
        if self.shown_later:
            notes.append(
                f"For {self.shown_later:,} of those judged, the cards were seen at a showdown. "
                "That is a biased sample, with hardly any folds."
            )
        return self.ranges + notes

    @property
    def costliest_habit(self) -> str:
        """A sentence for the certain mistakes, and one for the doubtful. Empty without either."""
        return " ".join(
            f"The most expensive {'certain' if row['certain'] else 'doubtful'} habit is "
            f"{row['kind']}: {'' if row['certain'] else 'about '}{row['cost_bb']:,.2f} big bets in "
            f"{counted(row['times'], 'decision')}."
            for row in self.habits.drop_duplicates("certain").to_dict("records")
        )

    @property
    def summary(self) -> str:
        found = f"{len(self.decisions):,}" if len(self.decisions) else "none"
        return (
            f"Judged {counted(self.judged, 'call or fold', 'calls and folds')} in "
            f"{counted(self.hands, 'hand')}: {found} worth a second look."
        )


class _Hand(NamedTuple):
    readings: list[Reading]
    # The numbers of the seats to review.
    seats: list[int]
    assumptions: Assumptions


class _Found(NamedTuple):
    rows: list[dict[str, object]]
    # Calls and folds by why they could not be judged, or else as _OWN or _SHOWN.
    reasons: Counter[str]
    games: set[str | None]


def review(
    view: View,
    ranges: Mapping[str, str] | None = None,
    *,
    workers: Workers | None = None,
    display: ProgressDisplay = no_display,
) -> Review:
    """Of the chosen players in the chosen hands. ``ranges`` replace likely ranges, by name."""
    patterns = parse_ranges(ranges)
    if patterns:
        view.check_players(list(patterns))
    chosen = _chosen_seats(view)
    rows: list[dict[str, object]] = []
    reasons: Counter[str] = Counter()
    games: set[str | None] = set()
    with display("Reviewing hands", len(chosen)) as progress:
        tasks = _tasks(view, chosen, patterns)
        for hands, found in (workers or Workers()).run(_review_hands, tasks, lambda task: task):
            rows += found.rows
            reasons += found.reasons
            games |= found.games
            progress(len(hands))
    table = pa.Table.from_pylist(rows, pa.schema(_COLUMNS)).to_pandas()
    order = {"certain": False, "cost_bb": False, "label": True, "step": True}
    table = table.sort_values(list(order), ascending=list(order.values()), ignore_index=True)
    own, shown = reasons.pop(_OWN, 0), reasons.pop(_SHOWN, 0)
    unjudged = dict(reasons.most_common())
    said = ranges_in_words(patterns, [game for game in EQUITY_GAMES if game in games])
    return Review(table, _habits(table), len(chosen), own + shown, unjudged, shown, said)


def workers_for(
    view: View,
    jobs: int | None = None,
    scheduler: str | None = None,
    remark: Callable[[str], None] = lambda _: None,
) -> AbstractContextManager[Workers]:
    """``jobs`` of None chooses by the machine and the number of hands."""
    hands = view.count(view.filter.predicate(anonymous_too=True))
    return start_workers(hands * _BYTES_A_HAND, jobs, scheduler, remark)


def _habits(table: pd.DataFrame) -> pd.DataFrame:
    sums = table.groupby(["kind", "certain"], as_index=False).agg(
        times=("cost_bb", "size"), cost_bb=("cost_bb", "sum")
    )
    sums["meaning"] = [KINDS[kind].meaning for kind in sums["kind"]]
    return sums.sort_values(["certain", "cost_bb"], ascending=False, ignore_index=True)


def _chosen_seats(view: View) -> pa.Table:
    predicate = view.filter.predicate(anonymous_too=True)

    def question(sql: Sql) -> pa.Table:
        rows = sql.seats(predicate)
        return sql.run(f"select s.hand_key, list(s.seat) as seats from {rows} group by all")

    return view.ask(question, predicate)


def _tasks(view: View, chosen: pa.Table, ranges: Mapping[str, Pattern]) -> Iterator[list[_Hand]]:
    background = Background(view)

    def hands_in(batch: Batch, keys: pa.Array) -> list[_Hand]:
        readings = load(batch, keys)
        fill_text(batch, readings)
        readings_of, names = by_key(readings), defaultdict(list)
        for row in batch.read("players", ["hand_key", "player"], keys).to_pylist():
            names[row["hand_key"]].append(row["player"])
        seats = {row["hand_key"]: row["seats"] for row in only(chosen, keys).to_pylist()}
        hands = []
        for row in batch.read("hands", ["hand_key", "game", *RakeGroup._fields], keys).to_pylist():
            key, game = row.pop("hand_key"), row.pop("game")
            assumptions = background.assumptions(RakeGroup(**row), game, names[key], ranges)
            hands.append(_Hand(readings_of[key], seats.get(key, []), assumptions))
        return hands

    for hands in view.batches(hands_in):
        for start in range(0, len(hands), _HANDS_PER_TASK):
            yield hands[start : start + _HANDS_PER_TASK]


def _review_hands(hands: list[_Hand]) -> _Found:
    found = _Found([], Counter(), set())
    for readings, seats, assumptions in hands:
        for key, replay in replays_of(readings):
            found.games.add(replay.hand.game)
            players = [p for p in replay.dealt_in if replay.hand.seats[p].number in seats]
            for verdict in mistakes.verdicts(replay, players, assumptions):
                basis = _OWN if verdict.player in replay.holes_dealt else _SHOWN
                found.reasons[verdict.unjudged or basis] += 1
                if mistake := verdict.mistake:
                    about = {"game": replay.hand.game, "label": label(key)}
                    found.rows.append(mistake._asdict() | about | {"cards": spell(verdict.cards)})
    return found

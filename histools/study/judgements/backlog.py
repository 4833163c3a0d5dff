"""The hands that have yet to be judged: counting them, and working through them."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from histools.core.progress import ProgressDisplay, no_display
from histools.core.text import counted
from histools.odds.ranges.patterns import Pattern
from histools.query.derived_tables import first_commits
from histools.query.predicate import Predicate, all_of, conditions, fields_in
from histools.query.sql import Sql, is_in_totals
from histools.query.view import View
from histools.rules.pots import Rake
from histools.store.batch import Batch, steady
from histools.store.readings import by_key, fill_text, load, replays_of
from histools.store.values import VALUES, WHOLE_HAND
from histools.study.hands import NEWEST_FIRST
from histools.study.judgements.hands import Case, Row, kept_rows
from histools.study.rakes import RakeGroup, Rakes
from histools.tables.reading_rows import Reading
from histools.workers.executors import Workers, start_workers

JUDGING = "Judging hands"
_HANDS_PER_TASK = 25
# After so many for each task under way, the newest hands are looked for again.
_HANDS_PER_ROUND = 1_000
# At most so much work is lost by a kill.
_SECONDS_BETWEEN_WRITES = 4
# What a hand counts for, where workers are chosen by the size of an import.
_BYTES_A_HAND = 15_000


class Backlog(NamedTuple):
    """Counts each chosen player's hands."""

    judged: int
    waiting: int

    def __str__(self) -> str:
        """Empty once all are judged."""
        if not self.waiting:
            return ""
        return f"{self.judged:,} of {counted(self.judged + self.waiting, 'hand')} judged so far."


class Waiting(NamedTuple):
    key: int
    play: int
    # The numbers of the seats to judge.
    seats: list[int]
    readings: list[Reading]
    rake: Rake


@steady
def backlog(view: View) -> Backlog:
    sql = view.sql(_chosen(view))
    hands = "coalesce(sum(s.hands), 0)::bigint" if is_in_totals(sql.about) else "count(*)"
    ((judged, chosen),) = sql.rows(f"""
        select (select count(*) from {sql.judged_seats()}),
            (select {hands} from {sql.fewest_rows()})""")
    return Backlog(judged, chosen - judged)


def judge_backlog(
    view: View,
    workers: Workers | None = None,
    display: ProgressDisplay = no_display,
    *,
    most: int | None = None,
    ranges: Mapping[str, Pattern] | None = None,
) -> None:
    """Judge and keep what is waiting, the newest first. An interruption keeps what is done.

    ``ranges`` are only for a view ``with_no_values``, which keeps nothing for long.
    """
    values, workers = view.database.values, workers or Workers()
    values.clear_stale()
    waiting = backlog(view).waiting
    if not (left := waiting if most is None else min(most, waiting)):
        return
    rakes, rows, written = Rakes(view), list[Row](), time.monotonic()

    def keep() -> None:
        nonlocal written
        done, rows[:] = rows[:], []
        if done:
            values.add(pa.Table.from_pylist(done, VALUES))
        written = time.monotonic()

    with display(JUDGING, left) as progress:
        while hands := _newest(view, rakes, min(left, _HANDS_PER_ROUND * workers.in_flight)):
            try:
                for task, found in _judged_rows(hands, ranges, workers):
                    rows += found
                    if time.monotonic() - written > _SECONDS_BETWEEN_WRITES:
                        keep()
                    left -= (done := sum(len(hand.seats) for hand in task))
                    progress(done)
            finally:
                keep()


def workers_for(
    view: View,
    jobs: int | None = None,
    scheduler: str | None = None,
    remark: Callable[[str], None] = lambda _: None,
) -> AbstractContextManager[Workers]:
    """``jobs`` of None chooses by the machine and the size of the backlog."""
    return start_workers(backlog(view).waiting * _BYTES_A_HAND, jobs, scheduler, remark)


def _chosen(view: View) -> Predicate:
    """Without the conditions on the engine's fields, which only judging can answer."""
    wanted = conditions(view.filter.predicate(anonymous_too=True))
    return all_of(part for part in wanted if not any(field.judged for field in fields_in(part)))


@steady
def _newest(view: View, rakes: Rakes, most: int) -> list[Waiting]:
    sql = view.sql(_chosen(view))
    found = sql.run(f"""
        select * from (
            select s.row, s.hand_key, s.seat, s.time, s.hand_id from {sql.seats()}) s
        anti join (select hand_key, seat from {sql.kept()} where number = {WHOLE_HAND}) j
        using (hand_key, seat) order by {NEWEST_FIRST}, row limit {sql.bind(most)}""")
    return _waiting_hands(view, sql, found, rakes)


def _waiting_hands(view: View, sql: Sql, found: pa.Table, rakes: Rakes) -> list[Waiting]:
    """All that it takes to judge these rows of ``seats``, in their order."""
    seats: dict[int, list[int]] = {}
    for key, seat in zip(found["hand_key"].to_pylist(), found["seat"].to_pylist(), strict=True):
        seats.setdefault(key, []).append(seat)
    is_wanted = sql.is_among("hand_key", list(seats))
    plays = dict(sql.rows(f"select hand_key, play from {sql.table('plays')} where {is_wanted}"))
    commits = set(first_commits(found["row"].to_numpy()).tolist())
    hands = {
        key: Waiting(key, plays[key], seats[key], readings, rakes.of(group))
        # A batch that has been replaced since is left for the next round.
        for batch in view.store.log()
        if batch.span in sql.spans and batch.span.first in commits
        for key, readings, group in _read(batch, list(seats))
    }
    return [hands[key] for key in seats if key in hands]


def _read(batch: Batch, keys: list[int]) -> Iterator[tuple[int, list[Reading], RakeGroup]]:
    readings = load(batch, keys)
    fill_text(batch, readings)
    readings_of = by_key(readings)
    for row in batch.read("hands", ["hand_key", *RakeGroup._fields], keys).to_pylist():
        key = row.pop("hand_key")
        yield key, readings_of[key], RakeGroup(**row)


def _judged_rows(
    hands: list[Waiting], ranges: Mapping[str, Pattern] | None, workers: Workers
) -> Iterator[tuple[list[Waiting], list[Row]]]:
    starts = range(0, len(hands), _HANDS_PER_TASK)
    tasks = (hands[start : start + _HANDS_PER_TASK] for start in starts)
    return workers.run(partial(_judge_task, ranges), tasks, lambda task: task)


def _judge_task(ranges: Mapping[str, Pattern] | None, hands: list[Waiting]) -> list[Row]:
    cases = {}
    for hand in hands:
        for _, replay in replays_of(hand.readings):
            players = [p for p in replay.dealt_in if replay.hand.seats[p].number in hand.seats]
            cases[hand.key] = Case(replay, players, hand.rake, ranges)
    judged = dict(zip(cases, kept_rows(list(cases.values())), strict=True))
    rows = []
    for key, play, seats, *_ in hands:
        found = judged.get(key, [])
        # A seat that today's reader no longer finds must not wait for ever.
        lost = set(seats) - {row["seat"] for row in found}
        found += [{"seat": seat, "number": WHOLE_HAND} for seat in sorted(lost)]
        rows += [{"hand_key": key, "play": play, **row} for row in found]
    return rows

"""When each drilled position is due again, by FSRS. It is kept with the notes."""

import sqlite3
from datetime import datetime, timedelta
from typing import NamedTuple

import fsrs

from histools.store.notes import Notes

_SOON = (timedelta(minutes=10),)
_SCHEDULER = fsrs.Scheduler(learning_steps=_SOON, relearning_steps=_SOON)
_STATE = "phase, learning_step, stability, difficulty, due, answered"
_SINCE_VERSION = 3


class Spot(NamedTuple):
    """A decision in a real hand. One on each street is enough, and survives a mended action."""

    hand_key: int
    step: int
    street: int


class Practised(NamedTuple):
    habit: str
    since: datetime
    answers: int


class Schedule:
    """Every time is in UTC."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes

    def cards(self) -> dict[Spot, datetime]:
        """When each is due, the soonest first."""
        statement = "select hand_key, step, street, due from drill_cards order by due"
        rows = self._notes.query(statement, _SINCE_VERSION)
        return {Spot(*spot): datetime.fromisoformat(due) for *spot, due in rows}

    def practised(self) -> list[Practised]:
        """The habits, those with most answers first."""
        statement = """select habit, min(time), count(*) from drill_answers
            where habit is not null group by habit order by 3 desc, 1"""
        rows = self._notes.query(statement, _SINCE_VERSION)
        return [Practised(habit, datetime.fromisoformat(time), n) for habit, time, n in rows]

    def answers(self) -> tuple[int, int]:
        """How many were right, and how many there were."""
        statement = "select total(is_right), count(*) from drill_answers"
        right, count = (*self._notes.query(statement, _SINCE_VERSION), (0, 0))[0]
        return int(right), count

    def note(
        self,
        spot: Spot | None,
        habit: str | None,
        now: datetime,
        *,
        is_right: bool,
        is_easy: bool,
    ) -> datetime | None:
        """Returns when the spot is due. ``is_easy`` counts only for its first answer."""
        with self._notes.transaction(quietly=True) as db:
            db.execute("insert into drill_answers values (?, ?, ?)", (_text(now), habit, is_right))
            if spot is None:
                return None
            known = _take(db, spot)
            passed = fsrs.Rating.Easy if is_easy and not known else fsrs.Rating.Good
            rating = passed if is_right else fsrs.Rating.Again
            card, _ = _SCHEDULER.review_card(known or fsrs.Card(0), rating, now)
            memory = card.state.value, card.step, card.stability, card.difficulty
            db.execute(
                f"insert or replace into drill_cards (hand_key, step, street, {_STATE}) "
                "values (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*spot, *memory, _text(card.due), _text(now)),
            )
            return card.due


def _take(db: sqlite3.Connection, spot: Spot) -> fsrs.Card | None:
    where, key = "from drill_cards where hand_key = ? and street = ?", (spot.hand_key, spot.street)
    if (row := db.execute(f"select {_STATE} {where}", key).fetchone()) is None:
        return None
    db.execute(f"delete {where}", key)
    phase, step, stability, difficulty, due, answered = row
    times = map(datetime.fromisoformat, (due, answered))
    return fsrs.Card(0, fsrs.State(phase), step, stability, difficulty, *times)


def _text(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")

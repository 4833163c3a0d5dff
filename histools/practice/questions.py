"""Choosing a drill's positions: those that are due, new mistakes, and some right plays."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from random import Random
from typing import Any

import pyarrow as pa

from histools.core.errors import HistoolsError
from histools.core.progress import ProgressDisplay, no_display
from histools.engine.valuation import Valuation
from histools.practice.drill import Drill, Question, Source
from histools.practice.fresh import fresh_questions
from histools.practice.record import Record
from histools.practice.schedule import Schedule, Spot
from histools.present.frames import caption
from histools.query.sql import Sql
from histools.query.view import View
from histools.store import readings
from histools.study.coaching.habits import Pattern
from histools.study.judgements.backlog import backlog, judge_backlog
from histools.study.judgements.kept import as_judgement

Row = dict[str, Any]

LENGTH = 10
# Of a drill, and of one on a habit, which fresh positions fill up.
_MISTAKES, _OWN_MISTAKES = 7, 4
_MISTAKES_FOR_EACH_RIGHT = 2.5
# Where few hands are judged yet, a drill judges so many at a time, so many times.
_HANDS_AT_ONCE, _MOST_ROUNDS = 60, 6
# In big bets: a right play is worth asking about if the next best is plainly worse, but not absurd.
_CLEAR, _OBVIOUS = 0.05, 1.5
_CANDIDATES = 60

_IS_MISTAKE = "j.kind is not null"
_GAP = "list_max({0}) - list_reverse_sort({0})[2]".format("[o.value_bb for o in j.options]")
_IS_RIGHT = f"j.grade = 'best' and {_GAP} between greatest({_CLEAR}, j.margin_bb) and {_OBVIOUS}"


def new_drill(
    view: View,
    habit: str | None,
    now: datetime,
    random: Random,
    display: ProgressDisplay = no_display,
) -> Drill:
    pattern = Pattern.of(habit) if habit else None
    pool = Pool(view, pattern, random)
    most = _OWN_MISTAKES if pattern else _MISTAKES
    for _ in range(0 if pattern else _MOST_ROUNDS):
        if len(pool.due(now)) + pool.count_new_mistakes() >= most or not backlog(view).waiting:
            break
        judge_backlog(view, display=display, most=_HANDS_AT_ONCE)

    due = pool.due(now)
    mistakes = [*_wrong(due), *pool.new_mistakes(), *_wrong(pool.scheduled())]
    mistakes = _one_a_hand(mistakes)[:most]
    if not (mistakes or due or pattern):
        raise HistoolsError(_why_none(view))
    like = {(row["game"], row["street"], row["facing"]) for row in mistakes}
    fitting = sorted(
        pool.new_rights(), key=lambda r: (r["game"], r["street"], r["facing"]) not in like
    )
    count = max(round(len(mistakes) / _MISTAKES_FOR_EACH_RIGHT), len(due) - len(_wrong(due)), 1)
    rights = [*(row for row in due if not row["kind"]), *fitting]
    rows = _one_a_hand([*mistakes, *rights])[: min(len(mistakes) + count, LENGTH)]

    questions = list(_questions(view, rows, habit))
    if pattern:
        seats = [len(each.hand.names) for each in questions]
        questions += fresh_questions(pattern, seats, LENGTH - len(questions), random, display)
    if not questions:
        raise HistoolsError("None of these positions can be set up at the table.")
    random.shuffle(questions)
    return Drill(habit, [question.in_disguise(random) for question in questions])


def _wrong(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row["kind"]]


def _one_a_hand(rows: Iterable[Row]) -> list[Row]:
    """Or a later street would give away how an earlier one was played."""
    firsts: dict[int, Row] = {}
    for row in rows:
        firsts.setdefault(row["hand_key"], row)
    return list(firsts.values())


def _why_none(view: View) -> str:
    if not (found := backlog(view)).judged:
        return "None of these hands is known to be yours. Say who you are, under Import."
    if found.waiting:
        return f"The engine has found no mistake of yours yet. {found} Try again in a while."
    return "The engine finds no mistake to drill in your hands. Play against it instead."


class Pool:
    """The user's judged decisions that have a choice, or only those in a habit's situation."""

    def __init__(self, view: View, pattern: Pattern | None = None, random: Random | None = None):
        self._view, self._pattern = view, pattern
        self._seed = (random or Random()).getrandbits(32)
        self._cards = Schedule(view.database.notes).cards()

    def scheduled(self) -> list[Row]:
        """For each card whose hand still counts, its decision and when it is ``due``, in order."""
        found: dict[tuple[int, int], list[Row]] = {}
        for row in self._ask("j.*, s.game", "true", is_new=False):
            found.setdefault((row["hand_key"], row["street"]), []).append(row)
        # A forgotten action that is put in later moves the steps after it.
        return [
            min(own, key=lambda row: abs(row["number"] - 1 - step)) | {"due": due}
            for (key, step, street), due in self._cards.items()
            if (own := found.get((key, street)))
        ]

    def due(self, now: datetime) -> list[Row]:
        return [row for row in self.scheduled() if row["due"] <= now]

    def count_new_mistakes(self) -> int:
        return int(self._ask("count(distinct (j.hand_key, j.street)) as n", _IS_MISTAKE)[0]["n"])

    def new_mistakes(self) -> list[Row]:
        """Drawn by lot, in which each has as many chances as it cost."""
        order = f"order by -ln({self._lot}) / j.cost_bb limit {_CANDIDATES}"
        return self._ask("j.*, s.game", f"{_IS_MISTAKE} {order}")

    def new_rights(self) -> list[Row]:
        """As many of each action on each street, or most would be folds on third."""
        turn = f"row_number() over (partition by s.game, j.street, j.action order by {self._lot})"
        order = f"order by {turn}, {self._lot} limit {_CANDIDATES}"
        return self._ask("j.*, s.game", f"{_IS_RIGHT} {order}")

    @property
    def _lot(self) -> str:
        return f"(hash(j.hand_key, j.number, {self._seed}) % 1000000 + 1) / 1000001"

    def _ask(self, columns: str, rest: str, *, is_new: bool = True) -> list[Row]:
        predicate, pattern = self._view.filter.predicate(anonymous_too=True), self._pattern

        def question(sql: Sql) -> pa.Table:
            cards = sql.relation(
                hand_key=pa.array([spot.hand_key for spot in self._cards], pa.int64()),
                street=pa.array([spot.street for spot in self._cards], pa.int8()),
            )
            tests = [
                "len(j.options) > 1",
                f"""{"not " * is_new}exists (
                    from {cards} c where c.hand_key = j.hand_key and c.street = j.street)""",
            ]
            if pattern:
                columns_of = ("s.game", "j.street", "j.facing", "j.situation")
                values = zip(columns_of, (*pattern[:3], pattern.holding), strict=True)
                tests += [f"{name} = {sql.bind(own)}" for name, own in values if own is not None]
                tests.append(f"(j.kind is null or j.action = {sql.bind(pattern.action)})")
            rows = sql.judged_decisions(predicate)
            return sql.run(f"select {columns} from {rows} and {' and '.join([*tests, rest])}")

        found: list[Row] = self._view.ask(question, predicate).to_pylist()
        return found


def _questions(view: View, rows: list[Row], habit: str | None) -> Iterator[Question]:
    replays = dict(readings.find_stored(view.store, [readings.label(r["hand_key"]) for r in rows]))
    for row in (row for row in rows if row["hand_key"] in replays):
        replay, judged = replays[row["hand_key"]], as_judgement(row)
        spot = Spot(row["hand_key"], row["number"] - 1, row["street"])
        # The referee goes on after an action out of turn, and the table does not.
        with suppress(HistoolsError):
            hand = Record.of(replay)
            net = replay.net(replay.dealt_in[hand.before(spot.step).table().observe().player])
            source = Source(spot, caption(replay), not judged.is_flagged, net)
            valuation = Valuation(judged.choices, row["method"])
            yield Question(hand, spot.step, valuation, source, habit or _habit_of(row))


def _habit_of(row: Row) -> str | None:
    is_meek = row["action"] == "call" and row["best"] != "fold"
    there = row["game"], row["street"], row["facing"], row["action"], is_meek, row["situation"]
    return Pattern(*there).key if row["kind"] else None

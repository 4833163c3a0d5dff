"""Choosing a drill's positions: those that are due, new mistakes, and some right plays."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from random import Random

from histools.core.errors import HistoolsError
from histools.core.progress import ProgressDisplay, no_display
from histools.engine.valuation import Valuation
from histools.practice.drill import Drill, Question, Source, has_one_answer
from histools.practice.fresh import fresh_questions
from histools.practice.pool import Pool, Row
from histools.practice.record import Record
from histools.practice.schedule import Spot
from histools.present.frames import caption
from histools.query.view import View
from histools.rules.pots import NO_RAKE
from histools.store import readings
from histools.study.coaching.habits import Pattern
from histools.study.judgements.backlog import backlog, judge_backlog
from histools.study.judgements.kept import as_judgement
from histools.study.rakes import kept_rakes

LENGTH = 10
# Of a drill, and of one on a habit, which fresh positions fill up.
_MISTAKES, _OWN_MISTAKES = 7, 4
_MISTAKES_FOR_EACH_RIGHT = 2.5
# Where few hands are judged yet, a drill judges so many at a time, so many times.
_HANDS_AT_ONCE, _MOST_ROUNDS = 60, 6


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
    scheduled, new = pool.scheduled(), pool.new_mistakes()
    due = [row for row in scheduled if row["due"] <= now]
    for _ in range(0 if pattern else _MOST_ROUNDS):
        if len(due) + len(_one_a_hand(new)) >= most or not backlog(view).waiting:
            break
        judge_backlog(view, display=display, most=_HANDS_AT_ONCE)
        new = pool.new_mistakes()

    mistakes = _one_a_hand([*_wrong(due), *new, *_wrong(scheduled)])[:most]
    if not (mistakes or due or pattern):
        raise HistoolsError(_why_none(view))
    like = set(map(_kind_of_spot, mistakes))
    fitting = sorted(
        pool.new_rights(),
        key=lambda row: (not has_one_answer(_valuation(row)), _kind_of_spot(row) not in like),
    )
    count = max(round(len(mistakes) / _MISTAKES_FOR_EACH_RIGHT), len(due) - len(_wrong(due)), 1)
    rights = [*(row for row in due if not row["kind"]), *fitting]
    rows = _one_a_hand([*mistakes, *rights])[: min(len(mistakes) + count, LENGTH)]

    questions = list(_questions(view, rows, habit))
    if pattern:
        own = [each.hand for each in questions]
        questions += fresh_questions(pattern, own, LENGTH - len(questions), random, display)
    if not questions:
        raise HistoolsError("None of these positions can be set up at the table.")
    random.shuffle(questions)
    return Drill(habit, [question.in_disguise(random) for question in questions])


def _kind_of_spot(row: Row) -> tuple[str, int, bool]:
    return row["game"], row["street"], row["facing"]


def _valuation(row: Row) -> Valuation:
    return Valuation(as_judgement(row).choices, row["method"])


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


def _questions(view: View, rows: list[Row], habit: str | None) -> Iterator[Question]:
    replays = dict(readings.find_stored(view.store, [readings.label(r["hand_key"]) for r in rows]))
    rakes = kept_rakes(view, list(replays))
    for row in (row for row in rows if row["hand_key"] in replays):
        replay = replays[row["hand_key"]]
        spot = Spot(row["hand_key"], row["number"] - 1, row["street"])
        # The referee goes on after an action out of turn, and the table does not.
        with suppress(HistoolsError):
            hand = Record.of(replay, rakes.get(spot.hand_key, NO_RAKE))
            net = replay.net(replay.dealt_in[hand.before(spot.step).table().observe().player])
            source = Source(spot, caption(replay), not row["kind"], net)
            yield Question(hand, spot.step, _valuation(row), source, habit or _habit_of(row))


def _habit_of(row: Row) -> str | None:
    is_meek = row["action"] == "call" and row["best"] != "fold"
    pattern = Pattern(*_kind_of_spot(row), row["action"], is_meek, row["situation"])
    return pattern.key if row["kind"] else None

"""Drills: what is asked, in what disguise, and when it comes back."""

from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from histools.core.cards import HIDDEN
from histools.core.errors import HistoolsError
from histools.core.progress import no_display
from histools.engine.situations import situation_of
from histools.practice import progress
from histools.practice.entry import Entry
from histools.practice.fresh import fresh_questions
from histools.practice.questions import new_drill
from histools.practice.schedule import Schedule
from histools.practice.sittings import Sittings
from histools.practice.variation import varied
from histools.query.database import Database
from histools.query.view import View
from histools.store.notes import Name, Notes
from histools.store.store import Store
from histools.study.coaching.habits import Frequency, Pattern
from histools.study.judgements.backlog import judge_backlog
from tests.conftest import run
from tests.practice.clicking import any_seating, entered, seating
from tests.practice.evening import HEADING, MISTAKES, RIGHT, ROLLED_UP, evening

NOW = datetime(2026, 3, 7, 12, tzinfo=UTC)
HABIT = "stud.3.facing.fold.three-of-a-kind-or-better"


@pytest.fixture
def view(store, save):
    run("import", save(evening()))
    Notes(store).set_me(Name("live", "Me"), True)
    return View(Database(Store(store))).of_you_unless_chosen()


def drilled(view, when=NOW, folds=lambda question: question.source.was_right, habit=None):
    """To the end. By default every answer is right."""
    random, schedule = Random(1), Schedule(view.database.notes)
    drill = new_drill(view, habit, when, random)
    while not drill.is_finished:
        drill.choose(0 if folds(drill.questions[drill.place]) else 2, schedule, when, random)
        drill.go_on()
    return drill


def test_a_drill_has_the_mistakes_and_a_right_play_with_nothing_of_what_followed(view, store):
    drill = new_drill(view, None, NOW, Random(1))
    assert sorted(each.source.was_right for each in drill.questions) == [False] * 3 + [True]
    for question in drill.questions:
        assert [move.kind for move in question.position.moves] == ["bring-in", "complete"]
    Sittings(store).begin(drill)
    assert Sittings(store).load(type(drill)) == drill


def test_a_missed_position_is_asked_again_and_comes_back_soonest(view):
    def folds(question):
        return question.source.was_right or question.position.cards[question.you][0] >> 2 == 12

    drill = drilled(view, folds=folds)
    assert [each.is_retry for each in drill.questions] == [False] * 4 + [True]
    assert (
        drill.answers[-1].judgement.is_flagged
        and "beats folding" in drill.answers[-1].judgement.why
    )
    rests = [due - NOW for due in Schedule(view.database.notes).cards().values()]
    assert rests[0] < timedelta(hours=1) and timedelta(days=1) <= rests[1] <= rests[2] < rests[3]
    assert progress.standing(view, NOW + timedelta(hours=1))[:3] == (1, 0, 3)


def test_a_position_rests_longer_each_time_that_it_is_answered_right(view):
    schedule, when, rests = Schedule(view.database.notes), NOW, []
    for _ in range(3):
        drilled(view, when)
        rests.append(min(schedule.cards().values()) - when)
        when = max(schedule.cards().values())
    assert rests == sorted({*rests})


def test_answers_outdate_no_figure_and_are_in_a_backup(view, store, tmp_path):
    notes = view.database.notes
    before = notes.revision()
    drilled(view)
    assert notes.revision() == before
    run("store", "backup", tmp_path / "backup.zip")
    run("store", "recover", tmp_path / "backup.zip", "--store", tmp_path / "other")
    assert Schedule(Notes(tmp_path / "other")).cards() == Schedule(notes).cards() != {}


def test_a_card_follows_its_hand_and_rests_while_that_is_taken_out(view, save):
    drilled(view)
    keys = {spot.hand_key for spot in Schedule(view.database.notes).cards()}
    path = save(evening([*MISTAKES, *RIGHT], HEADING.replace("Oak", "Old Oak")))
    run("import", path)
    judge_backlog(view)
    assert keys.isdisjoint(spot.hand_key for spot in Schedule(view.database.notes).cards())
    assert progress.standing(view, NOW)[:3] == (0, 0, 4)
    run("store", "remove", "2", "--yes")
    assert progress.standing(view, NOW)[:3] == (0, 0, 3)


def test_a_card_goes_back_with_a_hand_that_was_taken_for_another(view, save):
    drilled(view)
    schedule = Schedule(view.database.notes)
    before = schedule.cards()
    run("import", save(evening(heading=HEADING.replace("Oak", "Elm"))))
    assert schedule.cards() != before
    run("store", "restore", "--all")
    assert schedule.cards() == before


def test_without_a_mistake_it_says_so(store, save):
    run("import", save(evening(RIGHT)))
    view = View(Database(Store(store))).of_you_unless_chosen()
    with pytest.raises(HistoolsError, match="Say who you are"):
        new_drill(view, None, NOW, Random(1))
    Notes(store).set_me(Name("live", "Me"), True)
    with pytest.raises(HistoolsError, match="finds no mistake"):
        new_drill(view, None, NOW, Random(1))


def test_a_disguise_changes_the_picture_and_not_the_situation():
    random, suits, seats = Random(2), 0, 0
    hands = [entered(random, any_seating(random)).hand for _ in range(30)]
    hands = [hand._replace(mucked=()) for hand in hands if hand.moves]
    for hand in hands:
        step = random.randrange(len(hand.moves))
        other = varied(hand, hand.moves[step].player, random)
        old, new = (each.before(step).table().observe() for each in (hand, other))
        assert (old.legal, old.behind, old.pot) == (new.legal, new.behind, new.pot)
        assert situation_of(old) == situation_of(new)
        assert sorted(card >> 2 for card in old.seen) == sorted(card >> 2 for card in new.seen)
        suits += sorted(old.seen) != sorted(new.seen) or {*old.cards} == {HIDDEN}
        seats += old.player != new.player
    assert min(suits, seats) > 0.8 * len(hands)


def test_fresh_positions_are_of_the_habits_kind():
    pattern = Pattern.of("razz.5.facing.call.two-bad-cards-or-more")
    questions = fresh_questions(pattern, [Entry.of(seating()).hand], 3, Random(1), no_display)
    assert len({each.position.cards for each in questions}) == 3
    assert all(pattern.fits(each.position.table().observe()) for each in questions)
    assert {(len(each.hand.names), each.hand.setup.antes[0]) for each in questions} == {(3, 100)}
    assert any(each.valuation.best.action.kind == "fold" for each in questions)


def test_a_drilled_habit_is_counted_before_and_after(view, save):
    drilled(view)
    raised = ROLLED_UP.format("J").replace("Me folds, Ann folds", "Me raises, Ann folds, Bob folds")
    later = evening([raised.replace("Bob wins", "Me wins")], HEADING.replace("03-06", "03-13"))
    run("import", save(later, name="later.txt"))
    judge_backlog(view)
    (practised,) = progress.followed(Schedule(view.database.notes))
    assert practised == (HABIT, NOW, 3)
    assert progress.trend(view, practised)[2:] == ((3, 3), (0, 1))


@pytest.mark.parametrize(
    ("after", "change"),
    [
        ((0, 0), "not met since"),
        ((0, 3), "too soon to tell"),
        ((3, 40), "rarer"),
        ((17, 40), "no rarer"),
    ],
)
def test_a_habit_is_called_rarer_only_beyond_chance(after, change):
    assert progress.Trend(None, NOW, Frequency(20, 50), Frequency(*after)).change == change

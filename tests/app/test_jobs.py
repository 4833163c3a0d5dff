"""Slow answers."""

from itertools import count
from threading import Event

import pytest

from histools.app import jobs
from histools.app.jobs import Jobs, NotYetError
from histools.core.errors import HistoolsError


def test_slow_work_shows_its_progress_and_holds_up_no_other():
    board, halfway, go_on = Jobs(), Event(), Event()

    def slow():
        with jobs.display("Reviewing hands", 4) as progress:
            progress(1)
            halfway.set()
            go_on.wait(60)
        return "done"

    with pytest.raises(NotYetError) as waiting:
        board.answer("Working", "slow", 1, slow, 0)
    assert halfway.wait(60)
    assert (waiting.value.meter.doing, waiting.value.meter.share) == ("Reviewing hands", 0.25)
    assert board.answer("Working", "quick", 1, lambda: 7, 60) == 7
    go_on.set()
    # A hand has come in meanwhile, which must not start it again.
    assert board.answer("Working", "slow", 2, lambda: "again", 60) == "done"
    assert board.answer("Working", "slow", 2, lambda: "again", 60) == "again"


def test_an_answer_is_kept_until_the_store_changes():
    board, calls = Jobs(), count()
    answers = [board.answer("Working", "q", state, calls.__next__, 60) for state in "aab"]
    assert answers == [0, 0, 1]


def test_an_error_is_not_kept():
    def failing():
        raise HistoolsError("The disk is gone.")

    board = Jobs()
    with pytest.raises(HistoolsError, match="gone"):
        board.answer("Working", "q", 1, failing, 60)
    assert board.answer("Working", "q", 1, lambda: "back", 60) == "back"


def test_abandoned_work_gives_way_to_its_successor(monkeypatch):
    monkeypatch.setattr(jobs, "_ABANDONED_SECONDS", -1)
    board, ended = Jobs(), Event()

    def endless():
        try:
            with jobs.display("Reviewing hands", None) as progress:
                while not ended.wait(0.01):
                    progress(1)
        finally:
            ended.set()

    with pytest.raises(NotYetError):
        board.answer("Reviewing hands", "all games", 1, endless, 0)
    board.answer("Reviewing hands", "razz", 1, list, 60)
    assert ended.wait(60)


def test_heavy_work_that_is_abandoned_while_it_waits_is_never_done(monkeypatch):
    monkeypatch.setattr(jobs, "_ABANDONED_SECONDS", -1)
    board, began, go_on, done = Jobs(), Event(), Event(), []

    def ask(name, patience):
        def work():
            began.set()
            go_on.wait(60)
            done.append(name)

        board.answer("Reading", name, 1, lambda: board.in_turn("Reading", work), patience)

    for name in ("Ann", "Bob", "Cy"):
        with pytest.raises(NotYetError):
            ask(name, 0)
        assert began.wait(60)
    go_on.set()
    ask("Cy", 60)
    assert done == ["Ann", "Cy"]

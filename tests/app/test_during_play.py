"""The app keeps to Table and plain results during play."""

import pytest

from histools.app import lookout
from histools.study.judgements import backlog
from tests.app.conftest import text_of, visiting
from tests.app.test_pages import eventually, first_hand, steal
from tests.test_play import OWN_SHOWDOWN, fresh

WHY = "sites forbid advice during play"


@pytest.fixture(autouse=True)
def always_looking(monkeypatch):
    monkeypatch.setattr(lookout, "STALE_SECONDS", 0)


@pytest.fixture
def hand(app, save):
    app.post("/import/follow", path=save(OWN_SHOWDOWN).parent)
    return first_hand(app).partition("?")[0]


def test_advice_rests_while_a_client_runs_and_then_comes_back(app, hand, processes):
    advice = ["/review", "/review/decisions", "/review/brief", "/leaks", "/leaks/differences"]
    advice += ["/habits", "/habits/list", "/habits/brief", "/habits/luck"]
    advice += ["/equity?range=AsAdKc&range=7h8h9h", f"{hand}/odds", f"{hand}/next?list=review"]
    before = [app.page(address) for address in advice]
    assert not any(WHY in page for page in before)
    processes.append("PokerStars.exe")
    for address in advice:
        said = text_of(app.page(address))
        assert "PokerStars is running" in said and "%" not in said, address
    processes.clear()
    assert [app.page(address) for address in advice] == before


def test_background_judging_rests_during_play_and_then_goes_on(app, save, processes, monkeypatch):
    """A client starts while the first hand is being judged."""
    judge, judged = backlog._judge_task, []

    def watched(ranges, hands):
        judged.extend(hands)
        processes[:] = ["PokerStars.exe"] * (len(judged) == 1)
        return judge(ranges, hands)

    def rests():
        looks.append(must_rest())
        return looks[-1]

    reviewer, looks = app.room.reviewer, []
    must_rest = reviewer._must_rest
    monkeypatch.setattr(reviewer, "_must_rest", rests)
    monkeypatch.setattr("histools.app.reviewer._LOOK_SECONDS", 0.01)
    monkeypatch.setattr(backlog, "_HANDS_PER_TASK", 1)
    monkeypatch.setattr(backlog, "_judge_task", watched)
    app.post("/import/follow", path=save(steal(1), steal(2), steal(3)))
    yours = app.room.view().narrowed(hero=True)
    reviewer.start()
    eventually(lambda: looks[-5:] == [True] * 5 and judged)
    assert len(judged) == 1 and backlog.backlog(yours) == (1, 2)
    processes.clear()
    eventually(lambda: backlog.backlog(yours) == (3, 0))
    assert len(judged) == 3


def test_plain_pages_stay(app, hand, processes):
    plain = ["/table", "/hands", "/players", "/home/last-session"]
    before = [text_of(app.page(address)) for address in plain]
    assert 'name="range"' in app.page(hand)
    processes.append("PokerStars.exe")
    assert [text_of(app.page(address)) for address in plain] == before
    page = app.page(hand)
    assert WHY in page and "The referee" in page and 'name="range"' not in page


def test_sessions_keep_their_results_and_lose_their_error_rates(app, hand, processes):
    assert "Error rate" in app.page("/sessions") and "/habits/brief" in app.page("/")
    processes.append("PokerStars.exe")
    said = app.page("/sessions")
    assert "An hour" in said and "rror rate" not in said and "/habits/" not in app.page("/")


def test_a_file_for_a_coach_has_no_odds(app, hand, processes):
    label = hand.removeprefix("/hand/")
    assert "Equity, about" in app.page("/share/page", hand=label)
    processes.append("PokerStars.exe")
    file = app.page("/share/page", hand=label)
    assert "made during play" in file and "Equity, about" not in file and "To call" not in file


def test_arriving_hands_rest_advice_in_the_samples_too_and_after_a_restart(store, save):
    with visiting(store) as app:
        app.post("/import/follow", path=save(OWN_SHOWDOWN).parent)
        assert not app.get("/pulse").json["play"]
        save(fresh(), name="tonight.txt")
        eventually(lambda: WHY in app.get("/pulse").json["play"])
        app.room.samples = lambda: other.room
        with visiting(store.with_name("other")) as other:
            assert WHY in app.page("/samples/equity")
    with visiting(store) as app:
        assert "Hands are arriving from PokerStars" in app.page("/equity")

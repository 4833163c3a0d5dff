"""What counts as play, and what the commands and Python do during it."""

import os
import time
import zipfile
from datetime import datetime, timedelta
from types import SimpleNamespace
from unittest.mock import Mock
from zoneinfo import ZoneInfo

import psutil
import pytest

import histools
from histools.formats.files.sources import find_sources
from histools.ingest import play
from histools.ingest.clients import process_names, running_clients
from histools.ingest.play import QUIET_SECONDS, Arrivals, play_now
from tests.conftest import ROOT, SAMPLES, run
from tests.handwriting import TO_THE_RIVER, TWO, WALK, holdem, write

PUZZLES = ROOT / "docs" / "puzzles.txt"
OWN_SHOWDOWN = write(
    TWO, f"{TO_THE_RIVER} / Bob to 20, Ann call 20 | Bob show, Ann show", "Ann", hero="Ann"
)


def ago(**span):
    return f"{datetime.now(ZoneInfo('America/New_York')) - timedelta(**span):%Y/%m/%d %H:%M:%S}"


def old(count=1):
    return "".join(write(TWO, WALK, hero="Ann") for _ in range(count))


def fresh(**span):
    return write(TWO, WALK, hero="Ann", time=ago(**span))


@pytest.fixture
def after(save):
    """What is made of a followed file that has each of these texts in turn."""

    def look(*texts):
        arrivals, previous = Arrivals(), None
        for text in texts:
            if text != previous:
                path, previous = save(text), text
            arrivals.look_at(find_sources([path]))
        return play_now(arrivals)

    return look


@pytest.mark.parametrize(
    ("name", "client"),
    [
        ("PokerStars.exe", "PokerStars"),
        ("POKERSTARS.EXE", "PokerStars"),
        ("PokerStarsEU", "PokerStars"),
        ("Winamax Poker.exe", "Winamax"),
        ("ACRPoker.exe", "ACR Poker"),
    ],
)
def test_a_client_is_known_by_its_process(processes, name, client):
    processes += ["explorer.exe", name, name]
    assert running_clients() == [client]


def test_other_programs_are_no_clients(processes):
    processes += ["PokerStarsUpdate.exe", "PokerStars.txt", "notepad PokerStars.exe", ""]
    processes += ["PokerTracker4.exe", "Winamax Helper", "Lobby.exe", "winamp.exe", "histools"]
    assert play_now() is None


def test_a_process_that_may_not_be_asked_has_no_name(monkeypatch):
    listed = [SimpleNamespace(name=Mock(side_effect=[n])) for n in (psutil.AccessDenied(), "vim")]
    monkeypatch.setattr(psutil, "process_iter", listed.copy)
    assert process_names() == ["", "vim"]


def test_a_process_whose_name_the_system_fails_to_give_goes_by_its_command(monkeypatch):
    commands = ([r"C:\Games\PokerStars.exe", "-x"], [])
    listed = [SimpleNamespace(name=Mock(side_effect=OSError), cmdline=c.copy) for c in commands]
    monkeypatch.setattr(psutil, "process_iter", listed.copy)
    assert process_names() == ["PokerStars.exe", ""]


def test_it_says_why_and_until_when(processes, after):
    assert str(after(fresh())) == (
        "Hands are arriving from PokerStars, and sites forbid advice during play. Odds, equity, "
        "review and the engine will be back in 10 minutes, if no more hands come."
    )
    processes += ["Winamax.exe", "PokerStars.exe"]
    assert play_now() == ("PokerStars and Winamax are running", "once they are closed")
    assert "closed, and at the earliest in 10 minutes" in after(fresh()).end


def test_a_hand_just_dealt_is_play_in_any_game_encoding_or_zone(after):
    assert after(old() + fresh(minutes=3))
    assert after(holdem(1, time=ago(minutes=1)))
    assert after(fresh().encode("utf-16"))
    assert after(fresh(hours=5).replace(" ET", ""))
    assert after(fresh() + fresh()[:30])


def test_a_growing_file_is_play_whatever_its_clock_says(after):
    first = old()
    assert after(first, first, first + old())


def test_old_files_copies_and_mends_are_no_play(after):
    first = old(2)
    assert not after(first)
    assert not after(fresh(hours=2))
    assert not after("", "", first)
    assert not after(first, first + old())
    assert not after(first, first, first + old(200))
    assert not after(first, first, first.replace("Bob", "Bobby"))


def test_typed_hands_and_phh_are_no_play(after):
    for path in (PUZZLES, SAMPLES / "club" / "friday.phh"):
        text = path.read_text(encoding="utf-8")
        assert not after(text, text, f"{text}\n{text}")


def test_an_archive_is_no_play(tmp_path):
    with zipfile.ZipFile(tmp_path / "friend.zip", "w") as archive:
        archive.writestr("today.txt", fresh())
    arrivals = Arrivals()
    arrivals.look_at(find_sources([tmp_path / "friend.zip"]))
    assert not play_now(arrivals)


def test_the_wait_runs_from_when_the_file_was_written(save, monkeypatch):
    path, now, arrivals = save(fresh(minutes=8)), time.time(), Arrivals()
    os.utime(path, (now - 7.5 * 60,) * 2)
    arrivals.look_at(find_sources([path]))
    assert play_now(arrivals).end.startswith("in 3 minutes")
    monkeypatch.setattr(play, "time", SimpleNamespace(time=lambda: now + QUIET_SECONDS - 7 * 60))
    assert not play_now(arrivals)


@pytest.mark.parametrize(
    "arguments",
    [["advise", PUZZLES], ["equity", "AsAdKc", "7h8h9h"], ["review", SAMPLES / "club"]],
)
def test_a_command_that_only_advises_refuses(processes, arguments):
    processes.append("PokerStars.exe")
    said = run(*arguments, "--format", "json", exit_code=2)
    assert not said.stdout
    assert "PokerStars is running" in said.stderr and "once it is closed" in said.stderr


@pytest.mark.parametrize("more", [[], ["--html"]])
def test_show_keeps_to_the_plain_hand(processes, save, more):
    call = ["show", "last", save(OWN_SHOWDOWN), *more]
    with_odds = run(*call).stdout
    processes.append("PokerStars.exe")
    plain, said = run(*call, "--no-odds"), run(*call, "--range", "Bob=(KK)")
    assert said.stdout == plain.stdout != with_odds
    assert "PokerStars is running" in said.stderr and not plain.stderr


def test_a_report_has_no_odds_and_says_so(processes, save, tmp_path):
    call, page = (
        ["report", save(OWN_SHOWDOWN), "-o", tmp_path / "out"],
        tmp_path / "out" / "index.html",
    )
    run(*call)
    assert "Equity, about" in page.read_text(encoding="utf-8")
    processes.append("PokerStars.exe")
    assert "PokerStars is running" in run(*call).stderr
    text = page.read_text(encoding="utf-8")
    assert "made during play" in text and "Equity, about" not in text and "To call" not in text


def test_python_answers_regardless(processes):
    processes.append("PokerStars.exe")
    assert histools.equity(["As Ad Kc", "7h 8h 9h"], "stud").shares[0] > 0.5

"""Copies of the notes are kept unasked, and lost notes are never taken for none."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from histools.store import snapshots
from histools.store.notes import Name, Notes
from tests.conftest import run
from tests.handwriting import STEAL


@pytest.mark.parametrize(
    "harm",
    [lambda path: path.write_bytes(b""), lambda path: path.write_bytes(b"?" * 999), Path.unlink],
)
def test_lost_notes_are_damage_and_the_last_note_comes_back(harm, store, save):
    run("import", save(STEAL))
    run("note", "player", "Bob", "Steals")
    run("note", "player", "Bob", "Folds to a raise")
    copies = snapshots.recent(store)
    harm(store / "notes.sqlite")
    verified = run("store", "verify", exit_code=1)
    assert "notes.sqlite" in verified.stdout and "store recover" in verified.stderr
    run("note", "list", exit_code=2)
    run("note", "player", "Ann", "This would bury the loss", exit_code=2)
    assert snapshots.recent(store) == copies
    assert str(copies[0].path) in run("store", "recover").stdout
    run("store", "recover", copies[0].path)
    assert "Steals\n  Folds to a raise" in run("note", "list").stdout
    assert "sound" in run("store", "verify").stdout


def test_going_back_to_earlier_notes_keeps_the_later_ones(store, save):
    run("import", save(STEAL))
    run("note", "player", "Bob", "Early")
    run("note", "player", "Bob", "Late")
    run("store", "recover", snapshots.recent(store)[-1].path)
    assert "Late" not in run("note", "list").stdout
    run("store", "recover", *store.glob("before-recovery/*"))
    assert "Late" in run("note", "list").stdout


def test_the_latest_three_are_kept_and_the_last_of_five_days(store):
    (store / snapshots.FOLDER).mkdir(parents=True)
    Notes(store.parent).write_on_player(Name("phh", "Bob"), "Steals")
    (store.parent / "notes.sqlite").rename(store / "notes.sqlite")
    for time in (datetime(2020, 1, day, hour) for day in range(1, 9) for hour in (9, 21)):
        (store / snapshots.FOLDER / f"{time:{snapshots.MOMENT}}.sqlite").touch()
    for _ in range(6):
        snapshots.take(store / "notes.sqlite")
    times = [snapshot.time for snapshot in snapshots.recent(store)]
    assert times[3:6] == [datetime(2020, 1, day, 21, tzinfo=UTC) for day in (8, 7, 6)]
    assert len(times) == 7 and times[2].year > 2020

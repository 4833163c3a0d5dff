"""Whoever opens an older store migrates it: once, whole, and only after keeping it as it was."""

import errno
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from itertools import count
from unittest.mock import Mock

import pytest

import histools
from histools.ingest import note_moves
from histools.migrations.gate import up_to_date
from histools.store import disk
from histools.store.notes import HandRef, Notes
from histools.store.store import Store
from histools.tables import reading_rows
from tests.conftest import ROOT, rows, run
from tests.handwriting import STEAL
from tests.store import evenings
from tests.store.evenings import evening, noted, write_note
from tests.store.inspecting import TABLES, as_other_programs_read, batches
from tests.store.kills import survives

KEPT = "before-format-3"


def fixture(number):
    return ROOT / f"tests/fixtures/store-{number}"


@pytest.fixture(params=[1, 2])
def original(request, store):
    shutil.copytree(fixture(request.param), store)
    return fixture(request.param)


def results(store):
    query = """select site, hand_id, verdict, seat, player, net_cents, cards, hero
               from {hands} join {players} using (hand_key) order by all"""
    return as_other_programs_read(store, query)


def held(store):
    """The bytes of its batches, and what its notes say."""
    found = {path.relative_to(store): path.read_bytes() for path in store.glob("batches/*/*")}
    for path in store.glob("notes.sqlite"):
        with closing(sqlite3.connect(path)) as db:
            found["notes"] = list(db.iterdump())
    return found


def notes_by_number(store):
    numbers = dict(as_other_programs_read(store, "select hand_key, hand_id from {hands}"))
    return {numbers[key]: note[3:] for key, note in Notes(store).hands().items()}


@contextmanager
def read_only(store):
    modes = {path: path.stat().st_mode for path in (store, *store.rglob("*"))}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def test_it_is_kept_as_it_was_and_other_programs_read_the_same(original, store):
    said = run("stats").stderr
    assert f"kept in {store / KEPT}" in said and "Delete that folder" in said
    assert held(store / KEPT) == held(original)
    assert results(store) == results(original)
    for describe in (f"describe from {{{name}}}" for name in TABLES):
        assert as_other_programs_read(store, describe) == as_other_programs_read(original, describe)
    assert "Upgraded" not in run("stats").stderr and KEPT in run("store").stdout
    shutil.rmtree(store / KEPT)
    assert "sound" in run("store", "verify").stdout and KEPT not in run("store").stdout


@pytest.mark.parametrize(
    "command",
    [
        "show 2 --no-odds",
        "note list",
        "note player pokerstars:Cy Tight",
        "search",
        "import -",
        "store restore",
        "store verify",
        "store upgrade",
        "store rebuild",
    ],
)
def test_any_command_migrates(command, store):
    shutil.copytree(fixture(2), store)
    assert "Upgraded the store's 6 hands" in run(*command.split(), stdin=STEAL).stderr
    assert not Store().is_older() and held(store / KEPT) == held(fixture(2))


def test_python_migrates_and_says_where_the_older_store_is(original, store):
    with pytest.warns(UserWarning, match=KEPT):
        assert len(histools.open_store().hands) > 4
    assert not Store().is_older()


def test_a_store_that_has_not_been_migrated_is_never_read(original):
    with pytest.raises(histools.HistoolsError, match="older histools"):
        Store().log()


@pytest.mark.slow
def test_a_kill_at_any_step_loses_nothing_though_every_key_changes(original, store, monkeypatch):
    hashed = reading_rows._hash
    monkeypatch.setattr(reading_rows, "_hash", lambda text: hashed(f"new {text}"))
    expected = results(original), notes_by_number(original), Notes(original).players()
    for step in count():
        is_done = survives(step, lambda: up_to_date(store))
        assert not Store().is_older() or held(store) == held(original)
        up_to_date(store)
        assert (results(store), notes_by_number(store), Notes(store).players()) == expected
        assert [held(kept) for kept in store.glob("before-*")] == [held(original)]
        if is_done:
            break
        shutil.rmtree(store)
        shutil.copytree(original, store)
    assert step > 10 and "sound" in run("store", "verify").stdout


def test_opening_a_store_finishes_what_a_killed_write_left(store, save, monkeypatch):
    run("import", save(STEAL))
    with monkeypatch.context() as patched:
        patched.setattr(Store, "_tidy", lambda _: None)
        run("store", "rebuild")
    shutil.copytree(store / ".histools-committed", store / "batches", dirs_exist_ok=True)
    shutil.rmtree(store / ".histools-committed")
    assert as_other_programs_read(store, "select count(*) from {hands}") == [(2,)]
    run("stats")
    assert as_other_programs_read(store, "select count(*) from {hands}") == [(1,)]


def test_opening_a_store_moves_the_notes_that_a_killed_import_left_behind(save, monkeypatch):
    run("import", save(evening(evenings.STEAL)))
    write_note(evenings.STEAL, "good")
    with monkeypatch.context() as patched:
        patched.setattr(note_moves, "settle", lambda _: None)
        run("import", save(evening(evenings.WALK, evenings.STEAL)))
    assert [play.strip() for play in noted()] == [evenings.WALK]
    run("store")
    assert [play.strip() for play in noted()] == [evenings.STEAL]


def test_what_the_older_release_wrote_after_a_killed_migration_is_kept_too(store, monkeypatch):
    shutil.copytree(fixture(2), store)
    with monkeypatch.context() as patched:
        patched.setattr(Store, "adopt", Mock(side_effect=KeyboardInterrupt))
        run("stats", exit_code=130)
    Notes(store).write_on_hand(HandRef(1, "pokerstars", "1"), "Later")
    run("stats")
    assert held(store / KEPT) == held(fixture(2))
    assert Notes(store / f"{KEPT}-2").hands()[1].text == Notes(store).hands()[1].text == "Later"


def test_a_store_that_1_1_left_half_upgraded_opens_whole(store):
    shutil.copytree(fixture(1), store)
    shutil.copytree(batches(fixture(2))[0], store / "batches/00000003-00000003-0")
    before = {*results(store)}
    assert "sound" in run("store", "verify").stdout and {*results(store)} == before
    assert len(results(store)) == len(before)


def test_two_processes_that_open_it_at_once_migrate_it_once(store):
    shutil.copytree(original := fixture(2), store)
    # Each goes on only once both have found the store to be older.
    script = """
import sys
from histools.cli import main
from histools.migrations import migration
migrate = migration.migrate
def together(*arguments, **options):
    print(flush=True)
    sys.stdin.readline()
    return migrate(*arguments, **options)
migration.migrate = together
main(["store"])
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    both = [subprocess.Popen([sys.executable, "-c", script], text=True, **pipes) for _ in range(2)]
    for process in both:
        process.stdout.readline()
    for process in both:
        print(file=process.stdin, flush=True)
    (first, said), (second, also_said) = (process.communicate(timeout=120) for process in both)
    assert "(schema 3)" in first and first == second and (said + also_said).count("Upgraded") == 1
    assert results(store) == results(original)
    assert [held(kept) for kept in store.glob("before-*")] == [held(original)]


def test_a_full_disk_leaves_it_to_the_older_release(original, store, monkeypatch):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(disk, "write_file", full)
    assert "No space left" in run("stats", exit_code=2).stderr
    assert held(store) == held(original) and not list(store.glob(".histools-workshop"))


def test_a_read_only_store_answers_and_saves_nothing(original, store, save, tmp_path):
    number = results(original)[0][1]
    with read_only(store):
        assert "temporary folder" in run("stats").stderr
        assert run("store").stdout.startswith(f"{store} (schema 3)")
        found = rows("hands", "--everyone")
        for write in (["note", "hand", number, "Lost"], ["import", save(STEAL)]):
            assert "read-only" in run(*write, exit_code=2).stderr.splitlines()[-1]
        run("store", "upgrade", exit_code=2)
        run("store", "backup", tmp_path / "backup.zip")
    assert held(store) == held(original) and len([*store.rglob("*")]) == len([*original.rglob("*")])
    assert found == rows("hands", "--everyone")


@pytest.mark.parametrize("name", ["manifest.json", "players.parquet", "findings.parquet"])
def test_damage_that_spares_the_text_is_mended_on_the_way(name, original, store):
    for batch in batches(store):
        (batch / name).write_bytes(b"?")
    assert "sound" in run("store", "verify").stdout and results(store) == results(original)


def test_lost_text_stops_it_until_it_is_abandoned(original, store):
    lost = batches(store)[-1] / "hands.parquet"
    lost.write_bytes(lost.read_bytes()[:-1])
    before = held(store)
    assert "--abandon" in run("stats", exit_code=2).stderr
    assert str(lost) in run("store", "verify", exit_code=1).stdout and held(store) == before
    assert f"Abandoned: {lost}" in run("store", "rebuild", "--abandon").stderr
    assert "sound" in run("store", "verify").stdout and held(store / KEPT) == before
    assert {*results(store)} <= {*results(original)} and results(store)


@pytest.mark.parametrize("text", [b"", b"No database at all"])
def test_damaged_notes_do_not_stop_it_and_are_not_hidden(text, original, store):
    (store / "notes.sqlite").write_bytes(text)
    assert "notes.sqlite" in run("store", "verify", exit_code=1).stdout
    assert results(store) == results(original)
    assert (store / KEPT / "notes.sqlite").read_bytes() == text

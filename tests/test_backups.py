"""A backup holds everything, and going back to one destroys nothing."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from itertools import count

import pytest

import histools
from histools.backups import recover
from histools.migrations.gate import up_to_date
from histools.store.notes import Notes
from histools.store.store import Store
from tests.conftest import run
from tests.handwriting import TWO, write
from tests.migrations.test_format_2 import check_that_it_is_whole
from tests.migrations.test_migration import KEPT, fixture
from tests.store.inspecting import as_other_programs_read, batches
from tests.store.kills import survives

THEN, NOW = (["1"], ["First"]), (["1", "2"], ["First", "Second"])


def play(number, note, save):
    run("import", save(write(TWO, "Ann bring 3, Bob fold", number=number), name=f"{number}.txt"))
    run("note", "hand", number, note)


def state(store):
    up_to_date(store)
    numbers = [
        n for batch in Store(store).log() for n in batch.read("hands")["hand_id"].to_pylist()
    ]
    return sorted(numbers), [note.text for note in Notes(store).hands().values()]


@pytest.fixture
def backup(save, tmp_path):
    """Of the store as it was THEN."""
    play(1, "First", save)
    run("store", "backup", tmp_path / "backup.zip")
    play(2, "Second", save)
    return tmp_path / "backup.zip"


def replaced(store):
    return max(store.glob("before-recovery/*"))


def test_going_back_can_be_undone_and_an_open_dataset_follows(backup, store):
    opened = histools.open_store()
    assert opened.stats()["hands"].tolist() == [2, 2]
    assert run("store", "recover", backup).stdout.startswith("Recovered 1 hand and the notes")
    assert state(store) == THEN and opened.stats()["hands"].tolist() == [1, 1]
    assert as_other_programs_read(store, "select hand_id from {hands}") == [("1",)]
    assert str(replaced(store)) in run("store", "recover").stdout
    run("store", "recover", replaced(store))
    assert state(store) == NOW and "sound" in run("store", "verify").stdout


def test_files_read_since_the_backup_are_read_again(backup, tmp_path):
    run("store", "recover", backup)
    assert run("import", tmp_path / "in").stdout.startswith("1 new, 1 duplicate")


def test_it_holds_all_that_the_user_did_and_unpacked_is_a_store(store, tmp_path, monkeypatch):
    shutil.copytree(fixture(2), store)
    (store / "Cache").mkdir()
    (store / "Cache" / "an.address").write_text("The app's key, where it once was", "utf-8")
    (store / "dropped/7").mkdir(parents=True)
    (store / "dropped/7/Иван.txt").write_bytes(b"Dropped")
    run("store", "backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        tops = {name.partition("/")[0] for name in archive.namelist()}
        archive.extractall(tmp_path / "unpacked")
    assert tops == {"batches", "dropped", "store.json", "notes.sqlite"}
    run("store", "recover", tmp_path / "backup.zip", "--store", tmp_path / "new computer")
    for folder in (tmp_path / "unpacked", tmp_path / "new computer"):
        monkeypatch.setenv("HISTOOLS_STORE", str(folder))
        assert (folder / "dropped/7/Иван.txt").read_bytes() == b"Dropped"
    check_that_it_is_whole(folder)
    assert state(tmp_path / "unpacked") == state(store)


def test_only_a_stores_own_files_are_unpacked(backup, store):
    with zipfile.ZipFile(backup, "a") as archive:
        archive.writestr("dropped/../../../stray.txt", "")
        archive.writestr("holiday.jpg", "")
    run("store", "recover", backup)
    assert state(store) == THEN and not [*store.rglob("stray.txt"), *store.rglob("*.jpg")]


def test_the_folder_of_an_older_store_is_a_backup_too(store):
    shutil.copytree(fixture(2), store)
    run("store", "remove", "1", "--yes")
    run("store", "recover", store / KEPT)
    check_that_it_is_whole(store)
    assert Store(store / KEPT).is_older()


def test_a_backup_without_notes_leaves_none(store, save, tmp_path):
    run("import", save(write(TWO, "Ann bring 3, Bob fold", number=1)))
    run("store", "backup", tmp_path / "backup.zip")
    run("note", "hand", "1", "Later")
    run("store", "recover", tmp_path / "backup.zip")
    assert state(store) == (["1"], []) and "sound" in run("store", "verify").stdout


@pytest.mark.slow
def test_a_kill_at_any_step_leaves_all_of_then_or_all_of_now(backup, store, tmp_path):
    seen = []
    for step in count():
        copy = shutil.copytree(store, tmp_path / str(step))
        is_done = survives(step, lambda copy=copy: recover(Store(copy), backup))
        seen.append(state(copy))
        assert seen[-1] == NOW or (seen[-1] == THEN and replaced(copy))
        if is_done:
            break
    assert seen[0] == NOW and seen[-5:] == [THEN] * 5


def test_a_damaged_store_replaces_no_backup_but_goes_back_to_one(backup, store):
    before = backup.read_bytes()
    (batches(store)[-1] / "players.parquet").write_bytes(b"?")
    assert "players.parquet" in run("store", "backup", backup, exit_code=2).stderr
    assert backup.read_bytes() == before and not list(backup.parent.glob(".histools-*"))
    run("store", "recover", backup)
    assert state(store) == THEN
    run("store", "recover", replaced(store))
    run("store", "rebuild")
    assert state(store) == NOW


def test_a_backup_replaces_an_earlier_one_and_no_other_file(backup, store, tmp_path):
    run("store", "backup", backup)
    run("store", "recover", backup)
    assert state(store) == NOW
    assert "no backup" in run("store", "backup", tmp_path / "in/1.txt", exit_code=2).stderr


def rewritten(backup, change):
    with zipfile.ZipFile(backup) as archive:
        files = {name: change(name, archive.read(name)) for name in archive.namelist()}
    with zipfile.ZipFile(backup, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)


def another_database(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as db:
        db.execute("create table other (x)")


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (lambda path: path.unlink(), "does not exist"),
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "not a whole backup"),
        (
            lambda path: rewritten(path, lambda name, b: b[: -1 if "hands" in name else None]),
            "hands",
        ),
        (lambda path: rewritten(path, lambda name, b: b * ("notes" not in name)), "is empty"),
        (lambda path: rewritten(path, lambda _, b: b.replace(b'ion": 3', b'ion": 99')), "newer"),
        (another_database, "another program's"),
    ],
)
def test_an_unfit_backup_changes_nothing(harm, said, backup, store):
    harm(backup)
    error = run("store", "recover", backup, exit_code=2).stderr
    assert said in error and ".histools" not in error
    assert state(store) == NOW and not (store / "before-recovery").exists()

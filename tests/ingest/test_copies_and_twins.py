"""A copy of a file beside its original, or after it: whose it is, and how often it counts."""

import os
import shutil

import pytest

from histools.store.notes import Name, Notes
from histools.store.store import Store
from tests.conftest import rows, run
from tests.handwriting import THREE, write
from tests.store.evenings import (
    FIRST,
    OTHER,
    STEAL,
    WALK,
    counting,
    evening,
    noted,
    plays,
    write_note,
)

SCRIPT = "Ann bring 3, Bob to 10, Cy fold, Ann fold"
MINE, MY_NEXT = (write(THREE, SCRIPT, hero="Ann", number=number) for number in (7, 8))
THEIRS = write(THREE, SCRIPT, hero="Bob", number=9, time="2024/05/05 10:00:00")
MENDS = [{"club": "Elm"}, {"date": "7 March 2026"}]


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


def numbers():
    return sorted(row["hand_id"] for row in counting())


@pytest.mark.parametrize("is_renamed", [False, True])
def test_a_friends_copy_of_a_file_that_you_deleted_is_not_yours_moved(save, is_renamed):
    mine = save(MINE, name="mine/a.txt").parent
    run("import", mine)
    shutil.rmtree(mine)
    save(MINE, name="friend/a.txt")
    friend = save(THEIRS, name="friend/own/b.txt").parents[1]
    run("import", friend)
    if is_renamed:
        friend = friend.rename(friend.with_name("pal"))
        run("import", friend)
    run("store", "remove", "--file", friend, "--yes")
    assert numbers() == ["7"]


def test_your_folder_has_moved_though_it_has_grown_and_a_friends_comes_with_it(save):
    mine = save(MINE, name="mine/a.txt").parent
    run("import", mine)
    save(MY_NEXT, name="mine/b.txt")
    mine = mine.rename(mine.with_name("poker"))
    run("import", mine, save(THEIRS, name="friend/c.txt").parent)
    run("store", "remove", "--file", mine, "--yes")
    assert numbers() == ["9"]


def test_a_hand_that_two_files_had_is_set_aside_once(save):
    run("import", save(MINE), save(MINE, name="copy.txt"))
    run("store", "remove", "7", "--yes")
    assert "1 hand set aside" in run("store").stdout


@pytest.mark.parametrize("mend", MENDS)
def test_a_file_that_states_another_club_or_date_beside_the_first_is_another_evening(save, mend):
    save(evening(FIRST, STEAL))
    run("import", save(evening(FIRST, STEAL, **mend), name="other.txt").parent)
    assert plays() == sorted([FIRST, STEAL] * 2)


@pytest.mark.parametrize("was_read", [False, True])
def test_a_renumbered_copy_waits_for_its_original_to_go(save, was_read):
    original = save(evening(FIRST, STEAL))
    run("import", original)
    write_note(STEAL, "kept")
    if was_read:
        run("import", save(evening(FIRST, STEAL), name="copy.txt"))
    run("import", copy := save(evening(FIRST, WALK, STEAL), name="copy.txt"))
    assert plays() == sorted([FIRST, STEAL]) and noted() == {STEAL: "kept"}
    original.unlink()
    run("import", copy)
    assert plays() == sorted([FIRST, WALK, STEAL]) and noted() == {STEAL: "kept"}


def test_two_evenings_may_share_one_deal(save):
    save(evening(FIRST, STEAL))
    run("import", save(evening(FIRST, OTHER, date="13 March 2026"), name="next.txt").parent)
    assert plays() == sorted([FIRST, FIRST, STEAL, OTHER])


def test_what_was_said_of_a_misread_name_holds_for_the_right_one(save):
    path = save(MINE.replace("Bob", "Łukasz").encode("cp1250"))
    run("import", path)
    run("note", "player", "£ukasz", "Never folds", "--me")
    run("import", path, "--encoding", "cp1250")
    assert "Never folds" in run("note", "player", "Łukasz").stdout
    assert [row["player"] for row in rows("stats", "--hero")] == ["Łukasz"]


def test_a_name_that_is_mended_to_another_players_is_not_joined_to_it(save):
    run("import", save(MINE.replace("Bob", "Иван")))
    run("note", "player", "Иван", "Never folds")
    run("import", save(MINE.replace("Bob", "Олег")))
    assert list(Notes(Store().folder).players()) == [Name("pokerstars", "Иван")]


def test_the_last_hand_is_not_a_friends(save):
    run("import", save(MINE, MY_NEXT), save(THEIRS, name="friend.txt"))
    assert "Hand 9" not in run("show", "last", "--no-odds").stdout


def test_a_review_says_a_typed_range_back(save):
    result = run("review", save(MINE), "--range", "Bob=(QQ+)")
    assert "queens, kings or aces" in " ".join(result.output.split())

"""Notes, tags, aliases and who you are."""

import json
import os

import pytest

import histools
from histools.ingest import note_moves
from histools.store.notes import HandRef, Notes
from histools.store.store import Store
from tests.conftest import SAMPLES, rows, run, site_text
from tests.handwriting import STEAL, TWO, WALK, at, write


def test_notes_add_up_and_tags_find_the_hand(save):
    run("import", save(at("12:00:00", number=1), at("12:01:00", number=2)))
    run("note", "hand", "1", "Too tight?", "--tag", "Coach", "--tag", "third")
    run("note", "hand", "#1", "No.", "--untag", "third")
    (row,) = rows("hands", "--where", "tag = coach and noted")
    assert (row["hand_id"], row["note"], row["tags"]) == ("1", "Too tight?\nNo.", "coach")
    assert "  Too tight?\n  No." in run("show", "1").stdout
    assert "no note" in run("note", "hand", "1", "--replace", "--untag", "coach").stdout
    assert "no hand 3" in run("note", "hand", "3", "x", exit_code=2).stderr


def test_a_number_that_two_hands_have_needs_a_label(save):
    run("import", save(site_text("phh")), save(site_text("phh").replace("Cy", "Di"), name="b.phh"))
    error = run("note", "hand", "7014", "x", exit_code=2).stderr
    run("note", "hand", error.splitlines()[1].split()[0], "x")
    assert len(histools.open_store().hand_notes()) == 1


def test_a_date_tells_one_evenings_hand_from_anothers(save):
    evening = (SAMPLES / "club/evening.txt").read_text(encoding="utf-8")
    files = save(evening), save(evening.replace("6 March", "13 March"), name="next.txt")
    run("import", *files)
    assert "2 hands have the number 2" in run("note", "hand", "2", "x", exit_code=2).stderr
    run("note", "hand", "2026-03-13/2", "Ask Bob")
    assert "Ask Bob" in run("show", "2026-03-13/2").stdout
    assert "2026-03-13" not in run("show", "2026-03-06/2", *files).stdout
    assert "no hand 2026-03-20/2" in run("show", "2026-03-20/2", exit_code=2).stderr


def test_python_and_json_give_the_same_notes_and_replace_deletes_in_both(save):
    run("import", save(at("12:00:00", number=1)))
    store = histools.open_store()
    store.note_hand(1, "Too tight?", tags="coach")
    store.note_player("Bob", "Steals")
    written = json.loads(run("note", "list", "--format", "json").stdout)
    assert written["hands"] == store.hand_notes().drop(columns="hand_key").to_dict("records")
    assert [note["note"] for part in written.values() for note in part] == ["Too tight?", "Steals"]
    store.note_hand(1, replace=True)
    store.note_player("Bob", replace=True)
    assert store.hand_notes()["note"].tolist() == [""] and store.player_notes().empty


def test_a_friends_files_do_not_make_them_you(save):
    run("import", save(at("12:00:00"), write(TWO, WALK, hero="Bob"), STEAL))
    assert "are not added up" in run("hands").stderr
    histools.open_store().note_player("Ann", me=True)
    assert [row["player"] for row in rows("hands")] == ["Ann"] * 3
    assert {row["player"]: row["hero"] for row in rows("stats")} == {"Ann": True, "Bob": False}
    assert histools.open_store().filter(hero=True).analysis("cost")["player"].tolist() == ["Ann"]
    run("note", "player", "Ann", "--not-me")
    assert [row["player"] for row in rows("hands")] == ["Bob"] * 3


def test_joined_names_are_one_row_unless_they_are_parted(save):
    run("import", save(site_text("pokerstars"), site_text("fulltilt").replace("Bob", "Rob")))
    run("note", "player", "Rob", "calls too much", "--same-as", "pokerstars:Bob")
    assert [row["hands"] for row in rows("stats", "--player", "Rob", "--no-aliases")] == [1]
    for more in ([], ["--aliases"], ["--analysis", "cost"]):
        (row,) = rows("stats", "--player", "Rob", *more)
        assert (row["site"], row["player"], row["hands"]) == ("fulltilt+pokerstars", "Bob", 2)
    assert len(rows("hands", "--where", "opponent = Bob", "--aliases")) == 2
    assert len(rows("hands", "--where", "rival = Bob", "--aliases")) == 2
    run("note", "player", "Rob", "--apart")
    assert histools.open_store().player_notes()["player"].tolist() == ["Rob"]


def test_notes_need_a_store_and_stay_text(samples, save):
    with pytest.raises(histools.HistoolsError, match="kept in a store"):
        samples.note_hand("last", "lost at exit")
    run("import", save(at("12:00:00")))
    assert "\x1b" not in run("note", "hand", "last", "=cmd\x1b[2J'); drop table hand_notes").stdout
    assert ",'=cmd" in run("hands", "--format", "csv").stdout


def test_notes_that_change_places_stay_apart(tmp_path):
    notes, (one, two) = Notes(tmp_path), (HandRef(key, "live", str(key)) for key in (1, 2))
    notes.write_on_hand(one, "First", ["a"])
    notes.write_on_hand(two, "Second")
    note_moves.follow(Store(tmp_path), {1: two, 2: one})
    assert [note[3:] for note in notes.hands().values()] == [("Second", ()), ("First", ("a",))]


def test_damaged_notes_are_named(save, store):
    run("import", save(STEAL))
    (store / "notes.sqlite").write_bytes(os.urandom(4096))
    assert "notes.sqlite" in run("store", "verify", exit_code=1).stdout
    assert "notes.sqlite" in run("note", "list", exit_code=2).stderr

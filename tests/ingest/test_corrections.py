"""Mended hands, merged views, conflicts and removals."""

import os
import tracemalloc
from itertools import permutations

import pytest

import histools
from histools.ingest.importer import Importer
from histools.ingest.watcher import Watcher
from histools.store.store import Store
from tests.conftest import SAMPLES, SITES, run, site_text
from tests.handwriting import SHOWDOWN, STEAL, THREE, TO_THE_RIVER, TWO, edited, write
from tests.store.inspecting import as_other_programs_read, contents

SCRIPT = "Ann bring 3, Bob to 10, Cy fold, Ann fold"
OBSERVER, ANN, BOB = (write(THREE, SCRIPT, hero=hero, number=7) for hero in (None, "Ann", "Bob"))
MISTYPED = edited(ANN, "[As Ad 2c]", "[As Jh 2c]")
TYPED = (SAMPLES / "club" / "friday.phh").read_text(encoding="utf-8")
ANOTHER_NIGHT = (
    TYPED.replace("9c", "Kc").replace("2c", "3s").replace("9d", "Kd").replace("Jd", "Qh")
)


def stored(*columns):
    hands = histools.open_store().filter(include_illegal=True).hands
    return sorted(hands[list(columns)].astype(object).itertuples(index=False, name=None))


def cards():
    players = histools.open_store().filter(include_illegal=True).players
    return {row.player: (row.cards, row.hero) for row in players.itertuples()}


def codes():
    return histools.open_store().findings["code"].tolist()


def test_a_hand_mended_in_its_file_replaces_the_earlier_reading(save, store):
    run("import", save(STEAL, MISTYPED))
    assert "hand 7 was corrected" in run("import", save(STEAL, ANN)).stderr
    assert stored("verdict") == [("legal",)] * 2 and codes() == []
    assert as_other_programs_read(store, "select count(*) from {players}") == [(5,)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"Ann"', '"Anne"'),
        ("????9c", "????9s"),
        ("hand = 12\n", ""),
        ("= 12", "= 13"),
        ("[107,", "[106,"),
    ],
)
def test_a_typed_hand_is_corrected_though_its_content_is_its_key(old, new, save):
    run("import", save(edited(TYPED, old, new), name="typed.phh"))
    path = save(TYPED, name="typed.phh")
    result = run("import", path)
    assert "was corrected" in result.stderr and result.stdout.startswith("0 new, 0 duplicate")
    assert contents(histools.open_store()) == contents(histools.load(path))


@pytest.mark.parametrize(("old", "new"), [('"p2 cc"', '"p2 call"'), ('"p2 cc",', '"p2 cc" x')])
def test_an_unreadable_typed_hand_gives_way_when_it_is_mended(old, new, save, store):
    run("import", save(edited(TYPED, old, new), name="typed.phh"))
    assert run("import", save(TYPED, name="typed.phh")).stdout.startswith("1 new")
    assert as_other_programs_read(store, "select verdict from {hands}") == [("legal",)]


def test_a_correction_by_likeness_can_be_undone(save):
    run("import", save(TYPED, name="typed.phh"))
    path = save(TYPED.replace("Ann", "Anne"), name="typed.phh")
    run("import", path)
    assert "replaced" in run("store", "restore").stdout
    run("store", "restore", "12")
    os.utime(path, (1, 1))
    run("import", path)
    assert {"Ann", "Anne"} < set(cards())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (STEAL, SHOWDOWN),
        (TYPED, ANOTHER_NIGHT),
        (TYPED, TYPED.replace("hand = 12", "hand = 13").replace("9c", "9s")),
        (TYPED.replace("hand = 12", ""), ANOTHER_NIGHT.replace("hand = 12", "")),
    ],
)
def test_a_file_overwritten_with_other_hands_takes_nothing_away(before, after, save):
    run("import", save(before))
    assert run("import", save(after)).stdout.startswith("1 new")
    assert stored("verdict") == [("legal",)] * 2


def test_a_file_that_is_cut_short_takes_nothing_away(save):
    run("import", save(SHOWDOWN))
    run("import", save(SHOWDOWN[:500]))
    assert stored("verdict") == [("legal",)] and codes() == []


def test_a_hand_is_corrected_after_its_file_has_moved(save):
    old = save(MISTYPED, name="old.txt")
    run("import", old)
    run("import", old.rename(old.with_name("hands.txt")))
    run("import", save(ANN))
    assert stored("verdict") == [("legal",)] and codes() == []


@pytest.mark.parametrize("views", [*permutations([OBSERVER, ANN, BOB])])
def test_views_of_one_hand_merge_in_any_order(views, save):
    for number, view in enumerate(views):
        run("import", save(view, name=f"{number}.txt"))
    assert cards() == {
        "Ann": ("As Ad 2c", True),
        "Bob": ("Ks 3d Kh", True),
        "Cy": ("?? ?? Jh", False),
    }
    assert codes() == [] and "(Ks) (3d) Kh" in run("show", "7").stdout


def test_views_merge_within_a_file_and_when_one_overwrites_another(save):
    run("import", save(ANN))
    assert "Merged" in run("import", save(BOB)).stderr
    assert cards()["Ann"][0] + cards()["Bob"][0] == "As Ad 2cKs 3d Kh"
    assert histools.load(save(ANN, BOB)).players["hero"].sum() == 2


def test_a_view_adds_the_last_down_card_that_the_other_never_mentions(save):
    script = f"{TO_THE_RIVER} / Bob to 20, Ann fold"
    run("import", save(*(write(TWO, script, hero=hero, number=7) for hero in TWO)))
    assert {name: held for name, (held, _) in cards().items()} == TWO


def test_views_that_give_two_players_one_card_are_a_finding(save):
    views = save(ANN, name="ann.txt"), save(edited(BOB, "[Ks 3d", "[As 3d"), name="bob.txt")
    assert "is illegal once its views are put together" in run("import", *views).stderr
    assert codes() == ["cards/duplicate"]


def test_any_other_conflict_stays_on_record_until_it_is_resolved(save):
    other = save(write(THREE, "Ann bring 3, Bob fold, Cy fold", number=7), name="other.txt")
    run("import", save(ANN))
    assert "hand 7 differs" in run("import", other).stderr
    run("store", "rebuild")
    assert codes() == ["record/conflict"] and "other.txt" in run("store", "conflicts").stdout
    assert "Kept 1 hand" in run("store", "remove", "7", "--file", other, "--yes").stdout
    assert codes() == [] and cards()["Ann"] == ("As Ad 2c", True)


def test_a_legal_reading_outranks_an_illegal_one(save):
    run("import", save(MISTYPED, name="a.txt"))
    run("import", save(ANN, name="b.txt"))
    assert stored("verdict") == [("legal",)] and codes() == ["record/conflict"]


def test_removing_asks_first_lasts_and_can_be_undone(save, store):
    path = save(STEAL, ANN)
    run("import", path)
    before = contents(histools.open_store())
    for refusal in ("n\n", ""):
        assert (
            "Nothing was removed" in run("store", "remove", "7", stdin=refusal, exit_code=2).stderr
        )
    assert contents(histools.open_store()) == before
    run("store", "remove", "#7", stdin="y\n")
    assert "that you removed" in run("import", save(ANN, name="copy.txt")).stderr
    run("store", "rebuild")
    assert as_other_programs_read(store, "select count(*) from {players}") == [(2,)]
    assert "no hand 7" in run("show", "7", exit_code=2).stderr
    run("store", "restore", "7")
    assert stored("verdict") == [("legal",)] * 2


def test_removing_a_folder_leaves_what_other_files_have(save, tmp_path):
    run("import", save(ANN, STEAL, name="friend/1.txt"), save(BOB, name="mine.txt"))
    run("store", "remove", "--file", tmp_path / "in" / "friend", "--yes")
    assert cards()["Ann"] == ("?? ?? 2c", False) and len(stored("hand_id")) == 1
    run("store", "restore", "--all")
    assert cards()["Cy"] and len(stored("hand_id")) == 2
    assert "no such hand" in run("store", "remove", "99", "--yes", exit_code=2).stderr


def test_importing_under_other_rules_applies_them_and_they_stay(save):
    path, club = SITES / "pokerstars.txt", save("max_rake = 0.10", name="club.toml")
    run("import", path, save(STEAL))
    assert "Judged 1 stored hand anew" in run("import", path, "--rules", club).stderr
    run("import", save(site_text("pokerstars"), name="copy.txt"))
    assert stored("rules", "verdict") == [("club.toml", "illegal"), ("pokerstars", "legal")]


def test_notes_outlast_correction_removal_compaction_and_rebuild(save):
    run("import", save(MISTYPED), save(TYPED.replace("hand = 12", ""), name="typed.phh"))
    (typed,) = {number for (number,) in stored("hand_id")} - {"7"}
    for number in ("7", typed):
        run("note", "hand", number, "look again", "--tag", "coach")
    run("import", save(ANN), save(TYPED.replace("Cy", "Si"), name="typed.phh"))
    for command in (["remove", "7", "--yes"], ["compact"], ["restore", "7"], ["rebuild"]):
        run("store", *command)
    found = histools.open_store().where("tag = coach").list_hands(everyone=True)
    assert set(zip(found["hand_id"], found["note"], strict=True)) == {
        ("7", "look again"),
        ("12", "look again"),
    }


def watcher_of(path):
    watcher = Watcher(Importer(Store()), [str(path)], [])

    def after(text, moment):
        path.write_bytes(text.encode())
        os.utime(path, (moment, moment))
        watcher.poll()
        watcher.poll()

    return after


def test_watching_notices_a_rewrite_of_the_same_size(save):
    after = watcher_of(save(""))
    after(MISTYPED + STEAL, 1)
    after(ANN + STEAL, 2)
    assert stored("verdict") == [("legal",)] * 2
    after(ANN.replace("#7", "#8") + STEAL, 3)
    assert len(numbers := stored("hand_id")) == 2 and ("8",) in numbers


def test_watching_ends_with_all_of_a_typed_hand(save):
    path = save("", name="typed.phh")
    after, text = watcher_of(path), site_text("phh")
    for moment, field in enumerate(("actions", "players =", "finishing_stacks", "time_zone", "\0")):
        after(text.partition(field)[0], moment + 1)
    assert contents(histools.open_store()) == contents(histools.load(path))


def test_adjacent_duplicates_take_little_memory(save):
    path = save(*(STEAL.replace("Hand #", f"Hand #{n}") * 2 for n in range(1, 500)))
    run("import", save(SHOWDOWN, name="warm.txt"))
    tracemalloc.start()
    try:
        assert run("import", path).stdout.startswith("499 new, 499 duplicate")
        assert tracemalloc.get_traced_memory()[1] < 15e6
    finally:
        tracemalloc.stop()


def test_small_batches_are_joined_unasked(save, store):
    for number in range(1, 20):
        run("import", save(STEAL.replace("Hand #", f"Hand #{number}"), name=f"{number}.txt"))
    assert len(stored("hand_id")) == 19 and len(list(store.glob("batches/*"))) <= 7

"""A file is known by what it holds: moves, mends, removals and restores over weeks of use."""

import gc
import os
import shutil
import zipfile

import pytest

from histools.ingest import chunks, importer
from histools.ingest.importer import Importer
from histools.ingest.watcher import Watcher
from histools.store import editions, origins
from histools.store.commit import Revision
from histools.store.store import Store
from tests.conftest import SAMPLES, run
from tests.handwriting import THREE, edited, write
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
SEVEN = write(THREE, SCRIPT, hero="Ann", number=7)
EIGHT, NINE = (
    write(THREE, script, hero="Ann", number=number)
    for number, script in (
        (8, "Ann bring 3, Bob fold, Cy fold"),
        (9, "Ann bring 3, Bob fold, Cy to 10, Ann fold"),
    )
)
PHH = (SAMPLES / "club" / "friday.phh").read_text(encoding="utf-8")
BLIND_STEAL = "Ann brings in. Bob completes. Cy folds. Ann folds.\nBob wins"
BLIND_WALK = "Cy brings in. Ann folds. Bob folds.\nCy wins"


@pytest.fixture(autouse=True)
def quick_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)


def numbers():
    return sorted(row["hand_id"] for row in counting())


def moved(path, name):
    target = path.with_name(name)
    return path.rename(target)


# Removals


def test_a_removal_holds_when_the_folder_is_renamed(save):
    folder = save(SEVEN, EIGHT, name="friend/a.txt").parent
    run("import", folder)
    run("store", "remove", "--file", folder, "--yes")
    folder = moved(folder, "pal")
    for _ in range(2):
        assert "Left out 2 hands that you removed" in run("import", folder).stderr
        assert numbers() == []
    run("store", "restore", "--file", folder)
    assert numbers() == ["7", "8"] and "Left out" not in run("import", folder).stderr


@pytest.mark.parametrize("imports_between", [False, True])
def test_a_renamed_folder_can_be_removed(save, imports_between):
    folder = save(SEVEN, EIGHT, name="friend/a.txt").parent
    run("import", folder, save(NINE, name="mine.txt"))
    folder = moved(folder, "pal")
    if imports_between:
        run("import", folder)
    assert "Set aside 2 hands" in run("store", "remove", "--file", folder, "--yes").stdout
    run("import", folder)
    assert numbers() == ["9"]


def test_a_removed_file_stays_out_as_it_is_copied_grows_or_is_mended(save):
    path = save(evening(FIRST, STEAL))
    run("import", path)
    run("store", "remove", "--file", path, "--yes")
    run("import", save(evening(FIRST, STEAL), name="copy.txt"))
    run("import", save(evening(FIRST, STEAL, WALK)))
    run("import", save(evening(FIRST, STEAL, WALK, club="Elm")))
    assert plays() == []
    run("store", "restore", "--file", path)
    assert plays() == sorted([FIRST, STEAL, WALK])


def test_the_path_of_a_removed_file_is_free_for_another(save):
    run("import", path := save(SEVEN))
    run("store", "remove", "--file", path, "--yes")
    assert run("import", save(EIGHT)).stdout.startswith("1 new")
    assert numbers() == ["8"]


def test_removing_a_friends_folder_leaves_the_files_that_they_copied(save):
    mine = save(SEVEN, EIGHT, name="mine/a.txt").parent
    save(SEVEN, EIGHT, name="friend/a.txt")
    friend = save(NINE, name="friend/b.txt").parent
    run("import", mine)
    run("import", friend)
    assert "Kept 2 hands" in run("store", "remove", "--file", friend, "--yes").stdout
    run("import", moved(mine, "old"))
    assert numbers() == ["7", "8"]


def test_a_friends_file_with_the_name_of_a_deleted_one_is_not_taken_for_it(save):
    run("import", mine := save(EIGHT, SEVEN[:330], name="mine/table.txt"))
    mine.unlink()
    run("import", friend := save(write(THREE, SCRIPT, hero="Bob", number=7), name="pal/table.txt"))
    run("store", "remove", "--file", friend, "--yes")
    assert "8" in numbers()


def test_a_removed_hand_stays_out_under_another_number(save):
    run("import", save(evening(FIRST, STEAL)))
    run("store", "remove", "2", "--yes")
    run("import", save(evening(FIRST, WALK, STEAL)))
    assert plays() == sorted([FIRST, WALK])
    run("store", "restore", "--all")
    assert plays() == sorted([FIRST, WALK, STEAL])


# Mends


@pytest.mark.parametrize("name", ["evening.txt", "friday.txt"])
@pytest.mark.parametrize("mend", [{"club": "Oaks"}, {"date": "7 March 2026"}])
def test_a_moved_and_mended_evening_counts_once(save, name, mend):
    run("import", path := save(evening(FIRST, STEAL), name="evening.txt"))
    write_note(STEAL, "loose")
    path.unlink()
    result = run("import", save(evening(FIRST, STEAL, **mend), name=f"kept/{name}"))
    assert result.stdout == "0 new, 0 duplicate, 0 illegal, 0 unreadable, 0 skipped, 2 corrected\n"
    assert plays() == sorted([FIRST, STEAL]) and noted() == {STEAL: "loose"}


@pytest.mark.parametrize("is_moved", [False, True])
@pytest.mark.parametrize("rest", ["", EIGHT])
def test_a_sites_hand_counts_once_when_its_number_is_mended(save, is_moved, rest):
    run("import", path := save(SEVEN, rest))
    write_note("#7", "early")
    path.unlink()
    run("import", save(SEVEN.replace("#7", "#77"), rest, name="new/" * is_moved + path.name))
    assert numbers() == ["77", "8"][: 1 + bool(rest)] and list(noted().values()) == ["early"]


def test_a_corrected_hand_is_counted_as_such(save):
    run("import", save(edited(SEVEN, "[As Ad 2c]", "[As Ah 2c]"), EIGHT))
    assert run("import", save(SEVEN, EIGHT, NINE)).stdout == (
        "1 new, 1 duplicate, 0 illegal, 0 unreadable, 0 skipped, 1 corrected\n"
    )


def test_notes_follow_their_hands_when_an_evening_is_renumbered(save):
    run("import", save(evening(FIRST, STEAL, WALK)))
    write_note(STEAL, "second")
    write_note(WALK, "third")
    for hands in ([FIRST, OTHER, STEAL, WALK], [WALK, STEAL], [FIRST, STEAL, WALK]):
        run("import", save(evening(*hands)))
        assert plays() == sorted(hands) and noted() == {STEAL: "second", WALK: "third"}


def test_a_note_follows_a_hand_that_is_renumbered_and_mended_at_once(save):
    run("import", save(evening(FIRST, STEAL)))
    write_note(STEAL, "second")
    mended = STEAL.replace("Qs", "Qh")
    assert run("import", save(evening(FIRST, WALK, mended))).stdout.startswith("1 new, 1 dup")
    assert noted() == {mended: "second"}


def test_hands_in_phh_are_renumbered_too(save):
    def text(*hands):
        return "".join(
            f"[{n}]\n{hand.replace('hand = 12', f'hand = {n}')}\n"
            for n, hand in enumerate(hands, 1)
        )

    other = PHH.replace("9c", "Kc").replace("2c", "3s").replace("9d", "Kd").replace("Jd", "Qh")
    run("import", save(text(PHH)))
    write_note("9c", "nines")
    run("import", save(text(other, PHH)))
    ((hand, note),) = noted().items()
    assert numbers() == ["1", "2"] and "9c" in hand and note == "nines"


def test_a_mended_evening_keeps_the_rules_that_it_was_judged_by(save):
    run("import", save(evening(FIRST)), "--rules", save("max_rake = 0.10", name="club.toml"))
    run("import", save(evening(FIRST, club="Oaks")))
    assert [(row["table_name"], row["rules"]) for row in counting()] == [("Oaks", "club.toml")]


def test_a_stale_copy_does_not_bring_a_mistake_back(save):
    run("import", save(evening(FIRST, STEAL)))
    run("import", save(evening(FIRST, STEAL), name="backup/before.txt"))
    run("import", save(evening(FIRST, STEAL, date="7 March 2026")))
    late = run("import", save(evening(FIRST, STEAL), name="backup/after.txt"))
    assert [row["time"].day for row in counting()] == [7, 7] and "Left out 2 hands" in late.stderr


def test_a_copy_that_is_made_into_the_next_evening_leaves_the_first(save):
    run("import", save(evening(FIRST, STEAL)))
    write_note(STEAL, "kept")
    run("import", save(evening(FIRST, STEAL), name="next.txt"))
    halfway = run("import", save(evening(FIRST, STEAL, date="13 March 2026"), name="next.txt"))
    assert "also counts" in halfway.stderr
    run("import", save(evening(WALK, OTHER, date="13 March 2026"), name="next.txt"))
    assert plays() == sorted([FIRST, STEAL, WALK, OTHER]) and noted() == {STEAL: "kept"}


# Files that are used again, and hands that are deleted


@pytest.mark.parametrize("how", [["1"], ["--all"]])
def test_a_hand_that_loses_its_number_comes_back_with_its_note(save, how):
    run("import", save(evening(FIRST)))
    write_note(FIRST, "last week")
    result = run("import", path := save(evening(OTHER)))
    assert result.stdout.startswith("1 new, 0 duplicate") and "set aside" in result.stderr
    assert plays() == [OTHER] and noted() == {}
    assert "replaced" in run("store", "restore").stdout
    run("store", "restore", *how)
    os.utime(path, (1, 1))
    for command in (
        ["import", path],
        ["store", "rebuild"],
        ["import", save(evening(FIRST), name="old.txt")],
    ):
        run(*command)
        assert plays() == sorted([FIRST, OTHER]) and noted() == {FIRST: "last week"}


def test_undoing_that_in_the_editor_brings_the_note_back_too(save):
    run("import", save(evening(FIRST)))
    write_note(FIRST, "last week")
    run("import", save(evening(OTHER)))
    run("import", save(evening(FIRST)))
    assert plays() == [FIRST] and noted() == {FIRST: "last week"}


@pytest.mark.parametrize(
    "second", [(BLIND_STEAL, BLIND_WALK), (BLIND_STEAL.replace("Bob", "Cy", 1), BLIND_WALK)]
)
def test_short_hands_without_cards_on_a_new_date_are_another_evening(save, second):
    run("import", save(evening(BLIND_STEAL, BLIND_WALK)))
    result = run("import", save(evening(*second, date="13 March 2026")))
    assert len(counting()) == 4 and "corrected" not in result.output


def test_a_deleted_hand_is_set_aside_and_can_be_restored(save):
    run("import", save(evening(FIRST, STEAL, WALK)))
    write_note(WALK, "gone")
    assert "hand 3 is no longer there" in run("import", save(evening(FIRST, STEAL))).stderr
    assert plays() == sorted([FIRST, STEAL])
    run("import", save(evening(FIRST, STEAL, OTHER)))
    assert noted() == {}
    run("store", "restore", "--all")
    assert len(plays()) == 4 and noted() == {WALK: "gone"}


def test_evenings_that_an_older_release_left_under_one_path_go_on_counting(save, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(origins, "earlier", lambda origin, _: origin)
        run("import", save(evening(FIRST, STEAL)))
        run("import", save(evening(WALK, OTHER, date="13 March 2026")))
    run("import", save(evening(WALK, date="13 March 2026")))
    assert plays() == sorted([FIRST, STEAL, WALK])


def test_an_archive_loses_only_the_hands_of_an_evening_that_it_still_has(save):
    def import_archive(*evenings):
        with zipfile.ZipFile(path := save("", name="club.zip"), "w") as archive:
            for number, text in enumerate(evenings):
                archive.writestr(f"{number}.txt", text)
        run("import", path)

    import_archive(evening(FIRST, STEAL), evening(WALK, date="13 March 2026"))
    import_archive(evening(FIRST), evening(OTHER, date="20 March 2026"))
    assert plays() == sorted([FIRST, WALK, OTHER])


def test_an_evening_that_is_cut_out_into_a_file_of_its_own_goes_on_counting(save):
    early, late = evening(FIRST, STEAL), evening(WALK, date="13 March 2026")
    run("import", folder := save(early, "\n", late).parent)
    save(late), save(early, name="march.txt")
    assert "set aside" not in run("import", folder).stderr and len(plays()) == 3


def test_a_wrong_match_is_undone_and_the_note_goes_back(save):
    alike = STEAL.replace("Cy folds. Ann folds.\nBob", "Cy calls. Ann folds.\nBob").replace(
        "Qs", "Ks"
    )
    run("import", save(evening(FIRST, STEAL)))
    write_note(STEAL, "mine")
    run("import", save(evening(FIRST, WALK, alike)))
    assert noted() == {alike: "mine"}
    write_note(alike, "later")
    run("store", "restore", "--all")
    assert len(plays()) == 4 and noted() == {STEAL: "mine", alike: "later"}


def test_restoring_all_that_was_removed_leaves_plain_mends_alone(save):
    run("import", save(evening(FIRST, STEAL)), friend := save(SEVEN, name="friend.txt"))
    run("import", save(evening(FIRST, STEAL, club="Oaks")))
    run("store", "remove", "--file", friend, "--yes")
    run("store", "restore", "--all")
    assert numbers() == ["1", "2", "7"]


def test_any_earlier_text_of_a_hand_can_be_restored(save):
    texts = [edited(SEVEN, "[As Ad 2c]", f"[As {card} 2c]") for card in ("Ah", "Ac", "Qd")]
    for text in texts:
        run("import", path := save(text))
    labels = [
        line.split()[-1] for line in run("store", "restore").stdout.splitlines() if "@" in line
    ]
    run("store", "restore", labels[-1])
    os.utime(path, (1, 1))
    run("import", path)
    assert [row["text"] for row in counting()] == [texts[0].strip()]
    run("store", "restore", "7")
    assert [row["text"] for row in counting()] == [texts[2].strip()]
    assert "no conflict" in run("store", "conflicts").stdout


def test_a_watcher_knows_a_file_that_moves_and_one_that_was_removed(save):
    path = save(SEVEN, name="client/a.txt")
    watcher = Watcher(Importer(Store()), [str(path.parent)], [])

    def polled():
        for _ in range(3):
            watcher.poll()
        return numbers()

    assert polled() == ["7"]
    path = moved(path, "b.txt")
    assert polled() == ["7"]
    assert "Kept" not in run("store", "remove", "--file", path, "--yes").stdout
    save(SEVEN, EIGHT, name="client/b.txt")
    assert polled() == []


def test_a_commit_frees_its_memory_without_waiting_for_the_collector(save):
    gc.collect()
    gc.disable()
    try:
        for text in (evening(FIRST), evening(FIRST, club="Oaks")):
            run("import", save(text))
        assert not [each for each in gc.get_objects() if type(each) is Revision]
    finally:
        gc.enable()


# Encodings

POLISH = {"Łukasz" if name == "Bob" else name: cards for name, cards in THREE.items()}


def polish(*hand_numbers):
    script = SCRIPT.replace("Bob", "Łukasz")
    return "".join(write(POLISH, script, number=number) for number in hand_numbers).encode("cp1250")


def names():
    batches = Store().read({"players": ["player"]})
    return {name for batch in batches for name in batch["players"]["player"].to_pylist()}


def test_a_chosen_encoding_corrects_the_guess_and_stays_with_its_file(save):
    guessed = run("import", path := save(polish(1))).stderr
    assert "£ukasz" in guessed and "cp1252" in guessed and "--encoding" in guessed
    assert "1 corrected" in run("import", path, "--encoding", "cp1250").stdout
    assert "Guessed" not in run("import", save(polish(1, 2))).stderr
    run("import", path := moved(path, "renamed.txt"))
    path.write_bytes(polish(1, 2, 3))
    watcher = Watcher(Importer(Store()), [str(path)], [])
    watcher.poll(), watcher.poll()
    path.unlink()
    run("import", save(polish(11, 2, 3), name="elsewhere/renamed.txt"))
    assert names() == {"Ann", "Łukasz", "Cy"} and numbers() == ["11", "2", "3"]
    assert "Guessed" in run("import", save(polish(5), name="other.txt")).stderr


def test_a_large_file_is_corrected_a_part_at_a_time(save, monkeypatch):
    for module, limit in ((editions, "MOST_COMPARED"), (importer, "BATCH_HANDS")):
        monkeypatch.setattr(module, limit, 3)
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 1)
    run("import", path := save(polish(*range(1, 11))))
    counts = run("import", path, "--encoding", "cp1250").stdout
    assert counts.startswith("0 new, 0 duplicate") and "10 corrected" in counts
    assert "£ukasz" not in names() and "no conflict" in run("store", "conflicts").stdout


def test_a_typed_evening_is_corrected_by_its_encoding(save):
    text = evening(FIRST, STEAL, club="Łódź").replace("Bob", "Łukasz").replace("Cy", "Żaneta")
    run("import", path := save(text.encode("cp1250")), "--encoding", "cp1251")
    run("import", path, "--encoding", "cp1250")
    assert names() == {"Ann", "Łukasz", "Żaneta"} and numbers() == ["1", "2"]


def test_a_copy_keeps_the_encoding(save, tmp_path):
    run("import", path := save(polish(1)), "--encoding", "cp1250")
    assert "1 duplicate" in run("import", shutil.copy(path, tmp_path / "copy.txt")).stdout
    assert "no conflict" in run("store", "conflicts").stdout

"""What a migration makes of hands that the older readers got wrong."""

import json
import shutil
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from histools.store.notes import HandRef, Notes
from tests.conftest import ROOT, run, site_text
from tests.handwriting import TWO, edited, holdem, write
from tests.store.inspecting import as_other_programs_read, batches

VERDICT = "select verdict from {hands} where hand_id = '7001'"


@pytest.fixture
def old(store):
    shutil.copytree(ROOT / "tests/fixtures/store-1", store)
    return store


def edit_manifest(batch, edit):
    manifest = json.loads((batch / "manifest.json").read_bytes())
    edit(manifest)
    (batch / "manifest.json").write_text(json.dumps(manifest))


def left_unreadable(store, text):
    """Makes hand 7001 one that the older readers gave up on."""
    path = batches(store)[0] / "hands.parquet"
    table = pq.read_table(path)
    hands = [
        row | {"verdict": "unreadable", "text": text} if row["hand_id"] == "7001" else row
        for row in table.to_pylist()
    ]
    pq.write_table(pa.Table.from_pylist(hands, table.schema), path)
    checksum = zlib.crc32(path.read_bytes())
    edit_manifest(path.parent, lambda manifest: manifest["checksums"].update(hands=checksum))


def test_a_cut_off_hand_that_a_later_import_completed_stays_out(old):
    query = "select hand_key from {hands} where verdict = 'unreadable'"
    ((key,),) = as_other_programs_read(old, query)
    edit_manifest(batches(old)[-1], lambda manifest: manifest.update(completes=[key]))
    run("store", "upgrade")
    assert as_other_programs_read(old, query) == []


def test_a_hand_that_only_todays_readers_can_read_is_not_taken_to_be_cut_off(old):
    left_unreadable(old, site_text("pokerstars").partition("\nSeat 2: Bob showed")[0])
    assert "1 hand another verdict" in run("store", "upgrade").stderr
    assert as_other_programs_read(old, VERDICT) == [("legal",)]


def test_a_note_follows_a_hand_that_gets_a_new_key(old):
    left_unreadable(old, site_text("pokerstars").replace("#7001", "#7999"))
    ((key,),) = as_other_programs_read(old, "select hand_key from {hands} where hand_id = '7001'")
    Notes(old).write_on_hand(HandRef(key, "pokerstars", "7001"), "Why unreadable?")
    run("store", "upgrade")
    assert run("note", "list").stdout == "Hand 7999 at PokerStars\n  Why unreadable?\n"


@pytest.mark.parametrize(("mix", "kept"), [(None, 0), ("HORSE", 1)])
def test_another_games_hand_is_kept_as_an_import_would_keep_it(mix, kept, old):
    left_unreadable(old, holdem(7001, mix=mix))
    assert ("another game's" in run("store", "upgrade").stderr) == (not kept)
    assert as_other_programs_read(old, VERDICT) == []
    assert as_other_programs_read(old, "select count(*) from {other_hands}") == [(kept,)]


def as_format_2(store, texts):
    """Makes a store of today one that 1.1 wrote from hands with these texts, by number."""
    for batch in batches(store):
        for name in ("hands", "readings"):
            path = batch / f"{name}.parquet"
            table = pq.read_table(path)
            rows = table.to_pylist()
            for row in rows:
                row["text"] = row["text"] and texts.get(row["hand_id"], row["text"])
                row["context"] = "" if row["format"] == "pokerstars" else row["context"]
            pq.write_table(pa.Table.from_pylist(rows, table.schema), path)
            checksum = {name: zlib.crc32(path.read_bytes())}
            edit_manifest(batch, lambda manifest, new=checksum: manifest["checksums"].update(new))
        edit_manifest(batch, lambda manifest: manifest.update(schema_version=2))


def test_the_hour_in_which_clocks_go_back_is_settled_as_an_import_settles_it(store, save):
    times = ("00:50", "01:20", "01:50", "01:10", "01:40", "02:10")
    hands = (
        write(TWO, "Ann bring 3, Bob fold", number=n, time=f"2025/11/02 {time}:00")
        for n, time in enumerate(times, 1)
    )
    run("import", save(*hands))
    as_format_2(store, {})
    run("store", "upgrade")
    query = "select string_agg(hand_id, '' order by time) from {hands}"
    assert as_other_programs_read(store, query) == [("123456",)]


def test_a_typed_hand_that_pays_short_becomes_illegal(store, save):
    evening = """Club: Home\nDate: 2025-03-01\nGame: Stud 10/20, ante 1, bring-in 3
Players: Ann 100, Bob 100\n\nHand 1\n3rd: Ann 2c, Bob Kh\nAnn brings in. Bob completes. Ann folds.
Bob wins 8.\n"""
    assert run("import", save(evening)).stdout.startswith("1 new, 0 duplicate, 0 illegal")
    ((text,),) = as_other_programs_read(store, "select text from {hands}")
    as_format_2(store, {"1": text.replace("wins 8", "wins 7")})
    assert "1 hand another verdict" in run("store", "upgrade").stderr
    assert as_other_programs_read(store, "select verdict from {hands}") == [("illegal",)]


def test_what_one_file_tells_of_a_tournament_is_not_put_down_to_another(store, save):
    first, second = (
        write(TWO, "Ann bring 3, Bob fold", number=n, hero="Ann", tournament=True) for n in (1, 2)
    )
    finish = edited(first, "*** SUMMARY", "Ann finished the tournament in 9th place\n*** SUMMARY")
    run("import", save(finish, name="a.txt"), save(second, name="b.txt"))
    query = "select hand_key, origin, hand_id from {readings} where kind = 'statement' order by all"
    before = as_other_programs_read(store, query)
    for _ in range(2):
        run("store", "rebuild")
        assert as_other_programs_read(store, query) == before and len(before) == 3

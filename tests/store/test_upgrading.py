"""What a migration makes of hands that the older readers got wrong."""

import json
import shutil
import zlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from histools.notes import HandRef, Notes
from tests.conftest import ROOT, run, site_text
from tests.handwriting import holdem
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

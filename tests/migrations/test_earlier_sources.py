"""Files that were moved, or read in a chosen encoding, before the store was migrated."""

import json
import shutil
import zlib

from histools.store import amendments
from tests.conftest import rows, run
from tests.handwriting import THREE, write
from tests.migrations.test_upgrade_command import as_format_2, edit_manifest
from tests.store.evenings import counting
from tests.store.inspecting import batches

SCRIPT = "Ann bring 3, Bob to 10, Cy fold, Ann fold"
MINE, THEIRS = (
    write(THREE, SCRIPT, hero="Ann", number=7),
    write(THREE, SCRIPT, hero="Bob", number=9),
)


def as_1_1_left_it(store):
    """Its records of files had only their first seven fields."""
    for batch in batches(store):
        path = batch / "sources.json"
        records = json.loads(path.read_bytes())
        path.write_text(json.dumps({file: fields[:7] for file, fields in records.items()}))
        checksum = {"sources": zlib.crc32(path.read_bytes())}
        edit_manifest(batch, lambda manifest, new=checksum: manifest["checksums"].update(new))
    as_format_2(store, {})


def import_as_1_1(monkeypatch, path):
    with monkeypatch.context() as patch:
        patch.setattr(amendments._Amendment, "_take_over", lambda *_: None)
        run("import", path)


def test_a_file_that_was_moved_twice_is_taken_out_by_its_last_path(store, save, monkeypatch):
    folder = save(MINE, name="first/a.txt").parent
    for name in ("first", "second", "third"):
        folder = folder.rename(folder.with_name(name))
        import_as_1_1(monkeypatch, folder)
    as_1_1_left_it(store)
    run("store", "remove", "--file", folder, "--yes")
    assert counting() == []


def test_a_friends_copy_is_not_taken_for_the_deleted_file(store, save, monkeypatch):
    mine = save(MINE, name="mine/a.txt").parent
    import_as_1_1(monkeypatch, mine)
    save(MINE, name="friend/a.txt")
    import_as_1_1(monkeypatch, friend := save(THEIRS, name="friend/b.txt").parent)
    shutil.rmtree(mine)
    as_1_1_left_it(store)
    run("store", "remove", "--file", friend, "--yes")
    assert [row["hand_id"] for row in counting()] == ["7"]


def test_the_import_after_an_upgrade_keeps_a_chosen_encoding(store, save):
    text = MINE.replace("Ann", "Łukasz").encode("cp1250")
    run("import", save(text), "--encoding", "cp1250")
    as_1_1_left_it(store)
    run("import", save(text))
    assert [row["player"] for row in rows("stats", "--hero")] == ["Łukasz"]

"""Upgrades, backups and repairs, from the app alone."""

import io
import shutil
import threading

import pytest

from histools.app import lobby
from histools.app.room import Room
from histools.app.server import Server
from histools.core.errors import HistoolsError
from histools.store import snapshots
from histools.store.store import Store
from tests.app.conftest import rows_in, text_of, visiting
from tests.app.test_pages import steal
from tests.app.test_server import send
from tests.conftest import run
from tests.migrations.test_migration import KEPT, fixture
from tests.store.inspecting import batches


def outcome(app, address, **form):
    return text_of(app.page(app.post(address, **form).location))


def test_an_upgrade_is_told_and_what_was_kept_can_be_deleted(store):
    shutil.copytree(fixture(2), store)
    with visiting(store) as app:
        assert "has been upgraded" in text_of(app.page("/hands"))
        told = text_of(app.page("/backups"))
        assert "Upgraded the store's 6 hands" in told and str(store / KEPT) in told
        assert "has been upgraded" not in text_of(app.page("/hands"))
        app.post("/backups/delete", 400, name="batches")
        app.post("/backups/delete", name=KEPT)
        assert not (store / KEPT).exists() and rows_in(app.page("/hands"))


def test_going_back_to_a_backup_and_undoing_that(app, save, store):
    app.post("/import/files", files=(io.BytesIO(steal(1).encode()), "first.txt"))
    with app.get("/backups/new") as response:
        backup = response.data
    app.post("/import/follow", path=save(steal(2)).parent)
    assert "with 1 hand" in outcome(app, "/backups/upload", backup=(io.BytesIO(backup), "b.zip"))
    assert len(rows_in(app.page("/hands"))) == 1 and not app.room.follower.paths
    (replaced,) = store.glob("before-recovery/*")
    assert "with 2 hands" in outcome(app, "/backups/recover", name=replaced.name)
    assert len(rows_in(app.page("/hands"))) == 2 and app.room.follower.paths
    wrong = outcome(app, "/backups/upload", backup=(io.BytesIO(b"Holiday"), "b.zip"))
    assert "Nothing was changed" in wrong


def test_the_app_opens_on_lost_notes_and_brings_them_back(store, save):
    with visiting(store) as app:
        app.post("/import/follow", path=save(steal(1)))
    run("note", "hand", "1", "Steals")
    (store / "notes.sqlite").write_bytes(b"")
    with visiting(store) as app:
        assert "under Backups" in text_of(app.page("/hands", 400))
        outcome(app, "/backups/recover", name=snapshots.recent(store)[0].path.name)
        assert "Steals" in app.page("/notes") and app.room.follower.paths


def test_damage_is_found_and_mended(app, store):
    app.post("/import/files", files=(io.BytesIO(steal(1).encode()), "first.txt"))
    (batches(store)[0] / "players.parquet").write_bytes(b"?")
    assert "not backed up" in app.page("/backups/new", 400)
    assert "Rebuild the store" in outcome(app, "/backups/check")
    assert "Rebuilt 1 hand" in outcome(app, "/backups/rebuild")
    assert "is sound" in outcome(app, "/backups/check")


def test_the_browser_shows_progress_while_the_store_is_opened(store, monkeypatch):
    monkeypatch.setattr(lobby, "PATIENCE_SECONDS", 0.01)
    server, has_begun, may_end = Server(None), threading.Event(), threading.Event()

    def slowly(display):
        with display("Upgrading the store", 4) as progress:
            progress(1)
            has_begun.set()
            may_end.wait(60)
        return Room(Store(store))

    server.open_room(slowly)
    (thread := threading.Thread(target=server.run)).start()
    try:
        has_begun.wait(60)
        waiting = send(server.address, "equity")
        assert waiting.status == 202 and 'value="0.250"' in waiting.text
        may_end.set()
        while (status := send(server.address, "equity").status) == 202:
            pass
        assert status == 200
    finally:
        may_end.set()
        server.stop()
        thread.join()


def test_a_store_that_cannot_be_opened_ends_the_server(store):
    def failing(_):
        raise HistoolsError("The disk is full.")

    server = Server(None)
    server.open_room(failing)
    with pytest.raises(HistoolsError, match="full"):
        server.run()

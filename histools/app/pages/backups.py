"""Backing the store up, going back to a copy, and checking and mending it."""

import secrets
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from flask import Blueprint, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from histools import backups
from histools.app import jobs
from histools.app.context import render
from histools.app.jobs import NotYetError
from histools.app.pages.launcher import own_room
from histools.app.remarks import explained
from histools.app.room import PATIENCE_SECONDS, Room
from histools.core.errors import HistoolsError
from histools.core.text import counted
from histools.ingest.loader import workers_for
from histools.ingest.rebuild import rebuild
from histools.migrations import originals
from histools.store.store import Store

pages = Blueprint("backups", __name__)

_DOING = "Looking after the store"


class Outcome(NamedTuple):
    words: str
    is_trouble: bool = False
    needs_rebuild: bool = False


@pages.get("/backups")
def overview() -> ResponseReturnValue:
    own, task, outcome = own_room(), request.args.get("task"), None
    if task:
        outcome = own.jobs.answer(_DOING, task, task, lambda: None, PATIENCE_SECONDS)
    news, own.home.news = own.home.news, []
    own.writes += bool(news)  # Pages that were kept still point here.
    return render(
        "backups.html",
        store=own.home,
        news=news,
        outcome=outcome,
        copies=backups.copies_in(own.home),
        originals=originals.kept_in(own.home),
    )


@pages.get("/backups/new")
def download() -> ResponseReturnValue:
    # The response closes it, which deletes it.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        backups.write_backup(own_room().home, file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    name = f"histools-backup-{date.today()}.zip"
    return send_file(file, "application/zip", as_attachment=True, download_name=name)


@pages.post("/backups/recover")
def recover() -> ResponseReturnValue:
    own = own_room()
    return _begin(partial(_recover, own, _chosen([c.path for c in backups.copies_in(own.home)])))


@pages.post("/backups/upload")
def upload() -> ResponseReturnValue:
    own, file = own_room(), request.files.get("backup")
    if not file:
        raise HistoolsError("Choose a backup first.")
    path = Path(tempfile.mkdtemp(prefix="histools-"), "That file")
    file.save(path)

    def work() -> Outcome:
        try:
            return _recover(own, path)
        finally:
            shutil.rmtree(path.parent, ignore_errors=True)

    return _begin(work)


@pages.post("/backups/delete")
def delete_original() -> ResponseReturnValue:
    store = own_room().home
    originals.delete(store, _chosen(originals.kept_in(store)))
    return redirect(url_for(".overview"), 303)


@pages.post("/backups/check")
def check() -> ResponseReturnValue:
    return _begin(partial(_check, own_room().home))


@pages.post("/backups/rebuild", endpoint="rebuild")
def start_rebuild() -> ResponseReturnValue:
    return _begin(partial(_rebuild, own_room().home))


def _chosen(offered: list[Path]) -> Path:
    for path in offered:
        if path.name == request.form["name"]:
            return path
    raise HistoolsError("That copy is no longer there. Load this page again.")


def _begin(work: Callable[[], Outcome]) -> ResponseReturnValue:
    """The page that this leads to waits for the work, and then tells how it ended."""

    def told() -> Outcome:
        try:
            return work()
        except HistoolsError as error:
            return Outcome(explained(error), is_trouble=True)

    task = secrets.token_hex(4)
    with suppress(NotYetError):
        own_room().jobs.answer(_DOING, task, task, told, 0)
    return redirect(url_for(".overview", task=task), 303)


def _recover(own: Room, source: Path) -> Outcome:
    """The folders that are followed are among the notes, so following stops and starts anew."""
    follows_notes = not own.store.is_temporary
    if follows_notes:
        own.follower.follow([])
        while own.follower.is_importing(PATIENCE_SECONDS):
            pass
    try:
        hands, replaced = backups.recover(own.home, source)
    finally:
        own.writes += 1
        with suppress(HistoolsError):
            if follows_notes:
                own.follower.follow(own.notes.folders())
    back = "The notes are back." if hands is None else f"Back, with {counted(hands, 'hand')}."
    return Outcome(back + " What was there before is kept in the list below." * bool(replaced))


def _check(store: Store) -> Outcome:
    in_hands, in_notes = backups.problems_in(store)
    if not (in_hands or in_notes):
        return Outcome("The store is sound.")
    return Outcome("\n".join(in_hands + in_notes), is_trouble=True, needs_rebuild=bool(in_hands))


def _rebuild(store: Store) -> Outcome:
    with (
        workers_for(store) as workers,
        jobs.display("Rebuilding", len(store.listing()[0])) as progress,
    ):
        rebuilt = rebuild(store, None, workers, progress, abandon=False)
    return Outcome(f"Rebuilt {counted(rebuilt.hands, 'hand')}.")

"""Recent copies of the notes, which are taken unasked since nothing can rebuild a note."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from histools.core.errors import Advice, HistoolsError
from histools.core.files import rename

FOLDER = "notes-copies"
# Lies in the temporary folder that stands in for a read-only store.
READ_ONLY_MARK = ".histools-read-only"
MOMENT = "%Y-%m-%dT%H%M%S.%fZ"
_NAME = f"{MOMENT}.sqlite"
_LATEST_KEPT, _DAYS_KEPT = 3, 5
_PATIENCE_SECONDS = 30


class Snapshot(NamedTuple):
    time: datetime
    path: Path


def recent(store: Path) -> list[Snapshot]:
    """The newest first."""
    found = []
    for path in (store / FOLDER).glob("*.sqlite"):
        with suppress(ValueError):
            found.append(Snapshot(datetime.strptime(path.name, _NAME).replace(tzinfo=UTC), path))
    return sorted(found, reverse=True)


def check(notes: Path) -> None:
    """SQLite takes a lost or empty file for new notes. A copy tells that there were some."""
    if not (notes.is_file() and notes.stat().st_size) and recent(notes.parent):
        state = "empty" if notes.exists() else "missing"
        raise HistoolsError(f"The notes are damaged: {notes} is {state}.", Advice.RECOVER)


@contextmanager
def after_write(notes: Path) -> Iterator[None]:
    """Refuses a write that would be lost or would bury a loss, and copies what was written."""
    if notes.with_name(READ_ONLY_MARK).exists():
        raise HistoolsError("The store is read-only. Nothing was saved.")
    check(notes)
    yield
    take(notes)


def take(notes: Path) -> None:
    """The write is done by now, so a failure here only leaves the earlier copies standing."""
    folder = notes.parent / FOLDER
    unfinished = folder / f".{token_hex(4)}"
    with suppress(OSError, sqlite3.Error):
        folder.mkdir(exist_ok=True)
        try:
            copy(notes, unfinished)
            if is_sound(unfinished):
                rename(unfinished, folder / datetime.now(UTC).strftime(_NAME))
                _thin_out(recent(notes.parent))
        finally:
            unfinished.unlink(missing_ok=True)


def _thin_out(snapshots: list[Snapshot]) -> None:
    last_of_day = {each.time.date(): each for each in reversed(snapshots)}
    kept = {*snapshots[:_LATEST_KEPT], *sorted(last_of_day.values())[-_DAYS_KEPT:]}
    for snapshot in set(snapshots) - kept:
        snapshot.path.unlink(missing_ok=True)


def copy(notes: Path, target: Path) -> None:
    """As they are between two writes, which a copy of the bytes need not be."""
    with closing(connect(notes)) as source, closing(connect(target)) as destination:
        source.backup(destination)


def is_sound(notes: Path) -> bool:
    try:
        with closing(connect(notes)) as db:
            has_pages = db.execute("pragma page_count").fetchone() != (0,)
            return has_pages and db.execute("pragma integrity_check").fetchall() == [("ok",)]
    except sqlite3.OperationalError:
        raise  # It is locked or out of reach, which tells nothing of what it holds.
    except sqlite3.DatabaseError:
        return False


def are_notes(path: Path) -> bool:
    """Of a sound database."""
    with closing(connect(path)) as db:
        tables = db.execute("select name from sqlite_master where type = 'table'").fetchall()
    return not tables or ("hand_notes",) in tables


def write_blank(target: Path) -> None:
    """Notes with nothing in them, which an empty file is not."""
    with closing(connect(target)) as db:
        db.execute("vacuum")


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, _PATIENCE_SECONDS, isolation_level=None)
    db.execute("pragma fullfsync = on")
    return db

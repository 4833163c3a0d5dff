"""A store's hands and notes in one file, and the way back from one.

A backup is a zip of the store's own files, so that unpacked it is a store. Going back to one first
makes a backup of what it replaces.
"""

import re
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Literal, NamedTuple

from histools.core.errors import HistoolsError
from histools.core.files import rename, whole_file
from histools.ingest import note_moves
from histools.ingest.rebuild import LostTextError
from histools.migrations import originals
from histools.migrations.migration import carry_notes, convert
from histools.store import disk, snapshots, upkeep
from histools.store.batch import DamagedStoreError, Span
from histools.store.commit import Revision
from histools.store.notes import Notes
from histools.store.own_files import copy_notes, copy_store, files_of, text_files, write_store
from histools.store.store import NOTES, ReadOnlyStoreError, Store

_REPLACED = "before-recovery"
_BATCHES = "batches/"
# No part of such a name can lead out of the folder that it is unpacked in.
_OWN_FILE = re.compile(
    r"store\.json|notes\.sqlite|(batches|dropped|evenings)(/(?![. ]+(/|$))[^/\\:]+)+"
)
_SQLITE = b"SQLite format 3\0"
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


class Copy(NamedTuple):
    """Something in the store's folder that it can go back to."""

    time: datetime
    path: Path
    kind: Literal["notes", "before a recovery", "before an upgrade"]

    @property
    def holds(self) -> str:
        what = "Notes" if self.path.suffix == ".sqlite" else "Hands and notes"
        return what if self.kind == "notes" else f"{what}, {self.kind}"


class Recovery(NamedTuple):
    # None if only the notes went back.
    hands: int | None
    # Where what was replaced has been kept, if there was anything.
    replaced: Path | None


def copies_in(store: Store) -> list[Copy]:
    """The newest first."""

    def made(path: Path) -> datetime:
        return datetime.fromtimestamp(path.stat().st_mtime, UTC)

    found = [Copy(time, path, "notes") for time, path in snapshots.recent(store.folder)]
    found += [Copy(made(p), p, "before a recovery") for p in store.folder.glob(f"{_REPLACED}/2*")]
    found += [Copy(made(p / "batches"), p, "before an upgrade") for p in originals.kept_in(store)]
    return sorted(found, reverse=True)


def problems_in(store: Store) -> tuple[list[str], list[str]]:
    """Those of its hands, and those of its notes."""
    notes = store.folder / NOTES
    in_notes = Notes(store.folder).problems()
    if not in_notes and notes.is_file() and not notes.stat().st_size:
        in_notes = [f"{notes} is empty."]
    return upkeep.verify(store), in_notes


def write_backup(store: Store, file: IO[bytes]) -> None:
    """A damaged store is refused, since its backup might take the place of a sound one."""
    in_hands, in_notes = problems_in(store)
    if in_hands or in_notes:
        raise HistoolsError("\n".join([*in_hands, *in_notes, "A damaged store is not backed up."]))
    with ExitStack() as held:
        with suppress(ReadOnlyStoreError):
            held.enter_context(store.locked())
        _pack(store, file)


def back_up(store: Store, path: Path) -> None:
    if path.exists() and not _is_backup(path):
        raise HistoolsError(f"{path} is there already, and is no backup. Choose another name.")
    with _lasting_file(path) as file:
        write_backup(store, file)


def _pack(store: Store, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.mkdir(_BATCHES)
        for name, data in files_of(store):
            archive.writestr(name, data)


@contextmanager
def _lasting_file(path: Path) -> Iterator[IO[bytes]]:
    try:
        with whole_file(path) as unfinished, unfinished.open("wb") as file:
            yield file
            file.flush()
            disk.sync(file.fileno())
        disk.sync_folder(path.parent)
    except OSError as error:
        raise HistoolsError(f"Cannot write {path}: {error.strerror or error}.") from None


def _is_backup(path: Path) -> bool:
    with suppress(OSError, *_BAD_ZIP), zipfile.ZipFile(path) as archive:
        return _BATCHES in archive.namelist()
    return False


def recover(store: Store, source: Path) -> Recovery:
    """Go back to a backup, a store's folder or a copy of the notes, of any format up to today's.

    The store may be damaged, older or not there at all.
    """
    if not source.exists():
        raise HistoolsError(f"{source} does not exist.")
    is_notes = source.is_file() and _begins_with(source, _SQLITE)
    if not (is_notes or _is_backup(source) or Store(source).exists()):
        raise HistoolsError(
            f"{source.name} is not a whole backup of histools, a store or a copy of its notes. "
            "Nothing was changed."
        )
    store.is_older()  # Refuses a newer histools' store.
    with store.workshop() as workshop:
        given = Store(workshop / "given")
        if is_notes:
            recovery = _recover_notes(store, source, given)
        else:
            _unpack(source, given)
            given = _in_todays_format(source, given)
            # Undoing a recovery gives back exactly what there was, which may need mending.
            if source.resolve().parent != (store.folder / _REPLACED).resolve():
                _check(source, given)
            recovery = _recover_all(store, given)
    snapshots.take(store.folder / NOTES)
    return recovery


def _begins_with(path: Path, mark: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(mark)) == mark


def _recover_notes(store: Store, source: Path, given: Store) -> Recovery:
    given.folder.mkdir()
    try:
        snapshots.copy(source, given.folder / NOTES)
    except sqlite3.Error as error:
        raise _unfit(source, given, [f"{error}.".capitalize()]) from None
    _check(source, given)
    if not snapshots.are_notes(given.folder / NOTES):
        raise _unfit(source, given, ["It is another program's database."])
    replaced, former = None, given.folder / "former"
    former.mkdir()
    if copy_notes(store, former) and (former / NOTES).stat().st_size:
        replaced = _home_of_replaced(store, ".sqlite")
        rename(former / NOTES, replaced)
        disk.sync_folder(replaced.parent)
    _drop_journal(store)
    rename(given.folder / NOTES, store.folder / NOTES)
    disk.sync_folder(store.folder)
    return Recovery(None, replaced)


def _unpack(source: Path, given: Store) -> None:
    if source.is_dir():
        copy_store(Store(source), given.folder)
        return
    try:
        with zipfile.ZipFile(source) as archive:
            names = filter(_OWN_FILE.fullmatch, archive.namelist())
            write_store(((name, archive.read(name)) for name in names), given.folder)
    except _BAD_ZIP as error:
        raise _unfit(source, given, [f"{error}."]) from None


def _in_todays_format(source: Path, given: Store) -> Store:
    renewed = Store(given.folder.with_name("renewed"))
    try:
        if not given.is_older():
            return given
        carry_notes(given, renewed, convert(given, renewed, lambda _: None, None))
    except HistoolsError as error:
        problems = error.problems if isinstance(error, LostTextError) else [error.message]
        raise _unfit(source, given, problems) from None
    return renewed


def _check(source: Path, given: Store) -> None:
    in_hands, in_notes = problems_in(given)
    if in_hands or in_notes:
        raise _unfit(source, given, in_hands + in_notes)


def _unfit(source: Path, given: Store, problems: list[str]) -> HistoolsError:
    lines = [problem.replace(str(given.folder), source.name) for problem in problems]
    return HistoolsError("\n".join([f"{source.name} cannot be used. Nothing was changed.", *lines]))


def _recover_all(store: Store, given: Store) -> Recovery:
    hands, replaced = 0, None
    for batch in given.listing()[0]:
        with suppress(DamagedStoreError):
            hands += batch.manifest.rows["hands"]
    # Moves are pending by their commit's number, which is about to change.
    note_moves.settle(given)
    _put_after(store, given)
    if not (given.folder / NOTES).exists():
        snapshots.write_blank(given.folder / NOTES)
    if store.listing()[0] or store.loose_files():
        replaced = _home_of_replaced(store, ".zip")
        with _lasting_file(replaced) as file:
            _pack(store, file)
    for path in text_files(given):
        home = store.folder / path.relative_to(given.folder)
        home.parent.mkdir(parents=True, exist_ok=True)
        rename(path, home)
    _drop_journal(store)
    store.adopt(given)
    return Recovery(hands, replaced)


def _put_after(store: Store, given: Store) -> None:
    """Number its batches on from the store's, behind an empty one that replaces all of those.

    So no name ever stands for two batches, which open readers and the index rely on.
    """
    last = max(store.last_commit(), 1)
    for batch in reversed(given.listing()[0]):
        span = Span(batch.span.first + last, batch.span.last + last)
        rename(batch.path, batch.path.with_name(str(span)))
    generation = max((batch.span.generation for batch in store.listing()[0]), default=0)
    with given.locked():
        Revision(given, []).stage({}, Span(1, last, generation).renewed())
        given.publish()


def _home_of_replaced(store: Store, suffix: str) -> Path:
    (store.folder / _REPLACED).mkdir(exist_ok=True)
    return store.folder / _REPLACED / f"{datetime.now(UTC):{snapshots.MOMENT}}{suffix}"


def _drop_journal(store: Store) -> None:
    """SQLite would play what a crash left of the former notes into those that replace them."""
    (store.folder / f"{NOTES}-journal").unlink(missing_ok=True)

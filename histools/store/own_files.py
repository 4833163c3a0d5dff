"""Copying a store's own files as they are, sound or not, and nothing else that lies beside them."""

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from histools.core.errors import HistoolsError
from histools.store import disk, snapshots
from histools.store.batch import read_needed
from histools.store.store import DROPPED, EVENINGS, NOTES, Store


def files_of(store: Store) -> Iterator[tuple[str, bytes]]:
    """Each file's place in a store's folder, and its bytes. No writer may be at work."""
    for batch in store.listing()[0]:
        for path in sorted(batch.path.iterdir()):
            if path.is_file():
                yield f"batches/{batch.span}/{path.name}", read_needed(path)
    for name, path in store.loose_files().items():
        yield name, _notes(path) if name == NOTES else read_needed(path)
    for path in text_files(store):
        yield path.relative_to(store.folder).as_posix(), read_needed(path)


def text_files(store: Store) -> list[Path]:
    """Dropped files, kept in case another encoding is chosen, and evenings that were entered."""
    found = (path for name in (DROPPED, EVENINGS) for path in (store.folder / name).rglob("*"))
    return sorted(path for path in found if path.is_file())


def copy_store(store: Store, folder: Path) -> None:
    write_store(files_of(store), folder)


def write_store(files: Iterable[tuple[str, bytes]], folder: Path) -> None:
    (folder / "batches").mkdir(parents=True)
    for name, data in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        disk.write_file(folder / name, data)
    for each in (*(folder / "batches").iterdir(), folder / "batches", folder):
        disk.sync_folder(each)


def copy_notes(store: Store, folder: Path) -> bool:
    """False if there are none."""
    if path := store.loose_files().get(NOTES):
        disk.write_file(folder / NOTES, _notes(path))
    return path is not None


def _notes(path: Path) -> bytes:
    """Notes are written without the store's lock, so sound ones are copied by SQLite."""
    try:
        if snapshots.is_sound(path):
            with TemporaryDirectory(prefix="histools-") as folder:
                snapshots.copy(path, Path(folder, NOTES))
                return read_needed(Path(folder, NOTES))
    except sqlite3.Error as error:
        raise HistoolsError(f"The notes in {path} cannot be copied: {error}.") from None
    return read_needed(path)

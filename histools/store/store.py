"""Committing batches, and reading them back. The listing of the batch folder is the log.

A commit may hold several batches. They are written in a staging folder, and renaming that folder
commits them all. They are then moved into place, by this writer or else by the next.
"""

import errno
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from histools.core.errors import Advice, HistoolsError
from histools.core.files import rename
from histools.store import batch as batch_files
from histools.store import disk
from histools.store.batch import (
    SCHEMA_VERSION,
    Batch,
    DamagedStoreError,
    Manifest,
    ReplacedError,
    SourceRecord,
    Span,
    steady,
)

if TYPE_CHECKING:
    import pyarrow as pa

Loaded = TypeVar("Loaded")

# Holds the number of the last commit, without which nothing would tell that its batch is gone.
_HEAD = "store.json"
# A commit replaces the notes only when it replaces the whole store.
NOTES = "notes.sqlite"
DROPPED, EVENINGS = "dropped", "evenings"
_FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)


class ReadOnlyStoreError(HistoolsError):
    def __init__(self, folder: Path) -> None:
        super().__init__(f"The store at {folder} cannot be written: it is read-only.")


def default_folder() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("HISTOOLS_STORE") or user_data_path("histools", appauthor=False))


class Store:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.is_temporary = False
        self.folder = default_folder() if folder is None else Path(folder)
        # Where the user keeps it. That is not its folder while a copy stands in for it.
        self.place = self.folder
        # What the migration changed, if opening it took one.
        self.news: list[str] = []
        self._batches = self.folder / "batches"
        self._staging = self.folder / ".histools-staging"
        self._committed = self.folder / ".histools-committed"
        self._workshop = self.folder / ".histools-workshop"

    def exists(self) -> bool:
        return self._batches.is_dir()

    def require(self) -> "Store":
        if not self.exists():
            raise HistoolsError(f"There is no store at {self.place}.", Advice.IMPORT_FIRST)
        return self

    @property
    def is_stand_in(self) -> bool:
        return self.place != self.folder

    def is_older(self) -> bool:
        batches, _ = self.listing()
        formats = [number for batch in batches if (number := batch.format())]
        return bool(batches) and min(formats or [self._head("format")]) < SCHEMA_VERSION

    def awaits_notes(self) -> bool:
        """Whether the notes that go with its batches have yet to be moved into place."""
        return (self._committed / NOTES).exists()

    def loose_files(self) -> dict[str, Path]:
        """Those of its own that are in no batch, by name."""
        paths = (at / name for at in (self.folder, self._committed) for name in (_HEAD, NOTES))
        return {path.name: path for path in paths if path.is_file()}

    # Reading takes no lock

    def listing(self) -> tuple[list[Batch], list[Batch]]:
        """The current batches in order, and those that a later generation has replaced."""
        # In the order that batches move, so that one on its way is not missed.
        paths = {path.name: path for at in (self._committed, self._batches) for path in _list(at)}
        found = [Batch(path, span) for name, path in paths.items() if (span := Span.parse(name))]
        current: list[Batch] = []
        replaced: list[Batch] = []
        for batch in sorted(found, key=lambda b: (b.span.first, -b.span.last, -b.span.generation)):
            covered = bool(current) and batch.span.last <= current[-1].span.last
            (replaced if covered else current).append(batch)
        return current, replaced

    def survey(self) -> tuple[list[Batch], list[Batch]]:
        """The current batches, and the places where batches should be but are not."""
        last = self._head("last_commit")
        batches, _ = self.listing()
        ends = [0, *(batch.span.last for batch in batches)]
        starts = [*(batch.span.first for batch in batches), last + 1]
        spans = [Span(end + 1, start - 1) for end, start in zip(ends, starts, strict=True)]
        return batches, [Batch(self._batches / str(s), s) for s in spans if s.first <= s.last]

    def last_commit(self) -> int:
        return max([self._head("last_commit"), *(batch.span.last for batch in self.listing()[0])])

    def _head(self, field: str) -> int:
        try:
            return int(json.loads(disk.read_file(self.folder / _HEAD) or b"")[field])
        except (ValueError, KeyError, TypeError):
            return 0  # The next commit writes it anew.

    def log(self) -> list[Batch]:
        """The current batches, with their manifests read."""
        while True:
            batches, gaps = self.survey()
            try:
                for batch in batches:
                    _ = batch.manifest
                for gap in gaps:
                    raise DamagedStoreError(gap.path, "is missing")
            except DamagedStoreError:
                if self.listing()[0] == batches:
                    raise
                continue
            return batches

    def walk(self, load: Callable[[Batch], Loaded]) -> Iterator[Loaded]:
        """What ``load`` makes of each batch. No hand is lost or repeated if writers join some."""
        done = 0
        given: list[pa.ChunkedArray] = []
        while True:
            log = self.log()
            with suppress(ReplacedError):
                for batch in log:
                    if batch.span.last <= done:
                        continue
                    if batch.span.first <= done:
                        batch = replace(
                            batch, hidden={k for keys in given for k in keys.to_pylist()}
                        )
                    keys = batch.read("readings", ["hand_key"])
                    loaded = load(batch)
                    given.append(keys["hand_key"])
                    done = batch.span.last
                    yield loaded
                return

    def read(self, columns: Mapping[str, Sequence[str] | None]) -> Iterator[dict[str, "pa.Table"]]:
        """The named tables of each batch."""
        return self.walk(lambda batch: {name: batch.read(name, c) for name, c in columns.items()})

    @steady
    def sources(self) -> dict[str, SourceRecord]:
        return merge_sources(self.log())

    # Writing

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Become the only writer, and finish or clear what an interrupted one left behind."""
        try:
            with self._lock():
                self._tidy()
                shutil.rmtree(self._workshop, ignore_errors=True)
                try:
                    yield
                finally:
                    shutil.rmtree(self._staging, ignore_errors=True)
        except OSError as error:
            raise HistoolsError(
                f"The store at {self.folder} cannot be written: {error.strerror or error}. "
                "What it held is safe; try again once that is mended."
            ) from None

    @contextmanager
    def _lock(self, patience: float = -1) -> Iterator[None]:
        from filelock import FileLock

        with ExitStack() as held:
            try:
                self._batches.mkdir(parents=True, exist_ok=True)
                if self.is_stand_in or _is_read_only(self._batches):
                    raise ReadOnlyStoreError(self.place)
                held.enter_context(FileLock(self.folder / ".histools-lock", patience))
            except OSError as error:
                if error.errno in _FORBIDDEN:
                    raise ReadOnlyStoreError(self.place) from None
                raise
            yield

    @contextmanager
    def workshop(self) -> Iterator[Path]:
        """Take the lock, and give an empty folder on the same disk for as long as it is held."""
        with self.locked():
            self._workshop.mkdir()
            try:
                yield self._workshop
            finally:
                shutil.rmtree(self._workshop, ignore_errors=True)

    def adopt(self, other: "Store") -> None:
        """Commit the batches and the notes of a store in the workshop, which must cover these."""
        self._staging.mkdir(exist_ok=True)
        for path in [*(batch.path for batch in other.listing()[0]), *other.folder.glob(NOTES)]:
            rename(path, self._staging / path.name)
        self.publish()

    def stage(
        self,
        span: Span,
        tables: dict[str, "pa.Table"],
        sources: dict[str, SourceRecord],
        manifest: Manifest,
    ) -> None:
        """Add a batch to the coming commit. The lock must be held."""
        batch_files.write_batch(self._staging / str(span), tables, sources, manifest)

    def publish(self) -> None:
        """Commit all that is staged, or if this fails, none of it."""
        spans = [span for path in _list(self._staging) if (span := Span.parse(path.name))]
        if not spans:
            return
        last = max(self._head("last_commit"), *(span.last for span in spans))
        head = {"last_commit": last, "format": SCHEMA_VERSION}
        disk.write_file(self._staging / _HEAD, json.dumps(head).encode())
        disk.sync_folder(self._staging)
        rename(self._staging, self._committed)
        disk.sync_folder(self.folder)
        self._tidy()

    def is_tidy(self) -> bool:
        return not (self._committed.exists() or self.listing()[1])

    def tidy_up(self, then: Callable[["Store"], None]) -> None:
        """Finish what a killed writer left, and ``then`` do more under the lock, without waiting.

        A writer that is at work will do that itself, and in a read-only store nobody can.
        """
        with suppress(OSError, ReadOnlyStoreError), self._lock(patience=0):
            self._tidy()
            then(self)

    def _tidy(self) -> None:
        if self._committed.exists():
            # The head sorts last, and so never counts a batch that has yet to arrive.
            for path in sorted(self._committed.iterdir()):
                rename(path, (self._batches if Span.parse(path.name) else self.folder) / path.name)
            disk.sync_folder(self._batches)
            disk.sync_folder(self.folder)
            self._committed.rmdir()
        shutil.rmtree(self._staging, ignore_errors=True)
        waste = self.folder / ".histools-waste"
        for batch in self.listing()[1]:
            # Renamed first, so that other programs never see half of a batch. On Windows a reader
            # can prevent that, which costs nothing but the wait for the next writer.
            with suppress(PermissionError):
                waste.mkdir(exist_ok=True)
                rename(batch.path, waste / batch.path.name)
        shutil.rmtree(waste, ignore_errors=True)


def _is_read_only(folder: Path) -> bool:
    """Batches that are marked so are left alone even by a user who could write to them."""
    # On Windows a user's mark goes on the files. One on a folder is the system's, for other ends.
    marked = islice(folder.glob("*/*"), 1) if os.name == "nt" else [folder]
    with suppress(FileNotFoundError):
        if not all(path.stat().st_mode & 0o222 for path in marked):
            return True
    return not os.access(folder, os.W_OK)


def _list(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise HistoolsError(f"{folder} cannot be read: {error.strerror}.") from None


def merge_sources(batches: list[Batch]) -> dict[str, SourceRecord]:
    sources: dict[str, SourceRecord] = {}
    for batch in batches:
        if batch.manifest.forgets_sources:
            sources = {}
        sources.update(batch.sources())
    return sources

"""Committing batches, and reading them back. The listing of the batch folder is the log."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from histools.errors import HistoolsError
from histools.store.batch import (
    Batch,
    DamagedStoreError,
    Manifest,
    SourceRecord,
    Span,
    Where,
    sync_folder,
    write_batch,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from histools.tables.keys import Admitted, KnownHands
    from histools.tables.schema import Tables


def default_folder() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("HISTOOLS_STORE") or user_data_path("histools", appauthor=False))


class Store:
    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = default_folder() if folder is None else Path(folder)
        self._batches = self.folder / "batches"
        self._staging = self.folder / ".histools-staging"
        self._known: KnownHands | None = None
        self._known_through = 0

    def require(self) -> "Store":
        if not self._batches.is_dir():
            raise HistoolsError(
                f"There is no store at {self.folder}. Run 'histools import PATH' first, "
                "or give the files to read."
            )
        return self

    def listing(self) -> tuple[list[Batch], list[Batch]]:
        """The current batches in order, and those that a later generation has replaced."""
        try:
            paths = list(self._batches.iterdir()) if self._batches.exists() else []
        except OSError as error:
            raise HistoolsError(f"{self._batches} cannot be read: {error.strerror}.") from None
        found = [Batch(path, span) for path in paths if (span := Span.parse(path.name))]
        current: list[Batch] = []
        replaced: list[Batch] = []
        for batch in sorted(found, key=lambda b: (b.span.first, -b.span.last, -b.span.generation)):
            covered = bool(current) and batch.span.last <= current[-1].span.last
            (replaced if covered else current).append(batch)
        return current, replaced

    def gaps(self, batches: list[Batch]) -> list[Batch]:
        """Where batches should be, but are not."""
        ends = [0, *(batch.span.last for batch in batches)]
        spans = [Span(end + 1, b.span.first - 1) for end, b in zip(ends, batches, strict=False)]
        return [Batch(self._batches / str(s), s) for s in spans if s.first <= s.last]

    def log(self) -> list[tuple[Batch, Manifest]]:
        while True:
            batches, _ = self.listing()
            try:
                log = [(batch, batch.manifest()) for batch in batches]
                for gap in self.gaps(batches):
                    raise DamagedStoreError(gap.path, "is missing")
            except DamagedStoreError:
                if self.listing()[0] == batches:
                    raise
            else:
                return log

    def sources(self) -> dict[str, SourceRecord]:
        return merge_sources([manifest for _, manifest in self.log()])

    def read(
        self, columns: Mapping[str, Sequence[str] | None], where: Where | None = None
    ) -> Iterator[dict[str, "pa.Table"]]:
        """The named tables of each batch. Takes no lock, and survives a compaction meanwhile."""
        from histools.tables.schema import without

        done = 0
        given: list[pa.ChunkedArray] = []
        while True:
            log = self.log()
            completed = [key for _, manifest in log for key in manifest.completes]
            try:
                for batch, manifest in log:
                    if batch.span.last <= done:
                        continue
                    unwanted = completed
                    if batch.span.first <= done:
                        unwanted = completed + [key for keys in given for key in keys.to_pylist()]
                    tables = {
                        name: without(batch.read(name, manifest, wanted, where), unwanted)
                        for name, wanted in columns.items()
                    }
                    given.append(tables["hands"]["hand_key"])
                    done = batch.span.last
                    yield tables
            except DamagedStoreError:
                if batch in self.listing()[0]:
                    raise
            else:
                return

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Become the only writer, and clear what an interrupted one left behind."""
        from filelock import FileLock

        try:
            self._batches.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".histools-lock"):
                self._tidy()
                try:
                    yield
                finally:
                    self._tidy()
        except OSError as error:
            raise HistoolsError(
                f"The store at {self.folder} cannot be written: {error.strerror or error}. "
                "What it held is safe; run the command again once that is mended."
            ) from None

    def _tidy(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)
        for batch in self.listing()[1]:
            # Renamed first, so that other programs never see half of a batch.
            self._staging.mkdir(exist_ok=True)
            batch.path.rename(self._staging / f"old-{batch.span}")
        shutil.rmtree(self._staging, ignore_errors=True)

    def commit(self, parts: list["Tables"], sources: dict[str, SourceRecord]) -> "Admitted":
        """Add the hands that are new, all or none of them."""
        from histools.tables.keys import KEY_COLUMNS, KnownHands

        with self.locked():
            log = self.log()
            # If the commit fails, what was learnt here must not outlive it.
            known, self._known = self._known, None
            if known is None:
                known, self._known_through = KnownHands(), 0
            for batch, manifest in log:
                if batch.span.last > self._known_through:
                    known.learn(batch.read("hands", manifest, KEY_COLUMNS))
            number = log[-1][0].span.last if log else 0
            admitted = known.admit(parts)
            recorded = merge_sources([manifest for _, manifest in log]) if sources else {}
            sources = {path: r for path, r in sources.items() if recorded.get(path) != r}
            if admitted.tables.hands.num_rows or sources:
                number += 1
                manifest = Manifest(sources=sources, completes=admitted.completes)
                self.put(Span(number, number), admitted.tables, manifest)
            self._known, self._known_through = known, number
            return admitted

    def put(self, span: Span, tables: "Tables", manifest: Manifest) -> None:
        """Commit a batch. The lock must be held."""
        staged = self._staging / str(span)
        write_batch(staged, tables, manifest)
        staged.rename(self._batches / str(span))
        sync_folder(self._batches)


def merge_sources(manifests: list[Manifest]) -> dict[str, SourceRecord]:
    sources: dict[str, SourceRecord] = {}
    for manifest in manifests:
        if manifest.forgets_sources:
            sources = {}
        sources.update(manifest.sources)
    return sources

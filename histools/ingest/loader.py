"""Reading files into a store, for the command line and for Python alike."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from histools.core.progress import ProgressDisplay, no_display
from histools.formats.files.sources import Source, text_bytes
from histools.ingest import drops
from histools.ingest.importer import Importer
from histools.store.store import Store
from histools.workers.executors import Workers, start_workers

# Kept text is about this many times the size of the files that hold it.
_COMPRESSION = 4
_TEXT = "<text>"


def run_import(
    importer: Importer,
    sources: list[Source],
    jobs: int | None = None,
    scheduler: str | None = None,
    remark: Callable[[str], None] = lambda _: None,
    display: ProgressDisplay = no_display,
) -> None:
    with (
        start_workers(text_bytes(sources), jobs, scheduler, remark) as workers,
        display("Reading hands", sum(source.size for source in sources)) as progress,
    ):
        importer.run(sources, workers, progress)


@contextmanager
def text_as_source(importer: Importer, text: str | None) -> Iterator[list[Source]]:
    """To a store, a string is a drop of one file, so it can be mended and taken out likewise."""
    with tempfile.TemporaryDirectory(prefix="histools-") as folder:
        file = Path(folder) / "text"
        file.write_bytes((text or "").encode("utf-8", "replace"))
        files = {} if text is None else {_TEXT: file}
        if not importer.store.is_temporary:
            files = drops.name_files(importer.register.records, files)
        yield [importer.register.dropped(origin, file) for origin, file in files.items()]


@contextmanager
def workers_for(
    store: Store, jobs: int | None = None, remark: Callable[[str], None] = lambda _: None
) -> Iterator[Workers]:
    """Enough to read a whole store's text again."""
    size = sum(file.stat().st_size for batch in store.listing()[0] for file in batch.path.glob("*"))
    with start_workers(_COMPRESSION * size, jobs, remark=remark) as workers:
        yield workers


def temporary_store() -> Store:
    """A store that is removed once nothing refers to it."""
    store = Store(Path(tempfile.mkdtemp(prefix="histools-")))
    store.is_temporary = True
    weakref.finalize(store, shutil.rmtree, store.folder, ignore_errors=True)
    return store

"""Reading files into a store, for the command line and for Python alike."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from histools.core.progress import ProgressDisplay, no_display
from histools.formats.files.sources import Source, text_bytes
from histools.ingest.importer import Importer
from histools.store.store import Store
from histools.workers.executors import Workers, start_workers

# Kept text is about this many times the size of the files that hold it.
_COMPRESSION = 4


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

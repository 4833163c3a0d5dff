"""``histools import``."""

import gc
import time
from pathlib import Path

import click

from histools.cli import options
from histools.cli.render.tally import remark_on_owners, remark_on_tally
from histools.cli.render.terminal import progress_bar, remark, say
from histools.cli.upgrade import open_store
from histools.core.errors import HistoolsError
from histools.formats.files.sources import STANDARD_INPUT, Source
from histools.ingest.importer import Importer, Tally
from histools.ingest.loader import run_import
from histools.rules.houses import House
from histools.tally_words import changes, counts


@click.command("import")
@options.paths
@options.store
@options.reading
@options.workers
@click.option("--watch", is_flag=True, help="Go on taking hands as they are played, until Ctrl-C.")
def import_(
    paths: tuple[str, ...],
    store: Path | None,
    house: House | None,
    encoding: str | None,
    jobs: int | None,
    scheduler: str | None,
    watch: bool,
) -> None:
    """Check hands and keep them in the store.

    Importing a file again adds nothing, but a hand that you have mended in it replaces the earlier
    reading, wherever the file has gone. Nothing is destroyed: see 'histools store restore'. Illegal
    hands are kept and flagged. An import can be interrupted, and run again.
    """
    if watch and STANDARD_INPUT in paths:
        raise HistoolsError("--watch follows files and folders, not standard input.")
    # A batch's readings outlive many collections, each of which would search them in vain.
    gc.set_threshold(500_000)
    importer = Importer(open_store(store), house, encoding)
    sources = [source for path in paths for source in importer.register.find(path)]
    changed = importer.changed(sources)
    run_import(importer, changed, jobs, scheduler, remark, progress_bar)
    if not watch:
        importer.require_hands()
    remark_on_tally(importer.tally)
    if changed:
        remark_on_owners(importer.store)
    say(counts(importer.tally))
    if watch:
        _watch(importer, paths, sources)
    else:
        remark(f"The store is {importer.store.folder}")


def _watch(importer: Importer, paths: tuple[str, ...], sources: list[Source]) -> None:
    # It loads pyarrow, which an import of nothing new does without.
    from histools.ingest.watcher import Watcher

    importer.tally, watcher = Tally(), Watcher(importer, paths, sources)
    remark(f"Watching for new hands; Ctrl-C stops. The store is {importer.store.folder}")
    try:
        while True:
            time.sleep(1)
            watcher.poll()
            tally = watcher.news()
            if tally.new or tally.faults or any(changes(tally)):
                remark_on_tally(tally)
                say(counts(tally))
    except KeyboardInterrupt:
        remark("Stopped.")

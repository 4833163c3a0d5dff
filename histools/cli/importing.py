"""``histools import``."""

from pathlib import Path

import click

from histools.cli import options
from histools.cli.loading import remark_on_files, run_import
from histools.cli.terminal import remark, say
from histools.errors import HistoolsError
from histools.formats.sources import STANDARD_INPUT, Source, find_sources
from histools.ingest.importing import Importer, Tally
from histools.rules.houses import House
from histools.store.store import Store
from histools.text import counted

_MOST_CONFLICTS_NAMED = 20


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

    Importing a file again adds nothing. Illegal hands are kept and flagged. An import can be
    interrupted at any moment, and run again.
    """
    if watch and STANDARD_INPUT in paths:
        raise HistoolsError("--watch follows files and folders, not standard input.")
    importer = Importer(Store(store), house, encoding)
    sources = find_sources(paths)
    run_import(importer, importer.changed(sources), jobs, scheduler)
    if not watch:
        importer.require_hands()
    _remarks(importer.tally)
    say(_counts(importer.tally))
    if watch:
        _watch(importer, paths, sources)
    else:
        remark(f"The store is {importer.store.folder}")


def _counts(tally: Tally) -> str:
    others = (f"{tally.verdicts[name]:,} {name}" for name in ("illegal", "unreadable", "skipped"))
    return f"{tally.new:,} new, {tally.duplicate:,} duplicate, {', '.join(others)}"


def _remarks(tally: Tally) -> None:
    for file, finding in tally.faults:
        remark(f"{file}:{finding.line}: {finding.code}: {finding.message}")
    if tally.verdicts["illegal"] + tally.verdicts["unreadable"] > len(tally.faults):
        remark("'histools validate PATH' explains every illegal and unreadable hand.")
    for file, line, hand_id in tally.conflicts[:_MOST_CONFLICTS_NAMED]:
        remark(f"{file}:{line}: hand {hand_id} differs from the stored one, which is kept")
    if more := tally.conflicts[_MOST_CONFLICTS_NAMED:]:
        remark(f"{counted(len(more), 'more hand')} differ from the stored ones likewise.")
    remark_on_files(tally.passed_over, tally.files_without_hands)


def _watch(importer: Importer, paths: tuple[str, ...], sources: list[Source]) -> None:
    from histools.ingest.watching import Watcher

    def after_poll() -> None:
        tally, importer.tally = importer.tally, Tally()
        if tally.new or tally.faults or tally.conflicts:
            _remarks(tally)
            say(_counts(tally))

    importer.tally = Tally()
    remark(f"Watching for new hands; Ctrl-C stops. The store is {importer.store.folder}")
    try:
        Watcher(importer, paths, sources).run(after_poll)
    except KeyboardInterrupt:
        remark("Stopped.")

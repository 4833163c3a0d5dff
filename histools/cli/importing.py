"""``histools import``."""

import gc
from collections.abc import Iterator
from pathlib import Path

import click

from histools.cli import options
from histools.cli.inputs import remark_on_files, remark_on_owners
from histools.cli.terminal import progress_bar, remark, say
from histools.cli.upgrading import open_store
from histools.core.errors import HistoolsError
from histools.core.text import counted
from histools.formats.files.sources import STANDARD_INPUT, Source
from histools.ingest.importer import Importer, Tally
from histools.ingest.loader import run_import
from histools.rules.houses import House

_MOST_HANDS_NAMED = 20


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
    _remarks(importer.tally)
    if changed:
        remark_on_owners(importer.store)
    say(_counts(importer.tally))
    if watch:
        _watch(importer, paths, sources)
    else:
        remark(f"The store is {importer.store.folder}")


def _counts(tally: Tally) -> str:
    counts = {"new": tally.new, "duplicate": tally.duplicate}
    counts |= {name: tally.verdicts[name] for name in ("illegal", "unreadable", "skipped")}
    rare = {"unfinished": tally.verdicts["unfinished"], "corrected": len(tally.corrected)}
    counts |= {name: count for name, count in rare.items() if count}
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _remarks(tally: Tally) -> None:
    for file, finding in dict.fromkeys(tally.faults):
        remark(f"{file}:{finding.line}: {finding.code}: {finding.message}")
    if tally.verdicts["illegal"] + tally.verdicts["unreadable"] > len(tally.faults):
        remark("'histools validate PATH' explains every illegal and unreadable hand.")
    for sentence in [*_changes(tally), *tally.guesses.sentences()]:
        remark(sentence)
    remark_on_files(tally.passed_over, tally.files_without_hands)


def _changes(tally: Tally) -> Iterator[str]:
    """All that the line of counts leaves out."""
    for new in tally.corrected[:_MOST_HANDS_NAMED]:
        place = f"{new.file}:{new.line}"
        yield f"{place}: hand {new.hand_id} was corrected, and replaces the earlier reading"
    if more := tally.corrected[_MOST_HANDS_NAMED:]:
        yield f"Corrected {counted(len(more), 'more hand')} likewise."
    for old in tally.set_aside[:_MOST_HANDS_NAMED]:
        yield f"{old.file}: hand {old.hand_id} is no longer there, and was set aside"
    if tally.set_aside:
        hands = counted(len(tally.set_aside), "typed hand")
        yield f"Set aside {hands} in all; 'histools store restore' brings any back, with its note."
    for new, old in tally.doubled[:_MOST_HANDS_NAMED]:
        yield (
            f"{new.file}:{new.line}: hand {new.hand_id} was changed, and also counts as it still "
            f"stands at {old.file}:{old.line}; if they are one hand, remove that"
        )
    for rival, main in tally.conflicts[:_MOST_HANDS_NAMED]:
        yield (
            f"{rival.file}:{rival.line}: hand {rival.hand_id} differs from the one at "
            f"{main.file}:{main.line}, which counts"
        )
    if tally.conflicts:
        yield f"'histools store conflicts' lists {counted(len(tally.conflicts), 'such conflict')}."
    if tally.merged:
        yield f"Merged another player's view into {counted(tally.merged, 'hand')}."
    for main, error in tally.contradicted[:_MOST_HANDS_NAMED]:
        yield (
            f"{main.file}:{main.line}: hand {main.hand_id} is illegal once its views are put "
            f"together: {error.code}: {error.message}"
        )
    if more_views := tally.contradicted[_MOST_HANDS_NAMED:]:
        yield f"The views of {counted(len(more_views), 'more hand')} disagree likewise."
    if tally.judged_anew:
        yield f"Judged {counted(tally.judged_anew, 'stored hand')} anew by these rules."
    if tally.held_back:
        hands = counted(tally.held_back, "hand")
        yield f"Left out {hands} in favour of another text; see 'histools store restore'."
    if left_out := tally.left_out.total():
        hands = counted(left_out, "hand")
        yield f"Left out {hands} that you removed; see 'histools store restore'."
    if tally.summaries:
        summaries = counted(tally.summaries, "tournament summary", "tournament summaries")
        yield f"Read {summaries}, {tally.new_summaries:,} new."


def _watch(importer: Importer, paths: tuple[str, ...], sources: list[Source]) -> None:
    from histools.ingest.watcher import Watcher

    def after_poll(tally: Tally) -> None:
        if tally.new or tally.faults or any(_changes(tally)):
            _remarks(tally)
            say(_counts(tally))

    importer.tally = Tally()
    remark(f"Watching for new hands; Ctrl-C stops. The store is {importer.store.folder}")
    try:
        Watcher(importer, paths, sources).run(after_poll)
    except KeyboardInterrupt:
        remark("Stopped.")

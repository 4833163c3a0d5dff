"""Getting the hands that a command is to work on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from histools import api
from histools.cli.options import refuse_reading_options
from histools.cli.render.tally import remark_on_files
from histools.cli.render.terminal import progress_bar, remark
from histools.cli.typos import check_stray_words
from histools.cli.upgrade import open_store
from histools.core.progress import Progress
from histools.dataset import view_of
from histools.formats.files.sources import find_sources
from histools.ingest.importer import Importer
from histools.ingest.loader import run_import, temporary_store
from histools.ingest.play import refuse_during_play
from histools.query.view import View
from histools.rules.houses import House
from histools.store.notes import Notes
from histools.store.store import Store
from histools.study.statistics import regulars


@contextmanager
def bar_until_play(description: str, size: int | None) -> Iterator[Progress]:
    """For the engine's work, which must stop if a poker client is opened meanwhile."""
    with progress_bar(description, size) as progress:

        def advance(amount: int) -> None:
            refuse_during_play()
            progress(amount)

        yield advance


def open_store_view(folder: Path | None) -> View:
    return view_of(api.dataset_of(open_store(folder).require(), progress_bar))


def open_view(
    paths: Sequence[str],
    store: Path | None,
    house: House | None,
    encoding: str | None,
    where: Sequence[str] = (),
    everyone: bool | None = None,
    min_hands: int = 0,
    summaries_suffice: bool = False,
    **filters: Any,
) -> View:
    """The PATHs or else the store, through the filters.

    A command that has ``everyone`` is about the user unless that is set, or players are chosen.
    """

    check_stray_words(paths)
    if not paths:
        refuse_reading_options(house, encoding)
    dataset = api.dataset_of(
        temporary_store() if paths else open_store(store).require(), progress_bar
    )
    view_of(dataset).database.before_values.insert(0, lambda _: refuse_during_play())
    # A mistyped filter is better caught before a long read than after it.
    dataset = dataset.filter(**filters | {"player": None})
    for expression in where:
        dataset = dataset.where(expression)
    if paths:
        importer = Importer(view_of(dataset).store, house, encoding)
        run_import(importer, find_sources(paths), remark=remark, display=progress_bar)
        importer.require_hands(or_summaries=summaries_suffice)
        remark_on_files(importer.tally.passed_over, importer.tally.files_without_hands)
        for sentence in importer.tally.guesses.sentences():
            remark(sentence)
        _use_people_of(Store(store), view_of(dataset))
    view = view_of(dataset.filter(player=filters.get("player")))
    if everyone is False:
        view = view.of_you_unless_chosen()
    return regulars(view, min_hands)


def _use_people_of(store: Store, files: View) -> None:
    """Who is who holds for PATHs too, unless all of them are other people's histories."""
    of_the_files, files.database.people = files.database.people, Notes(store.folder)
    who = files.identities()
    if not who.knows_only_the_files and who.owners and {*who.owners}.isdisjoint(who.yours):
        files.database.people = of_the_files

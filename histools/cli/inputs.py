"""Getting the hands that a command is to work on, and saying what was left out."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from histools import api
from histools.cli.terminal import progress_bar, remark
from histools.cli.typos import check_stray_words
from histools.cli.upgrading import open_store
from histools.core.errors import HistoolsError
from histools.core.text import counted
from histools.formats.files.sources import find_sources
from histools.formats.read import PassedOver
from histools.ingest.importer import Importer
from histools.ingest.loader import run_import, temporary_store
from histools.rules.houses import House
from histools.store.notes import Name, Notes
from histools.store.store import Store

if TYPE_CHECKING:
    from histools.query.fields import Field
    from histools.query.view import View
    from histools.study.caveats import Caveat

_MOST_FILES_NAMED = 20


def remark_on_files(named: list[PassedOver], count: int) -> None:
    for file in named[:_MOST_FILES_NAMED]:
        remark(str(file))
    if others := count - len(named[:_MOST_FILES_NAMED]):
        remark(f"Passed over {counted(others, 'other file' if named else 'file')} without hands.")


def refuse_reading_options(house: House | None, encoding: str | None) -> None:
    if house or encoding:
        raise HistoolsError(
            "--rules and --encoding apply to files, and no PATH is given. To judge stored hands "
            "anew, import their files with --rules, or run 'histools store rebuild --rules ...'."
        )


def open_store_view(folder: Path | None) -> "View":
    from histools.dataset import view_of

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
) -> "View":
    """The PATHs or else the store, through the filters.

    A command that has ``everyone`` is about the user unless that is set, or players are chosen.
    """
    from histools.dataset import view_of
    from histools.study.statistics import regulars

    check_stray_words(paths)
    if not paths:
        refuse_reading_options(house, encoding)
    dataset = api.dataset_of(
        temporary_store() if paths else open_store(store).require(), progress_bar
    )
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


def _use_people_of(store: Store, files: "View") -> None:
    """Who is who holds for PATHs too, unless all of them are other people's histories."""
    of_the_files, files.database.people = files.database.people, Notes(store.folder)
    who = files.identities()
    if not who.knows_only_the_files and who.owners and {*who.owners}.isdisjoint(who.yours):
        files.database.people = of_the_files


def remark_on(caveats: Iterable["Caveat"]) -> None:
    for caveat in caveats:
        remark(str(caveat))


def remark_on_owners(store: Store) -> None:
    """After an import, and so without the index, which the next question will make."""
    from histools.query.identity import Identities
    from histools.store.owners import owners
    from histools.study.caveats import NewOwners, OwnersApart

    found = {Name(*owner): 0 for owner in store.steadily(owners)}
    who = Identities(Notes(store.folder).players(), lambda: found)
    if who.has_said_who and who.unasked:
        remark_on([NewOwners(who.unasked)])
    elif who.persons(who.unasked)[1:]:
        remark_on([OwnersApart(who.unasked)])


def remark_on_answer(view: "View", *, is_empty: bool, by: Sequence["Field"] = ()) -> None:
    from histools.study.caveats import caveats, why_empty

    remark_on(caveats(view, by))
    if is_empty:
        remark(str(why_empty(view)))


def remark_on_hands(view: "View") -> bool:
    """For a command that has yet to work out its answer. Returns whether any hand counts."""
    is_empty = view.is_empty()
    remark_on_answer(view, is_empty=is_empty)
    return not is_empty

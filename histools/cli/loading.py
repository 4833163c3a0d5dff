"""Getting the hands that a command is to work on, and saying what was left out."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from histools import api
from histools.cli.terminal import progress_bar, remark
from histools.errors import HistoolsError
from histools.formats.reading import PassedOver
from histools.formats.sources import Source, find_sources, text_bytes
from histools.ingest.executors import start_workers
from histools.ingest.importing import Importer
from histools.rules.houses import House
from histools.text import counted, listed

if TYPE_CHECKING:
    from histools.dataset import Dataset

_MOST_FILES_NAMED = 20


def run_import(
    importer: Importer, sources: list[Source], jobs: int | None = None, scheduler: str | None = None
) -> None:
    size = sum(source.size for source in sources)
    with (
        start_workers(text_bytes(sources), jobs, scheduler, remark) as workers,
        progress_bar("Reading hands", size) as progress,
    ):
        importer.run(sources, workers, progress)


def remark_on_files(named: list[PassedOver], count: int) -> None:
    for file in named[:_MOST_FILES_NAMED]:
        remark(str(file))
    if others := count - len(named[:_MOST_FILES_NAMED]):
        files = counted(others, "other file" if named else "file")
        remark(f"Passed over {files} without hands, such as tournament summaries.")


def refuse_reading_options(house: House | None, encoding: str | None) -> None:
    if house or encoding:
        raise HistoolsError(
            "--rules and --encoding apply to files, and no PATH is given. "
            "To judge the store anew, run 'histools store rebuild --rules ...'."
        )


def open_dataset(
    paths: Sequence[str],
    store: Path | None,
    house: House | None,
    encoding: str | None,
    **filters: Any,
) -> "Dataset":
    from histools.dataset import Dataset, View

    if not paths:
        refuse_reading_options(house, encoding)
        return api.open_store(store).filter(**filters)
    importer = Importer(api.temporary_store(), house, encoding)
    dataset = Dataset(View(importer.store))
    # A mistyped filter is better caught before a long read than after it.
    dataset.filter(**filters | {"player": None})
    run_import(importer, find_sources(paths))
    importer.require_hands()
    remark_on_files(importer.tally.passed_over, importer.tally.files_without_hands)
    return dataset.filter(**filters)


def remark_on_left_out(dataset: "Dataset") -> bool:
    """Returns whether any hand counts."""
    from histools.dataset import view_of

    view = view_of(dataset)
    verdicts = view.verdicts()
    out = ["unreadable"] if view.filter.include_illegal else ["illegal", "unreadable"]
    if parts := [counted(verdicts.pop(v), f"{v} hand") for v in out if verdicts[v]]:
        hint = " Use --include-illegal to count the illegal." if "illegal" in parts[0] else ""
        remark(f"Left out: {listed(parts)}.{hint}")
    if not verdicts.total():
        remark("No hands match." if view.filter != type(view.filter)() else "No stud hands count.")
    return bool(verdicts.total())

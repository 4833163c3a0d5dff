"""A thread that changes the store when it is told to, and follows folders in between."""

import logging
import os
import shutil
import threading
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from histools.core.errors import HistoolsError
from histools.core.progress import ProgressDisplay, no_display
from histools.formats.files.sources import Source
from histools.ingest import drops
from histools.ingest.importer import Importer, Tally
from histools.ingest.loader import run_import
from histools.ingest.play import Arrivals
from histools.rules.houses import House
from histools.store import origins
from histools.store.store import Store

if TYPE_CHECKING:
    from histools.ingest.watcher import Watcher
    from histools.store.removal import Choice, Effect

# A finished hand is taken at the second poll after it was written.
_LEAST_PAUSE, _LONGEST_PAUSE = 0.3, 1.0
_PAUSE_PER_POLL = 5
_PAUSE_AFTER_TROUBLE, _PATIENCE_AT_THE_END = 10, 5
_OWN_FAULT = "The import failed, through a fault of histools' own."


@dataclass
class Intake:
    """What one import brought, and what it left out."""

    tally: Tally = field(default_factory=Tally)
    problems: list[Exception] = field(default_factory=list)


class Change(NamedTuple):
    """What was taken out or brought back."""

    choice: "Choice"
    effect: "Effect"
    is_removal: bool
    # The folders that were followed until then.
    stopped: Collection[str] = ()


News = Intake | Change
_Order = Callable[[], News | None]


class Follower:
    """Its methods may be called from any thread, and return at once."""

    def __init__(
        self,
        store: Store,
        house: House | None = None,
        encoding: str | None = None,
        display: ProgressDisplay = no_display,
    ) -> None:
        self._store, self._house, self._encoding = store, house, encoding
        self._display = display
        self.paths: tuple[str, ...] = ()
        self.news: News | None = None
        self.arrivals = Arrivals()
        # Why following has stopped for now, if it has.
        self.trouble: Exception | None = None
        self._orders: SimpleQueue[_Order | None] = SimpleQueue()
        self._unfinished = 0
        self._change = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="follower", daemon=True)
        self._thread.start()

    def follow(self, paths: Iterable[str], *, quietly: bool = False) -> None:
        """From now on follow these and no others. The news is of those that are new."""
        before, self.paths = self.paths, tuple(paths)
        added = [path for path in self.paths if path not in before]
        self._order(partial(self._import_paths, added) if added and not quietly else lambda: None)

    def gone(self) -> list[str]:
        """The followed folders that are no longer there."""
        return [path for path in self.paths if not os.path.exists(path)]  # noqa: PTH110 - never raises

    def take(self, files: Callable[[], Mapping[str, Path]], scrap: Path) -> None:
        """Import a drop, given by its files' names, and then delete the folder that they lie in."""
        self._order(partial(self._import_drop, files, scrap))

    def decode(self, files: Collection[str], encoding: str) -> None:
        """Read these files again, in an encoding that stays with them."""
        self._order(partial(self._import_again, files, encoding))

    def take_out(self, choice: "Choice", stopped: Collection[str] = ()) -> None:
        from histools.ingest.withdrawal import take_out

        self._order(lambda: Change(choice, take_out(self._store, choice), True, stopped))

    def bring_back(self, choice: "Choice") -> None:
        from histools.ingest.withdrawal import bring_back

        self._order(lambda: Change(choice, bring_back(self._store, choice), False))

    def is_importing(self, patience: float = 0) -> bool:
        with self._change:
            return not self._change.wait_for(lambda: not self._unfinished, patience)

    def stop(self) -> None:
        """An import that takes longer is left to end with the process, which the store survives."""
        self._orders.put(None)
        self._thread.join(_PATIENCE_AT_THE_END)

    def _order(self, order: _Order) -> None:
        with self._change:
            self._unfinished += 1
        self._orders.put(order)

    def _run(self) -> None:
        watcher, pause = None, None
        while True:
            try:
                order = self._orders.get(timeout=pause)
            except Empty:
                watcher, pause = self._attempt(watcher)
                continue
            if order is None:
                return
            try:
                self.news = order() or self.news
            except Exception as error:
                self.news = Intake(problems=[_for_the_user(error)])
            watcher, pause = self._attempt(None)
            with self._change:
                self._unfinished -= 1
                self._change.notify_all()

    def _attempt(self, watcher: "Watcher | None") -> tuple["Watcher | None", float | None]:
        """Poll, or without a watcher catch up. Returns it, and the pause before its turn."""
        began, pause = time.monotonic(), _LEAST_PAUSE
        try:
            if watcher:
                watcher.poll(self.arrivals.look_at)
                pause = max(pause, _PAUSE_PER_POLL * (time.monotonic() - began))
            else:
                watcher = self._watch()
        except Exception as error:
            self.trouble = _for_the_user(error)
            return None, _PAUSE_AFTER_TROUBLE if self.paths else None
        self.trouble, tally = None, watcher.news()
        if tally.corrected or tally.set_aside or tally.doubled or tally.twins:
            self.news = Intake(tally)
        return watcher, min(pause, _LONGEST_PAUSE) if self.paths else None

    def _watch(self) -> "Watcher":
        from histools.ingest.watcher import Watcher

        importer, paths = self._importer(), self.paths
        sources = importer.register.find_those_there(paths)
        self.arrivals.look_at(sources)
        run_import(importer, importer.changed(sources), display=self._display)
        return Watcher(importer, paths, sources)

    def _importer(self, encoding: str | None = None) -> Importer:
        return Importer(self._store, self._house, encoding or self._encoding)

    def _import_paths(self, paths: list[str]) -> Intake:
        importer, problems = self._importer(), list[Exception]()
        sources: list[Source] = []
        for path in paths:
            try:
                found = importer.register.find(path)
            except HistoolsError as error:
                problems.append(error)
                continue
            if not found:
                problems.append(HistoolsError(f"{path} has no files in it yet."))
            sources += found
        self.arrivals.look_at(sources)
        return self._import(importer, sources, problems, importer.changed)

    def _import_drop(self, files: Callable[[], Mapping[str, Path]], scrap: Path) -> Intake:
        importer = self._importer()
        try:
            named = drops.name_files(importer.register.records, files())
            sources = [importer.register.dropped(origin, path) for origin, path in named.items()]
            intake = self._import(importer, sources, [])
            drops.keep_those_in_doubt(self._store, importer.register.records, named)
        finally:
            shutil.rmtree(scrap, ignore_errors=True)
        return intake

    def _import_again(self, files: Collection[str], encoding: str) -> Intake:
        importer, problems = self._importer(encoding), list[Exception]()
        sources: list[Source] = []
        for origin in files:
            try:
                if origins.drop_of(origin):
                    sources.append(
                        importer.register.dropped(origin, drops.kept(self._store, origin))
                    )
                else:
                    sources += importer.register.find(origin, as_given=False)
            except HistoolsError:
                problems.append(
                    HistoolsError(f"{origin} is no longer there. Import it again first.")
                )
        return self._import(importer, sources, problems)

    def _import(
        self,
        importer: Importer,
        sources: list[Source],
        problems: list[Exception],
        worth_reading: Callable[[list[Source]], list[Source]] = list,
    ) -> Intake:
        run_import(importer, worth_reading(sources), display=self._display)
        try:
            if sources:
                importer.require_hands()
        except HistoolsError as error:
            problems.append(error)
        return Intake(importer.tally, problems)


def _for_the_user(error: Exception) -> Exception:
    if isinstance(error, HistoolsError | OSError):
        return error
    logging.getLogger(__name__).error("The import failed.", exc_info=error)
    return HistoolsError(_OWN_FAULT)

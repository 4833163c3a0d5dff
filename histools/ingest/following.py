"""Importing in a thread of its own, which then follows folders for as long as it runs."""

import logging
import shutil
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple

from histools.errors import HistoolsError
from histools.formats.sources import Source, find_sources
from histools.ingest.importing import Importer, Tally
from histools.ingest.loading import run_import
from histools.progress import ProgressDisplay, no_display
from histools.rules.houses import House
from histools.store.store import Store

if TYPE_CHECKING:
    from histools.ingest.watching import Watcher

# A finished hand is taken at the second poll after it was written.
_LEAST_PAUSE, _LONGEST_PAUSE = 0.3, 1.0
_PAUSE_PER_POLL = 5
_PAUSE_AFTER_TROUBLE = 10


@dataclass
class Intake:
    """What one import brought, and what it left out."""

    tally: Tally = field(default_factory=Tally)
    problems: list[str] = field(default_factory=list)


class _Order(NamedTuple):
    # Gives the files to read besides the followed folders.
    files: Callable[[], Iterable[Path]] = tuple
    # A folder to delete afterwards.
    scrap: Path | None = None


class Follower:
    """Its methods may be called from any thread, and return at once."""

    def __init__(
        self,
        store: Store,
        house: House | None = None,
        encoding: str | None = None,
        display: ProgressDisplay = no_display,
    ) -> None:
        self._new_importer = partial(Importer, store, house, encoding)
        self._display = display
        self.paths: tuple[str, ...] = ()
        self.intake: Intake | None = None
        # Why following has stopped for now, if it has.
        self.trouble: str | None = None
        self._orders: SimpleQueue[_Order | None] = SimpleQueue()
        self._unfinished = 0
        self._change = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="follower", daemon=True)
        self._thread.start()

    def follow(self, paths: Iterable[str]) -> None:
        """Import these, and from then on follow them and no others."""
        self.paths = tuple(paths)
        self._order(_Order())

    def take(self, files: Callable[[], Iterable[Path]], scrap: Path) -> None:
        """Import some files once, and then delete the folder that they were put in."""
        self._order(_Order(files, scrap))

    def is_importing(self, patience: float = 0) -> bool:
        with self._change:
            return not self._change.wait_for(lambda: not self._unfinished, patience)

    def stop(self, patience: float = 5) -> None:
        """An import that takes longer is left to end with the process, which the store survives."""
        self._orders.put(None)
        self._thread.join(patience)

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
                watcher, pause = self._attempt(watcher, None)
                continue
            if order is None:
                return
            watcher, pause = self._attempt(None, order)
            if order.scrap:
                shutil.rmtree(order.scrap, ignore_errors=True)
            with self._change:
                self._unfinished -= 1
                self._change.notify_all()

    def _attempt(
        self, watcher: "Watcher | None", order: _Order | None
    ) -> tuple["Watcher | None", float | None]:
        """Poll, or without a watcher import. Returns the watcher, and the pause before its turn."""
        began, pause = time.monotonic(), _LEAST_PAUSE
        try:
            if watcher:
                watcher.poll()
                pause = max(pause, _PAUSE_PER_POLL * (time.monotonic() - began))
            else:
                watcher = self._import(order or _Order())
        except (HistoolsError, OSError) as error:
            self.trouble = str(error)
        except Exception:
            logging.getLogger(__name__).exception("The import failed.")
            self.trouble = "The import failed, through a fault of histools' own."
        else:
            self.trouble = None
            return watcher, min(pause, _LONGEST_PAUSE) if self.paths else None
        return None, _PAUSE_AFTER_TROUBLE if self.paths else None

    def _import(self, order: _Order) -> "Watcher":
        from histools.ingest.watching import Watcher

        importer, intake, paths = self._new_importer(), Intake(), self.paths
        followed: list[Source] = []
        for path in paths:
            try:
                followed += find_sources([path])
            except HistoolsError as error:
                intake.problems.append(str(error))
        given = find_sources(order.files())
        sources = importer.changed(followed)
        if given:
            # What the folders held already is no news beside these files.
            importer.tally = Tally()
        run_import(importer, sources + given, display=self._display)
        if followed or given:
            try:
                importer.require_hands()
            except HistoolsError as error:
                intake.problems.append(str(error))
        intake.tally, importer.tally = importer.tally, Tally()
        self.intake = intake
        return Watcher(importer, paths, followed)

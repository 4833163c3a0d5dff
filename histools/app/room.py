"""One store as the app holds it open: its database, its imports and its answers so far."""

import tempfile
from collections.abc import Hashable, Sequence
from contextlib import suppress
from datetime import date
from functools import partial
from pathlib import Path
from threading import Event, Lock

from histools.app import jobs
from histools.app.jobs import Jobs, Meter, NotYetError
from histools.app.lookout import Lookout
from histools.app.reviewer import Reviewer
from histools.core.errors import HistoolsError
from histools.ingest.follower import Follower
from histools.ingest.loader import temporary_store
from histools.migrations.gate import up_to_date
from histools.query.database import Database
from histools.query.view import View
from histools.rules.houses import House
from histools.simulate.sittings import simulate
from histools.store import origins
from histools.store.batch import steady
from histools.store.notes import Notes
from histools.store.removal import Choice
from histools.store.store import Store

# How long a request waits for its answer, before it shows the progress instead.
PATIENCE_SECONDS = 2.0
_SAMPLE_HANDS, _SAMPLE_SEED = 1_500, 6


class Room:
    def __init__(
        self,
        store: Store,
        paths: Sequence[str] = (),
        house: House | None = None,
        encoding: str | None = None,
    ) -> None:
        """``paths`` are read in place of the store's hands. The notes are the store's even so."""
        self.home, self.store = store, temporary_store() if paths else store
        self.database = Database(self.store, jobs.display)
        self.notes = self.database.notes = Notes(store.folder)
        self.jobs, self.importing = Jobs(), Meter("Reading hands")
        self.follower = Follower(self.store, house, encoding, self.importing.display)
        self.lookout = Lookout(self.follower.arrivals)
        self.reviewer = Reviewer(self.view, self._whose_hands, self._must_rest)
        self.database.before_values.append(self._refuse_during_play)
        self.is_samples = False
        # How often the user has changed something in the app that its pages may show.
        self.writes = 0
        # Set when the user quits.
        self.leaving = Event()
        self._samples: Room | None = None
        self._lock = Lock()
        # With damaged notes the app must still start, to offer the way back.
        with suppress(HistoolsError):
            self.follower.follow(paths or self.notes.folders())

    def view(self, *, decisions: bool = False) -> View:
        """The whole store, once it is indexed. ``decisions`` is for questions about actions."""
        is_read_whole = self.store.is_temporary or self.is_samples or not self.hands_state()
        if is_read_whole and self.follower.is_importing(PATIENCE_SECONDS / 2):
            raise NotYetError(self.importing)
        for table in ("seats", "decisions")[: 1 + decisions]:
            # One job, so that pages which are opened together do not each make the index.
            index = partial(self._index, table)
            self.jobs.answer(
                "Indexing hands", table, self.hands_state(), index, PATIENCE_SECONDS * 0.75
            )
        return View(self.database)

    @steady
    def _index(self, table: str) -> None:
        View(self.database).sql().table(table)

    def _must_rest(self) -> bool:
        return bool(self.lookout.play()) or self.follower.is_importing() or not self.hands_state()

    def _refuse_during_play(self, _: object) -> None:
        if play := self.lookout.play():
            raise HistoolsError(f"This asks about the engine's judgements. {play}")

    def _whose_hands(self) -> Hashable:
        """What tells which hands are the user's."""
        return self.hands_state(), self.notes.revision()

    def values_state(self) -> Hashable:
        """Changes whenever more hands have been judged."""
        return tuple(self.database.values.files())

    def hands_state(self) -> str:
        """Changes whenever the hands do. Empty if there are none."""
        return " ".join(str(batch.span) for batch in self.store.listing()[0])

    def state(self) -> Hashable:
        """All that an answer depends on, down to what "today" means."""
        written = self.notes.revision(), self.writes, self.values_state()
        return self.hands_state(), written, *self.follower.gone(), date.today()

    def follow(self, paths: Sequence[str], *, wanted: bool = True, quietly: bool = False) -> None:
        for path in () if self.store.is_temporary else paths:
            self.notes.keep_folder(path, wanted)
        others = [each for each in self.follower.paths if each not in paths]
        if wanted and not quietly and len(others) < len(self.follower.paths):
            self.follower.follow(others)  # So that it is reported on as if it were new.
        self.follower.follow([*others, *paths] if wanted else others, quietly=quietly)

    def take_out(self, choice: Choice) -> None:
        """A folder that is taken out is no longer followed either."""
        stopped = [
            p for p in self.follower.paths if choice.path and origins.lies_in(p, choice.path)
        ]
        if stopped:
            self.follow(stopped, wanted=False)
        self.follower.take_out(choice, stopped)

    def samples(self) -> "Room":
        """A store of its own beside this one, so that they never count as the user's hands."""
        with self._lock:
            if self._samples is None:
                room = self._samples = Room(up_to_date(self.home.folder / "samples"))
                room.is_samples, room.lookout = True, self.lookout
                if not room.hands_state():
                    folder = Path(tempfile.mkdtemp(prefix="histools-"))
                    room.follower.take(partial(_deal_samples, folder), folder)
            return self._samples

    def close(self) -> None:
        self.reviewer.stop()
        self.follower.stop()
        if self._samples:
            self._samples.close()


def _deal_samples(folder: Path) -> dict[str, Path]:
    files = {}
    for sitting in simulate(_SAMPLE_HANDS, _SAMPLE_SEED):
        path = files[sitting.file_name] = folder / sitting.file_name
        path.write_text(sitting.text, encoding="utf-8")
    return files

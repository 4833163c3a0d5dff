"""Judges hands in the background: those that a page asked about, and then all of the user's."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress

from histools.app.jobs import Meter, NotYetError
from histools.core.errors import HistoolsError
from histools.core.progress import Progress
from histools.query.filters import Filter
from histools.query.view import View
from histools.study.judgements.backlog import JUDGING, backlog, judge_backlog
from histools.workers.executors import start_workers, usable_cores

_LOOK_SECONDS = 1.0
# Hands that no page has asked about for so long give way to the user's own.
_FORGOTTEN_SECONDS = 60
# More are left to other processes, so that pages do not queue behind the engine.
_MOST_IN_THIS_PROCESS = 300
# So many are judged sooner than those processes could start.
_AT_ONCE = 50
_YOURS = Filter(hero=True)


class _GiveWayError(Exception):
    pass


class Reviewer:
    def __init__(
        self,
        whole: Callable[[], View],
        state: Callable[[], Hashable],
        must_rest: Callable[[], bool],
    ) -> None:
        """``state`` changes whenever there may be more to judge in the ``whole`` store."""
        self._whole, self._state, self._must_rest = whole, state, must_rest
        self.meter = Meter(JUDGING)
        # Why the work stopped short, if it did.
        self.trouble: HistoolsError | None = None
        # In the order of their first asking, each with the time of its last.
        self._wishes: dict[Hashable, tuple[View, float]] = {}
        self._done: Hashable = None
        self._changed = threading.Condition()
        self._is_stopped = False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def start(self) -> None:
        with self._changed:
            if self._thread.ident is None:
                self._thread.start()

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()
        if self._thread.ident is not None:
            self._thread.join()

    def want(self, view: View, patience: float = 0) -> bool:
        """Have these hands judged first. Whether that is over within ``patience`` seconds."""
        self.start()
        wish = _wish_for(view.filter)
        with self._changed:
            self._wishes[wish] = view, time.monotonic()
            self._changed.notify_all()
            return self._changed.wait_for(lambda: wish not in self._wishes, patience)

    def _newest_wish(self) -> Hashable:
        with self._changed:
            since = time.monotonic() - _FORGOTTEN_SECONDS
            self._wishes = {wish: own for wish, own in self._wishes.items() if own[1] > since}
            return next(reversed(self._wishes), _wish_for(_YOURS))

    def _run(self) -> None:
        while not self._is_stopped:
            wish = self._newest_wish()
            with suppress(_GiveWayError, NotYetError):
                if not self._must_rest():
                    self._work(wish)
            with self._changed:
                if self._newest_wish() == wish and not self._is_stopped:
                    self._changed.wait(_LOOK_SECONDS)

    def _work(self, wish: Hashable) -> None:
        state, asked = self._state(), self._wishes.get(wish)
        if not asked and state == self._done:
            return
        self.trouble = None
        try:
            self._judge(asked[0] if asked else View(self._whole().database, _YOURS), wish)
        except HistoolsError as error:
            self.trouble = error
        except (_GiveWayError, NotYetError):
            raise
        except Exception:
            # This thread must outlive a fault, or pages would wait for it for ever.
            logging.getLogger(__name__).exception("Judging failed")
            self.trouble = HistoolsError("It is a fault of histools' own. Its log tells more.")
        with self._changed:
            self._done = state if wish == _wish_for(_YOURS) else self._done
            self._wishes.pop(wish, None)
            self._changed.notify_all()

    def _judge(self, view: View, wish: Hashable) -> None:
        @contextmanager
        def display(description: str, size: int | None) -> Iterator[Progress]:
            with self.meter.display(description, size) as progress:

                def advance(amount: int) -> None:
                    if self._is_stopped or self._newest_wish() != wish or self._must_rest():
                        raise _GiveWayError
                    progress(amount)

                yield advance

        judge_backlog(view, display=display, most=_AT_ONCE)
        waiting = backlog(view).waiting
        jobs = 1 if waiting <= _MOST_IN_THIS_PROCESS else max(usable_cores() // 2, 2)
        with start_workers(waiting, jobs, in_background=True) as workers:
            judge_backlog(view, workers, display)


def _wish_for(chosen: Filter) -> Hashable:
    return tuple(chosen.in_words()), chosen.verdicts, chosen.aliases

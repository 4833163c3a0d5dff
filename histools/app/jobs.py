"""Answers that may take long. They are worked out in the background, and kept until outdated."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

from histools.core.progress import Progress

Answer = TypeVar("Answer")

_MOST_KEPT = 64
# A job gives way to another of its kind once nobody has asked after it for so long.
_ABANDONED_SECONDS = 5
_LEAST_SHARE = 0.1


class Meter:
    """How far some work has come. ``display`` is what the work is given."""

    def __init__(self, doing: str = "Working") -> None:
        self.doing, self._done = doing, 0
        self._size: int | None = None
        self._began = time.monotonic()
        self.is_cancelled = False

    @property
    def share(self) -> float | None:
        size = self._size
        return min(self._done / size, 1) if size else None

    @property
    def minutes_left(self) -> float | None:
        """At the pace so far, once there is enough of it to go by."""
        share = self.share
        if share is None or not _LEAST_SHARE <= share < 1:
            return None
        return (time.monotonic() - self._began) * (1 - share) / share / 60

    @contextmanager
    def display(self, description: str, size: int | None) -> Iterator[Progress]:
        before = self.doing, self._done, self._size, self._began
        self.doing, self._done, self._size, self._began = description, 0, size, time.monotonic()
        try:
            yield self._advance
        finally:
            self.doing, self._done, self._size, self._began = before

    def _advance(self, amount: int) -> None:
        if self.is_cancelled:
            raise NotYetError(self)
        self._done += amount


class NotYetError(Exception):
    """The answer is on its way: ask again."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def display(description: str, size: int | None) -> Iterator[Progress]:
    """Shows the progress of whichever job calls it."""
    with (_meter.get() or Meter()).display(description, size) as progress:
        yield progress


class _Job(threading.Thread):
    def __init__(self, work: Callable[[], Any], state: Hashable, doing: str) -> None:
        super().__init__(daemon=True)
        self._work, self.state, self.meter = work, state, Meter(doing)
        self.answer: Any = None
        self.error: Exception | None = None
        self.asked_at = time.monotonic()
        self.is_delivered = False

    def run(self) -> None:
        _meter.set(self.meter)
        try:
            self.answer = self._work()
        except Exception as error:
            self.error = error

    def serves(self, state: Hashable) -> bool:
        """New hands do not restart a job that is awaited, or it might never end during play."""
        is_awaited = self.is_alive() or time.monotonic() - self.asked_at < _ABANDONED_SECONDS
        if is_awaited and not self.is_delivered:
            return not self.meter.is_cancelled
        return self.state == state and self.error is None


class Jobs:
    def __init__(self) -> None:
        self._jobs: OrderedDict[tuple[str, Hashable], _Job] = OrderedDict()
        self._lock = threading.Lock()
        self._turns: dict[str, threading.Lock] = {}

    def in_turn(self, doing: str, work: Callable[[], Answer]) -> Answer:
        """Heavy work of one kind is done one at a time, and not at all if abandoned by then."""
        with self._turns.setdefault(doing, threading.Lock()), display(doing, None) as progress:
            progress(0)
            return work()

    def answer(
        self,
        doing: str,
        question: Hashable,
        state: Hashable,
        work: Callable[[], Answer],
        patience: float,
    ) -> Answer:
        """What ``work`` gives, unless it is known for this ``state`` of the store already.

        Raises NotYetError after ``patience`` seconds, and the work goes on.
        """
        key = doing, question
        with self._lock:
            job = self._jobs.get(key)
            if job is None or not job.serves(state):
                self._make_room(doing)
                job = self._jobs[key] = _Job(work, state, doing)
                job.start()
            self._jobs.move_to_end(key)
            job.asked_at = time.monotonic()
        job.join(patience)
        if job.is_alive():
            raise NotYetError(job.meter)
        job.is_delivered = True
        if job.error:
            raise job.error
        return cast(Answer, job.answer)

    def _make_room(self, doing: str) -> None:
        for (kind, _), job in self._jobs.items():
            if kind == doing and time.monotonic() - job.asked_at > _ABANDONED_SECONDS:
                job.meter.is_cancelled = True
        finished = [key for key, job in self._jobs.items() if not job.is_alive()]
        for key in finished[:-_MOST_KEPT]:
            del self._jobs[key]

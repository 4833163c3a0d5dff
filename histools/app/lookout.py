"""Whether the user is at play, known well enough for every request to ask."""

import time
from threading import Lock

from histools.ingest.play import Arrivals, Play, play_now

# Table asks several times a second, and listing the processes is slow on Windows.
STALE_SECONDS = 1.0


class Lookout:
    def __init__(self, arrivals: Arrivals) -> None:
        self._arrivals, self._lock = arrivals, Lock()
        self._play: Play | None = None
        self._stale_at, self._latest = 0.0, arrivals.latest

    def play(self) -> Play | None:
        with self._lock:
            latest = self._arrivals.latest
            if time.monotonic() >= self._stale_at or latest != self._latest:
                self._play, self._latest = play_now(self._arrivals), latest
                self._stale_at = time.monotonic() + STALE_SECONDS
            return self._play

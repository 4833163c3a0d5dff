"""Whether the user is at play, when sites forbid advice. Every front end asks here."""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC
from heapq import nlargest
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from histools.core.errors import HistoolsError
from histools.core.model import SITE_NAMES, Hand
from histools.core.text import counted
from histools.formats.files.sources import Source
from histools.formats.read import pieces_in, read_piece
from histools.ingest.clients import running_clients

# Longer than a tournament's break and the hand after it.
QUIET_SECONDS = 10 * 60
# How far a fresh hand's time can be from its file's. An unknown zone may be any on earth.
_LONGEST_HAND_SECONDS, _WIDEST_ZONE_SECONDS = 30 * 60, 15 * 3600
# A client writes a few hands at a time, to one small file for each table. More is a copy.
_MOST_GROWTH, _LARGEST_FILE, _MOST_TABLES = 50_000, 5_000_000, 30
_WRITTEN_BY_PEOPLE = ("live", "phh")


class Play(NamedTuple):
    """How it is known that the user is playing, and when advice will be back."""

    sign: str
    end: str

    def __str__(self) -> str:
        return (
            f"{self.sign}, and sites forbid advice during play. "
            f"Odds, equity, review and the engine will be back {self.end}."
        )


class Arrivals:
    """When a site last wrote a hand into the followed folders."""

    def __init__(self) -> None:
        self._seen: dict[str, Source] = {}
        # The files that had changed at the last look, as one does while it is being copied.
        self._stirring: set[str] = set()
        # The time, and the site.
        self.latest: tuple[float, str] = (0, "")

    def look_at(self, sources: Sequence[Source]) -> None:
        """It reads the files itself, as an import passes over those that the store has already."""
        changed = [source for source in sources if self._seen.get(source.path) != source]
        for source in nlargest(_MOST_TABLES, changed, attrgetter("modified_ns")):
            with suppress(HistoolsError, OSError):  # The import tells of those.
                self._weigh(source, self._seen.get(source.path))
        self._stirring = {source.path for source in changed}
        self._seen.update((source.path, source) for source in changed)

    def _weigh(self, source: Source, before: Source | None) -> None:
        now = time.time()
        # A change that was seen to happen is of now, whatever a network drive's clock says.
        written = now if before else min(source.modified_ns / 1e9, now)
        if now - written > QUIET_SECONDS or source.size > _LARGEST_FILE:
            return
        hand = _last_hand(source)
        if hand is None or hand.site in _WRITTEN_BY_PEOPLE:
            return
        was_at_rest = before and before.size and source.path not in self._stirring
        growth = source.size - before.size if before and was_at_rest else 0
        # Growth tells under a wrong clock too. Mending a hand adds less than half of one.
        if len(hand.text) / 2 < growth <= _MOST_GROWTH or _was_dealt_about(hand, written):
            self.latest = max(self.latest, (written, hand.site))


def _last_hand(source: Source) -> Hand | None:
    """None for an archive, to which no client writes."""
    pieces = list(pieces_in(source))
    hands = [hand for piece in pieces[-2:] for hand in read_piece(piece)]
    # The very last may be only half written.
    dated = [hand for hand in hands if hand.time] or hands
    return dated[-1] if dated and dated[-1].file == source.path else None


def _was_dealt_about(hand: Hand, moment: float) -> bool:
    if hand.time is None:
        return False
    leeway = _LONGEST_HAND_SECONDS if hand.zone_known else _WIDEST_ZONE_SECONDS
    return abs(hand.time.replace(tzinfo=UTC).timestamp() - moment) <= leeway


def play_now(arrivals: Arrivals | None = None) -> Play | None:
    """None if advice may be given. Without ``arrivals``, only a running client counts."""
    written, site = arrivals.latest if arrivals else (0, "")
    minutes = ceil((written + QUIET_SECONDS - time.time()) / 60)
    wait = f"in {counted(minutes, 'minute')}, if no more hands come" if minutes > 0 else ""
    if clients := running_clients():
        are, they = ("is", "it is") if len(clients) == 1 else ("are", "they are")
        end = f"once {they} closed" + (f", and at the earliest {wait}" if wait else "")
        return Play(f"{' and '.join(clients)} {are} running", end)
    return Play(f"Hands are arriving from {SITE_NAMES[site]}", wait) if wait else None


def refuse_during_play() -> None:
    """For what has nothing to give but advice."""
    if play := play_now():
        raise HistoolsError(str(play))

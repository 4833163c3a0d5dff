"""Giving a moved file's readings to its new path, unless that may be a friend's copy of it."""

from collections.abc import Iterable, Mapping
from functools import partial

from histools.referee.result import Replay
from histools.store.batch import SourceRecord
from histools.store.commit import Revision
from histools.store.owners import Owner
from histools.store.reconciliation import reread
from histools.tables.reading_rows import Reading


def relocate(revision: Revision, moved: Mapping[str, str]) -> None:
    """``moved`` has each origin that gives way, with the one that takes its readings."""
    if moved:
        revision.sweep(lambda batch: revision.keys_from(batch, moved), partial(_relocate, moved))


def _relocate(moved: Mapping[str, str], group: list[Reading]) -> None:
    """Of two readings that become one, the older has what the user decided about it."""
    if not any(reading.origin in moved for reading in group):
        return
    places: dict[tuple[str, int], Reading] = {}
    for reading in sorted(group, key=lambda r: (not r.is_in_file, r.commit)):
        is_there = reading.origin not in moved
        reading.origin = moved.get(reading.origin, reading.origin)
        first = places.setdefault((reading.origin, reading.digest), reading)
        if is_there:
            first.file, first.line = reading.file, reading.line
    group[:] = places.values()


def left_behind(records: Mapping[str, SourceRecord], origin: str, commit: int) -> SourceRecord:
    """What stays on record at a path that the file has left: its encoding, for other copies."""
    old = records.get(origin, SourceRecord("", {}, 0))
    return SourceRecord(
        "", {}, 0, commit=commit, encoding=old.encoding, opening=old.opening, has_moved=True
    )


def is_a_friends(
    revision: Revision, known: Iterable[list[Reading]], unknown: Iterable[list[Reading]]
) -> bool:
    """Whether known files have come with unknown ones of another owner. Each list is one file.

    Nothing in a copy tells it from its original, moved. Only its company can.
    """
    newcomers = _owners(revision, unknown)
    return bool(newcomers and newcomers - _owners(revision, known))


def _owners(revision: Revision, files: Iterable[list[Reading]]) -> set[Owner]:
    owned = ((r for r in file if r.hero_seat is not None or r.kind == "summary") for file in files)
    samples = [sample for readings in owned if (sample := next(readings, None))]
    revision.fill_text(samples)
    found: set[Owner] = set()
    for reading, content in (entry for sample in samples for entry in reread(sample)):
        if not isinstance(content, Replay):
            found |= {(r.site, r.player) for r in content if r.player and r.kind != "standing"}
        elif content.hand.hero is not None:
            found.add((reading.site, content.hand.seats[content.hand.hero].name))
    return found

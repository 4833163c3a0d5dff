"""A name that was read in the wrong code page: what was written on it holds for the right one."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from histools.core.errors import HistoolsError
from histools.formats.files.guesses import CODE_PAGES
from histools.referee.result import Replay
from histools.store.notes import Name, Notes
from histools.store.reconciliation import reread
from histools.tables.reading_rows import Reading


def join_spellings(notes: Notes, mends: Iterable[tuple[Reading, Reading]]) -> None:
    """Joined, and not moved, since other files may still have the wrong spelling."""
    # Damaged notes are no reason to refuse hands.
    with suppress(HistoolsError):
        noted = {name for name in notes.players() if not name.player.isascii()}
        for old, new in mends if noted else ():
            if any(name.player in old.context + (old.text or "") for name in noted):
                for wrong, right in zip(_names(old), _names(new), strict=False):
                    if wrong in noted and wrong != right and _bytes(wrong) & _bytes(right):
                        notes.join(wrong, right)
                        noted.remove(wrong)


def _names(reading: Reading) -> Iterator[Name]:
    for _, content in reread(reading):
        if isinstance(content, Replay):
            yield from (Name(reading.site, seat.name) for seat in content.hand.seats)


def _bytes(name: Name) -> set[bytes]:
    """What a file may have held for it."""
    found = set()
    for page in CODE_PAGES:
        with suppress(UnicodeError):
            found.add(name.player.encode(page))
    return found

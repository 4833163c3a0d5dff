"""The text files into which entered hands are saved. They are typed evenings like any other."""

from itertools import count
from pathlib import Path
from typing import NamedTuple

from histools.core.errors import HistoolsError
from histools.core.files import replacing
from histools.core.model import Hand
from histools.formats import limits
from histools.practice.seating import Seating
from histools.practice.transcript import refereed
from histools.store import readings
from histools.store.store import EVENINGS, Store
from histools.tables.reading_rows import hand_key

# It gives the reader a hand to tell the table by, whatever the real one says.
_ANY_PLAY = "Misdeal"


class Saved(NamedTuple):
    file: str
    number: int
    # The referee's, and the first error if there is one.
    verdict: str
    fault: str


class Evenings:
    def __init__(self, store: Path) -> None:
        self.folder = store.absolute() / EVENINGS

    def names(self) -> list[str]:
        """The newest first."""
        return sorted((path.name for path in self.folder.glob("*.txt")), reverse=True)

    def read(self, name: str) -> str:
        if name not in self.names():
            raise HistoolsError("No evening of that name has been saved here.")
        try:
            return (self.folder / name).read_text("utf-8-sig")
        except UnicodeDecodeError:
            raise HistoolsError(f"Save {self.folder / name} as UTF-8 to go on with it.") from None
        except OSError as error:
            raise HistoolsError(f"Cannot read {self.folder / name}: {error.strerror}.") from None

    def revise(self, name: str, seen: str, text: str) -> None:
        """Unless the file no longer reads as it was ``seen``."""
        if self.read(name).split() != seen.split():
            raise HistoolsError(
                "This evening has changed since the page was opened, so nothing was saved. "
                "Copy what you typed, and reload the page."
            )
        self._write(name, text)

    def add(self, seating: Seating, play: str, store: Store) -> Saved:
        """Whether it is legal or not. What has changed in the heading is said again."""
        if not 0 < len(play.strip()) <= limits.HAND_CHARACTERS:
            raise HistoolsError(f"A hand has 1 to {limits.HAND_CHARACTERS:,} characters of play.")
        name, whole = seating.evening.file_name, "\n".join(seating.lines)
        before = self.read(name).rstrip() if name in self.names() else ""
        numbers = (each.hand.hand_id or "" for each in refereed(before))
        last = max((int(number) for number in numbers if number.isdecimal()), default=0)
        # The same evening may have been typed elsewhere too, and its hands must not be replaced.
        number = next(n for n in count(last + 1) if not _is_stored(_trial([whole], n), store))

        def is_enough(lines: str) -> bool:
            return _terms(_trial([before, lines], number)) == _terms(_trial([whole], number))

        players, stakes = seating.lines[-1], "\n".join(seating.lines[2:-1])
        lines = next(filter(is_enough, ["", players, stakes, whole]), f"New evening\n{whole}")
        parts = (before, lines if before else whole, f"Hand {number}\n{play.strip()}")
        self._write(name, text := "\n\n".join(filter(None, parts)))
        judged = refereed(text)[-1]
        faults = (finding.message for finding in judged.findings if finding.severity == "error")
        return Saved(name, number, judged.verdict, next(faults, ""))

    def _write(self, name: str, text: str) -> None:
        with replacing(self.folder) as stage:
            lines = text.rstrip().splitlines()
            (stage / name).write_text("\n".join([*lines, ""]), "utf-8", "replace")


def _trial(parts: list[str], number: int) -> Hand | None:
    found = refereed("\n\n".join([*parts, f"Hand {number}\n{_ANY_PLAY}"]))
    return found[-1].hand if found else None


def _terms(hand: Hand | None) -> object:
    return hand and (hand.table, hand.time, hand.game, hand.currency, hand.stakes, hand.seats)


def _is_stored(hand: Hand | None, store: Store) -> bool:
    return bool(hand and readings.find_readings(store, [readings.label(hand_key(hand))]))

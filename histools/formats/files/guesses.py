"""The files whose encoding was guessed, and the players' names that depend on the guess."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from histools.core.model import Hand
from histools.core.text import counted, listed, printable
from histools.formats.pieces import Summary
from histools.tournament import TournamentRecord

# Those that Windows saves text in, for a menu.
CODE_PAGES = {
    "cp1252": "Western European (Windows-1252)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1250": "Central European (Windows-1250)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "cp936": "Simplified Chinese (GBK)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
_COMMON = "cp1252 is Western European, cp1251 Cyrillic and cp1250 Central European"
ON_COMMAND_LINE = f"If a name looks wrong, choose another with --encoding: {_COMMON}."
IN_PYTHON = f"If a name looks wrong, choose another with encoding=: {_COMMON}."

_MOST_FILES = 3
_MOST_NAMES = 20


class Guess(NamedTuple):
    file: str
    code_page: str
    # Empty if only such things as a currency sign or the chat depend on it.
    names: tuple[str, ...]


class Guesses:
    def __init__(self) -> None:
        self._names: dict[tuple[str, str], set[str]] = {}

    def __bool__(self) -> bool:
        return bool(self._names)

    def __iter__(self) -> Iterator[Guess]:
        for (file, code_page), names in self._names.items():
            yield Guess(file, code_page, tuple(sorted(names)))

    @property
    def bear_on_names(self) -> bool:
        return any(self._names.values())

    def add_hand(self, hand: Hand) -> None:
        if hand.code_page:
            self._add(hand.file, hand.code_page, (seat.name for seat in hand.seats))

    def add_summary(self, summary: Summary, records: Iterable[TournamentRecord]) -> None:
        if summary.code_page:
            self._add(summary.file, summary.code_page, (each.player or "" for each in records))

    def update(self, other: "Guesses") -> None:
        for guess in other:
            self._add(*guess)

    def _add(self, file: str, code_page: str, names: Iterable[str]) -> None:
        foreign = (name for name in names if not name.isascii())
        self._names.setdefault((file, code_page), set()).update(foreign)

    def sentences(self, advice: str = ON_COMMAND_LINE) -> list[str]:
        """One for each code page, and then the advice if any name is in doubt."""
        pages = sorted({guess.code_page for guess in self})
        told = [_sentence([each for each in self if each.code_page == page]) for page in pages]
        return [*told, advice] if self.bear_on_names else told


def _sentence(guesses: list[Guess]) -> str:
    guesses.sort(key=lambda guess: not guess.names)
    files = ["standard input" if each.file == "-" else each.file for each in guesses]
    names = sorted({name for each in guesses for name in each.names})
    page = guesses[0].code_page
    encoding = f"{page}, {CODE_PAGES[page]}" if page in CODE_PAGES else page
    guessed = f"Guessed the encoding {encoding}, for {_some(files, _MOST_FILES, 'other file')}."
    if not names:
        return f"{guessed} No player's name depends on it."
    subject = "This name depends" if len(names) == 1 else "These names depend"
    return f"{guessed} {subject} on it: {_some(names, _MOST_NAMES, 'other')}."


def _some(items: list[str], most: int, noun: str) -> str:
    shown = [printable(item) for item in items[:most]]
    return listed([*shown, counted(len(items) - most, noun)] if len(items) > most else shown)

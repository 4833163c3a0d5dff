"""The exceptions that users see."""

from enum import Enum

from histools.core.text import padded, printable

_SHOWN_AROUND = 36


class Advice(Enum):
    """What to do next, as a terminal words it. The app has words of its own for each."""

    LIST_FIELDS = "'histools fields' lists them."
    USE_THE_FILTER = "Put the rest in --where."
    IMPORT_FIRST = "Run 'histools import PATH' first, or give the files to read."
    SEE_TOURNAMENTS = "See 'histools tournaments'."
    SEE_ALL_GAMES = "See --all-games."
    COUNT_ILLEGAL = "Use --include-illegal to count the illegal."
    JOIN_NAMES = "Without --no-aliases, those count too."
    SAY_WHO = "Choose one with --player, or tell the store with 'histools note player NAME --me'."
    PART_NAMES = "Undo it with --apart or --not-me."
    REBUILD = "Run 'histools store rebuild'."
    RECOVER = "'histools store recover' lists the copies that you can go back to."
    ABANDON = (
        "Go back to a backup with 'histools store recover FILE', or run "
        "'histools store rebuild --abandon' and import your files again."
    )
    JUDGE = "'histools review' judges them."
    NAME_THE_SITE = "Say which, written as it is here."


def advised(statement: str, advice: Advice | None) -> str:
    return f"{statement} {advice.value}" if advice else statement


class HistoolsError(Exception):
    """A call that cannot be carried out. The message is a full sentence for the user.

    It names no command or option, since the app shows it too: that is for the ``advice``.
    """

    def __init__(self, message: str = "", advice: Advice | None = None) -> None:
        super().__init__(message)
        self.message, self.advice = message, advice

    def __str__(self) -> str:
        return advised(self.message, self.advice)


class MistypedError(HistoolsError):
    """A mistake at one place in something that the user typed. ``position`` counts from 0."""

    def __init__(
        self, text: str, position: int, message: str, advice: Advice | None = None
    ) -> None:
        super().__init__(message, advice)
        self.args = text, position, message
        self.text, self.position = text, position

    def __str__(self) -> str:
        """The message, the text near the mistake, and a caret under it."""
        start, end = max(self.position - _SHOWN_AROUND, 0), self.position + _SHOWN_AROUND
        before = "…" * (start > 0) + _on_one_line(self.text[start : self.position])
        after = _on_one_line(self.text[self.position : end]) + "…" * (end < len(self.text))
        _, indent = padded([before, ""])
        return f"{printable(super().__str__())}\n  {before}{after}\n  {indent}^"


def check_count(name: str, value: int | None, *, least: int) -> None:
    """For an argument that the command line has click check."""
    if value is not None and value < least:
        raise HistoolsError(f"{name} must be {least} or more, not {value}.")


def _on_one_line(text: str) -> str:
    return printable("".join(" " if letter.isspace() else letter for letter in text))

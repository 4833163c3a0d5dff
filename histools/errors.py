"""The exceptions that users see."""

from histools.text import padded, printable

_SHOWN_AROUND = 36


class HistoolsError(Exception):
    """A call that cannot be carried out. The message is a full sentence for the user."""


class MistypedError(HistoolsError):
    """A mistake at one place in something that the user typed. ``position`` counts from 0."""

    def __init__(self, text: str, position: int, message: str) -> None:
        super().__init__(text, position, message)
        self.text, self.position, self.message = text, position, message

    def __str__(self) -> str:
        """The message, the text near the mistake, and a caret under it."""
        start, end = max(self.position - _SHOWN_AROUND, 0), self.position + _SHOWN_AROUND
        before = "…" * (start > 0) + _on_one_line(self.text[start : self.position])
        after = _on_one_line(self.text[self.position : end]) + "…" * (end < len(self.text))
        _, indent = padded([before, ""])
        return f"{printable(self.message)}\n  {before}{after}\n  {indent}^"


def check_count(name: str, value: int | None, *, least: int) -> None:
    """For an argument that the command line has click check."""
    if value is not None and value < least:
        raise HistoolsError(f"{name} must be {least} or more, not {value}.")


def _on_one_line(text: str) -> str:
    return printable("".join(" " if letter.isspace() else letter for letter in text))

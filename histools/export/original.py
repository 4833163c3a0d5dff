"""Hands as their sites wrote them."""

import re
from typing import IO

from histools.core.model import Hand
from histools.formats.sites import FORMATS, LIVE

_SUFFIXES = {"ipoker": "xml", "merge": "xml", "phh": "phhs"}
_PHH_HEADING = re.compile(r"\A\s*\[[^\n]*\]\s*\n")
_OPEN_ELEMENT = re.compile(r"<(session|root)\b")


def file_suffix(form: str) -> str:
    return _SUFFIXES.get(form, "txt")


class OriginalWriter:
    """Writes one format's hands so that they can be read again. Close it when done."""

    def __init__(self, file: IO[str], form: str) -> None:
        self._file, self._form = file, form
        self._context = ""
        self._count = 0

    def write(self, hand: Hand) -> None:
        self._count += 1
        text = hand.text
        if self._form == "phh":
            text = f"[{self._count}]\n{_PHH_HEADING.sub('', text)}"
        elif self._form == LIVE:
            self._write_heading(hand)
        elif FORMATS[self._form].xml and hand.context != self._context:
            self.close()
            self._context = hand.context
            self._file.write(f"{hand.context}\n")
        self._file.write(f"{text}\n\n\n")

    def _write_heading(self, hand: Hand) -> None:
        """Unless the text so far has left the heading just as this hand needs it."""
        from histools.formats.live.script import read_again, stated

        if (heading := "\n".join(stated(hand.context))) != self._context:
            self._file.write(f"{heading}\n\n")
        self._context = "\n".join(read_again(hand.line, hand.text, hand.context).heading.lines())

    def close(self) -> None:
        if element := _OPEN_ELEMENT.match(self._context):
            self._file.write(f"</{element[1]}>\n")

"""Wording helpers, and making users' text harmless on a terminal."""

import re
from collections.abc import Iterable
from datetime import datetime
from difflib import get_close_matches
from unicodedata import east_asian_width

# Control characters, and the marks that reverse the direction of what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Iterable[str], last: str = "and") -> str:
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence with the nearest known words, or nothing if none is near."""
    by_folded = {name.casefold(): name for name in known}
    wanted = word.casefold()
    near = get_close_matches(wanted, by_folded, n=3, cutoff=0.6)
    near = near or sorted(name for name in by_folded if wanted in name)[:3]
    return f" Did you mean {listed((by_folded[name] for name in near), 'or')}?" if near else ""


def iso_time(moment: datetime) -> str:
    """A time in UTC ends in ``Z``. One whose zone is not known does not."""
    return f"{moment:%Y-%m-%dT%H:%M:%S}{'Z' if moment.tzinfo else ''}"


def shortened(text: str, most: int = 40) -> str:
    text = printable(text)
    return text if len(text) <= most else text[: most - 1] + "…"


def padded(texts: list[str], *, right: bool = False) -> list[str]:
    """The texts at one width on a terminal, where a CJK character takes two cells."""
    widths = [sum(1 + (east_asian_width(letter) in "WF") for letter in text) for text in texts]
    gaps = [" " * (max(widths) - width) for width in widths]
    return [gap + text if right else text + gap for text, gap in zip(texts, gaps, strict=True)]

"""Putting marks in the place of players' names, which can look like anything else on a line."""

from collections.abc import Iterator
from functools import lru_cache

from histools.core.model import Seat
from histools.formats import limits

# The characters that the grammars know as PLAYER.
MARKS = [chr(0x0E + player) for player in range(limits.SEATS)]
PLAYER_OF = {mark: player for player, mark in enumerate(MARKS)}

_MOST_PLACES = 6


@lru_cache(maxsize=16)
def longest_first(*names: str) -> list[tuple[str, str]]:
    mark_of = dict(zip(names, MARKS, strict=False))
    return [(name, mark_of[name]) for name in sorted(names, key=len, reverse=True)]


def mark_all(text: str, marks: list[tuple[str, str]]) -> str:
    """The quick way, which is right unless a name also occurs as something else."""
    for name, mark in marks:
        text = mark.join(text.split(name))
    return text


def unmark(text: str, seats: list[Seat]) -> str:
    return text.translate({ord(mark): seat.name for mark, seat in zip(MARKS, seats, strict=False)})


def readings(line: str, marks: list[tuple[str, str]]) -> Iterator[str]:
    """The careful way: the line with one name marked in one place, and lastly with none."""
    for name, mark in marks:
        places = [line.rfind(name)]
        start = line.find(name)
        while 0 <= start < places[0] and len(places) < _MOST_PLACES:
            places.append(start)
            start = line.find(name, start + 1)
        for place in sorted(places):
            if place >= 0:
                yield line[:place] + mark + line[place + len(name) :]
    yield line

"""Finding a hand in plain words again, after a mend to what tells it from others.

That is its club, date or number or, where the heading lacks those, any word of it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from histools.formats.live.script import heading_of, words_of
from histools.tables.readings import Reading

_CARD = re.compile(r"(?:10|[2-9tjqka])[cdhs]?")
_MOST_WORDS = 2_000
_LEAST_LIKENESS = 0.7


class _Typed(NamedTuple):
    reading: Reading
    evening: tuple[str, str, str]
    words: tuple[str, ...]


def _typed(reading: Reading) -> _Typed:
    words = words_of(reading.text or "")[:_MOST_WORDS]
    return _Typed(reading, heading_of(reading.context).evening, tuple(words))


def retyped(gone: list[Reading], fresh: list[Reading]) -> Iterator[tuple[Reading, Reading]]:
    """Each reading that has left its file, with the one there that has taken its place, if any."""
    olds, news = list(map(_typed, gone)), list(map(_typed, fresh))
    renamed, taken = _renamed(olds, news), set[int]()
    for old in olds:
        rivals = [
            new
            for new in news
            if new.reading.commit > old.reading.commit and new.reading.hand_key not in taken
        ]
        found = (new for new in rivals if _is_successor(old, new, renamed))
        if new := min(found, key=lambda new: new.words != old.words, default=None):
            taken.add(new.reading.hand_key)
            yield old.reading, new.reading
        elif old.reading.hand_id is None and rivals:
            # It was play that stood outside any hand.
            yield old.reading, rivals[0].reading


def _renamed(olds: list[_Typed], news: list[_Typed]) -> set[tuple[object, object]]:
    """An evening has another name if most of its hands do. Two evenings may share a short hand."""
    sizes = Counter(old.evening for old in olds)
    votes = Counter(
        (old.evening, new.evening)
        for old in olds
        for new in news
        if old.evening != new.evening and _is_same_hand(old, new)
    )
    return {pair for pair, count in votes.items() if 2 * count > sizes[pair[0]]}


def _is_successor(old: _Typed, new: _Typed, renamed: set[tuple[object, object]]) -> bool:
    if old.evening == new.evening:
        return old.words == new.words or _is_same_hand(old, new)
    return (old.evening, new.evening) in renamed and old.reading.hand_id == new.reading.hand_id


def _is_same_hand(old: _Typed, new: _Typed) -> bool:
    if old.reading.hand_id != new.reading.hand_id:
        return False
    # Hands from one table are much alike in words, so it is their cards that tell.
    before, after = (Counter(filter(_CARD.fullmatch, typed.words)) for typed in (old, new))
    fewest = min(before.total(), after.total())
    if fewest - (before & after).total() > max(1, fewest // 4):
        return False
    matcher = SequenceMatcher(None, old.words, new.words, autojunk=False)
    is_finished_now = not old.reading.is_whole and old.evening == new.evening
    return is_finished_now or matcher.ratio() >= _LEAST_LIKENESS

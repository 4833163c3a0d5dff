"""Telling a hand that was mended in its file from one that another hand has taken the place of.

A hand with a number keeps its key when it is mended. A typed hand is known by its content, and one
cut off within its first line by its text, so their successors can only be told by likeness.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from histools.formats.sites import LIVE
from histools.tables.readings import Reading

_COMMENT = re.compile(r"(?m)(?:^|(?<=[\s,]))#(?!\d).*")
_CARD = re.compile(r"(?<![A-Za-z]{2})(?:(?:10|[2-9TJQKA])[cdhs])+(?![a-z])")
_STATED_NUMBER = re.compile(r"""(?m)^\s*hand\s*=\s*["']?([\w-]+)""")
_MOST_WORDS = 2_000
_LEAST_LIKENESS = 0.7
# What a typed hand's heading holds that nobody typed there.
_WORKED_OUT = re.compile(r"(?m)\n(?:#|Reckoned:).*")


def supersedes(new: Reading, old: Reading) -> bool:
    """For readings from one file, of which ``old`` is no longer there."""
    if not old.is_whole:
        return True
    # Another player's view of the hand adds to the first, and is no correction of it.
    same_view = old.hero_seat in (None, new.hero_seat) or old.hand_key != new.hand_key
    return new.is_whole and same_view


def is_same_but_longer(new: Reading, old: Reading) -> bool:
    """Whether a hand was only saved again, or written to its end."""
    if new.format == LIVE and _WORKED_OUT.sub("", new.context) != _WORKED_OUT.sub("", old.context):
        return False
    longer, shorter = ("".join((reading.text or "").split()) for reading in (new, old))
    return longer.startswith(shorter)


class _Text(NamedTuple):
    reading: Reading
    number: str | None
    words: list[str]
    cards: frozenset[str]


def _text(reading: Reading) -> _Text:
    text = _COMMENT.sub("", reading.text or "")
    number = reading.hand_id
    if reading.format == "phh":
        number = stated[1] if (stated := _STATED_NUMBER.search(text)) else None
    elif not reading.is_whole:
        number = None  # It may be cut short too.
    cards = re.findall("..", "".join(_CARD.findall(text)).replace("10", "T"))
    return _Text(reading, number, re.findall(r"\w+", text)[:_MOST_WORDS], frozenset(cards))


def mended(gone: list[Reading], fresh: list[Reading]) -> Iterator[tuple[Reading, Reading]]:
    """Each reading that has left its file, with the new one there that is most like it, if any."""
    if typed := [reading for reading in gone if reading.format == LIVE]:
        from histools.store.retyping import retyped

        pairs = retyped(typed, [reading for reading in fresh if reading.format == LIVE])
        yield from ((old, new) for old, new in pairs if supersedes(new, old))
    gone, fresh = ([r for r in readings if r.format != LIVE] for readings in (gone, fresh))
    by_number: defaultdict[str | None, list[_Text]] = defaultdict(list)
    everything = list(map(_text, fresh))
    for text in everything:
        by_number[text.number].append(text)
    taken: Counter[int] = Counter()
    for old in map(_text, gone):
        # Hands that state different numbers are different hands, however alike.
        rivals = by_number[old.number] + by_number[None] if old.number else everything
        is_whole = old.reading.is_whole
        scores = [
            (_likeness(old, new), place)
            for place, new in enumerate(rivals)
            if _could_follow(old, new) and not (is_whole and taken[new.reading.hand_key])
        ]
        score, place = max(scores, default=(0, 0))
        if score >= _LEAST_LIKENESS:
            taken[rivals[place].reading.hand_key] += is_whole
            yield old.reading, rivals[place].reading


def _could_follow(old: _Text, new: _Text) -> bool:
    """Hands from one table are much alike in words, so it is their cards that tell."""
    fewest = min(len(old.cards), len(new.cards))
    changed = fewest - len(old.cards & new.cards)
    return (
        changed <= max(1, fewest // 4)
        and new.reading.commit > old.reading.commit
        and new.reading.is_hand == old.reading.is_hand
        and supersedes(new.reading, old.reading)
    )


def _likeness(old: _Text, new: _Text) -> float:
    """The share of the shorter text's words that the other has, in the same order."""
    blocks = SequenceMatcher(None, old.words, new.words, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) / max(min(len(old.words), len(new.words)), 1)

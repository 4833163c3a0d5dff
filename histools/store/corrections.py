"""Telling a hand that was mended from another hand that has taken its place.

A key cannot tell: a mend may change it, and a typed hand's number may pass to another hand. Hands
from one table are much alike in words, so it is mostly their cards that do.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from histools.formats.live.clauses import hand_line
from histools.formats.live.grammar import uncommented
from histools.formats.live.script import heading_of
from histools.formats.sites import LIVE
from histools.tables.reading_rows import Reading

_MOST_WORDS = 2_000
# Past so many pairs, only hands of one number are compared.
_MOST_PAIRS = 250_000
# How alike the words must be: with cards that agree, and with little else to go by.
_LIKE, _VERY_LIKE = 0.7, 0.85
_ALL_BUT_THE_SAME = 0.97
# What two deals hardly share by chance: the door cards of three, or a page without any cards.
_TELLING_CARDS, _TELLING_WORDS = 3, 60

_COMMENT = re.compile(r"(?m)(?:^|(?<=[\s,]))#(?!\d).*")
_PHH_NUMBER = re.compile(r"""(?m)^\s*(?:(?:hand|_hand_id)\s*=\s*["']?([\w-]+).*|\[[^\],]*\]\s*$)""")
_CARDS = re.compile(r"(?<![A-Za-z]{2})(?:(?:10|[2-9TJQKA])[cdhs])+(?![a-z])")
_TYPED_CARDS = re.compile(r"(?:(?:10|[2-9tjqka])[cdhs])+|10|[2-9tjqka]")
_TYPED_CARD = re.compile(r"(?:10|[2-9tjqka])[cdhs]?")
_BEFORE_AN_AMOUNT = re.compile(
    r"in|to|for|of|rake|(?:bet|call|raise|complete|win|post|bring|ante|take|rebuy)s?"
)
_TIME = re.compile(r"\d+:\d\d:\d\d")
_SUITS = str.maketrans("♣♦♥♠", "cdhs")
# Such letters change with the code page that a file is read in.
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
# What a typed hand's heading holds that nobody typed there.
_WORKED_OUT = re.compile(r"(?m)\n(?:#|Reckoned:).*")

Evening = tuple[str, str, str]
_NO_EVENING = ("", "", "")


class Correction(NamedTuple):
    old: Reading
    new: Reading
    # Whether they are one hand by their key, words or cards, and not by a likeness alone.
    is_certain: bool


class Sketch(NamedTuple):
    """What a reading is compared by."""

    reading: Reading
    # Only readings of one family can follow each other.
    family: str
    number: str | None
    evening: Evening
    # Without the hand's number.
    words: tuple[str, ...]
    cards: Counter[str]


def sketch(reading: Reading) -> Sketch:
    text, evening = reading.text or "", _NO_EVENING
    number = reading.hand_id if reading.is_whole or reading.is_typed else None
    if reading.format == LIVE:
        words, evening = _words(_play(text).translate(_SUITS)), evening_of(reading)
        cards = [
            card
            for before, word in pairwise(("", *words))
            if _TYPED_CARDS.fullmatch(word)
            and not (word.isdigit() and _BEFORE_AN_AMOUNT.fullmatch(before))
            for card in _TYPED_CARD.findall(word)
        ]
    else:
        text = _COMMENT.sub("", text)
        if reading.format == "phh":
            number = next(filter(None, _PHH_NUMBER.findall(text)), None)
            text = _PHH_NUMBER.sub("", text)
        elif number and reading.kind != "summary":
            text = re.sub(rf"(?<!\d){re.escape(number)}(?!\d)", "", text, count=1)
        words = _words(text)
        cards = re.findall("..", "".join(_CARDS.findall(text)).replace("10", "T"))
    family = reading.kind if not reading.is_hand else reading.format if reading.is_typed else "site"
    return Sketch(reading, family, number, evening, words, Counter(cards))


def evening_of(reading: Reading) -> Evening:
    return heading_of(reading.context).evening


def is_named(evening: Evening) -> bool:
    club, table, day = evening
    return bool((club or table) and day)


def _play(text: str) -> str:
    """A typed hand without its number and comments."""
    first, *lines = text.split("\n")
    opening = hand_line(first)
    return " ".join(map(uncommented, [opening.rest if opening else first, *lines]))


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[\w~]+", _BEYOND_ASCII.sub("~", text).lower())[:_MOST_WORDS])


def supersedes(new: Reading, old: Reading) -> bool:
    """For two readings of one key. Another player's view adds to a hand, and corrects nothing."""
    return not old.is_whole or (new.is_whole and old.hero_seat in (None, new.hero_seat))


def adds_nothing(old: Reading, new: Reading) -> bool:
    """Whether the hand was only saved again, or written to its end."""
    longer, shorter = ("".join((reading.text or "").split()) for reading in (new, old))
    return _has_same_heading(old, new) and longer.startswith(shorter)


def is_only_renumbered(old: Reading, new: Reading) -> bool:
    if old.format != LIVE or old.hand_id == new.hand_id or not _has_same_heading(old, new):
        return False
    return _play(old.text or "").split() == _play(new.text or "").split()


def _has_same_heading(old: Reading, new: Reading) -> bool:
    before, after = (_WORKED_OUT.sub("", reading.context) for reading in (old, new))
    return new.format != LIVE or before == after


def corrections(
    olds: list[Sketch], news: list[Sketch], *, same_name: bool = True, shares_hands: bool = False
) -> list[Correction]:
    """Each hand that has left a file, with the one that has arrived in its place, if any.

    The less else says that the two files are one, the more alike their hands must be.
    """
    found = []
    for family in dict.fromkeys(old.family for old in olds):
        before, after = ([one for one in side if one.family == family] for side in (olds, news))
        found += _Matcher(before, after, same_name, shares_hands).run()
    return found


class _Matcher:
    """Pairs off the plainest cases first, so that a weak likeness never takes another's hand."""

    def __init__(
        self, olds: list[Sketch], news: list[Sketch], same_name: bool, shares_hands: bool
    ) -> None:
        self._olds, self._news, self._family = olds, news, olds[0].family
        self._is_near, self._shares_hands = same_name or shares_hands, shares_hands
        self._renamed: set[tuple[Evening, Evening]] = set()
        self._found: dict[Reading, Correction] = {}
        self._taken: set[Reading] = set()

    def run(self) -> list[Correction]:
        if self._family == LIVE:
            self._renamed = self._renamed_evenings()
        else:
            self._pair(lambda each: each.reading.hand_key, self._is_same_view, certain=True)
        self._pair(lambda each: each.words, self._is_same_play, certain=True)
        self._shares_hands |= any(old.cards and old.reading in self._found for old in self._olds)
        if self._family == "site":
            # A site's number can be trusted, unless all else agrees down to the second.
            self._pair(_times, _is_all_but_the_same, certain=False)
            self._olds = [old for old in self._olds if not old.reading.is_whole]
        self._pair(self._grouping(), self._likeness, certain=False)
        return list(self._found.values())

    def _grouping(self) -> Callable[[Sketch], Hashable]:
        left = (len(self._olds) - len(self._found)) * (len(self._news) - len(self._taken))
        return (lambda each: each.number) if left > _MOST_PAIRS else lambda _: ""

    def _pair(
        self,
        group: Callable[[Sketch], Hashable],
        score: Callable[[Sketch, Sketch], float],
        *,
        certain: bool,
    ) -> None:
        rivals: defaultdict[Hashable, list[Sketch]] = defaultdict(list)
        for new in self._news if len(self._found) < len(self._olds) else ():
            rivals[group(new)].append(new)
        rivals.pop(None, None)
        pairs = [
            (points, old, new)
            for old in self._olds
            if old.reading not in self._found
            for new in rivals.get(group(old), ())
            if self._is_free(new, old) and (points := score(old, new))
        ]
        # Equal hands, such as two walks without cards, keep their order.
        pairs.sort(key=lambda pair: (-pair[0], pair[1].reading.line, pair[2].reading.line))
        for _, old, new in pairs:
            if old.reading not in self._found and self._is_free(new, old):
                is_certain = certain or _is_beyond_doubt(old, new)
                self._found[old.reading] = Correction(old.reading, new.reading, is_certain)
                if old.reading.is_whole:
                    self._taken.add(new.reading)

    def _is_free(self, new: Sketch, old: Sketch) -> bool:
        """A hand follows one whole hand, and any number of broken tries at it."""
        is_same_key = self._family != LIVE and old.reading.hand_key == new.reading.hand_key
        return new.reading not in self._taken or not old.reading.is_whole or is_same_key

    def _is_same_view(self, old: Sketch, new: Sketch) -> bool:
        return supersedes(new.reading, old.reading) or not new.reading.is_whole

    def _is_same_play(self, old: Sketch, new: Sketch) -> bool:
        if self._family != LIVE:
            return bool(old.cards or self._is_near) and old.reading.hand_key != new.reading.hand_key
        is_same_place = self._is_near or is_named(old.evening)
        is_telling = old.cards.total() >= _TELLING_CARDS
        return self._is_same_evening(old, new) and (
            is_telling or self._is_near or (is_same_place and old.number == new.number)
        )

    def _is_same_evening(self, old: Sketch, new: Sketch) -> bool:
        return old.evening == new.evening or (old.evening, new.evening) in self._renamed

    def _likeness(self, old: Sketch, new: Sketch) -> float:
        """Nothing, unless they are alike enough to be one hand."""
        is_same_number = old.number == new.number
        if not self._is_same_evening(old, new):
            return 0
        if self._family != LIVE:
            if old.reading.hand_key == new.reading.hand_key:
                return 0
            # Hands that state different numbers are different hands, in a file that has no other.
            may_renumber = old.reading.is_typed and self._shares_hands
            if old.number and new.number and not (is_same_number or may_renumber):
                return 0
        fewest, changed = _compare_cards(old, new)
        is_in_place = self._is_near and (is_same_number or not (old.number and new.number))
        is_expected = is_in_place or self._shares_hands
        if changed > max(is_expected, fewest // 4):
            return 0
        is_telling = fewest >= _TELLING_CARDS
        if not (is_telling or is_in_place):
            return 0
        is_broken = not (old.reading.is_whole and new.reading.is_whole)
        likeness = _shared_words(old, new, of_shorter=is_broken or self._family != LIVE)
        is_backed = self._is_near and (is_telling or is_broken or self._family != LIVE)
        least = _LIKE if is_backed or self._shares_hands else _VERY_LIKE
        # Once so many cards agree, the words may all have been typed anew.
        if fewest >= 3 * _TELLING_CARDS and is_in_place and self._family == LIVE:
            least = _LIKE / 2
        return likeness + is_same_number / 100 if likeness >= least else 0

    def _renamed_evenings(self) -> set[tuple[Evening, Evening]]:
        """An evening has another name if most of its hands do. Two may share a few short hands."""
        sizes = Counter(old.evening for old in self._olds)
        votes: defaultdict[tuple[Evening, Evening], dict[Reading, Sketch]] = defaultdict(dict)
        for old, new in self._alike_across_evenings():
            votes[old.evening, new.evening][old.reading] = old
        renamed = set()
        for (before, after), voters in votes.items():
            cards = sum(old.cards.total() for old in voters.values())
            words = sum(len(old.words) for old in voters.values())
            is_same_day = before[2] in ("", after[2]) and (self._is_near or len(voters) > 1)
            is_telling = cards >= _TELLING_CARDS or words >= _TELLING_WORDS or is_same_day
            if (is_telling and 2 * len(voters) > sizes[before]) or cards >= 4 * _TELLING_CARDS:
                renamed.add((before, after))
        return renamed

    def _alike_across_evenings(self) -> Iterator[tuple[Sketch, Sketch]]:
        rivals: defaultdict[Hashable, list[Sketch]] = defaultdict(list)
        for new in self._news:
            rivals[new.number].append(new)
            rivals[new.words].append(new)
        for old in self._olds:
            is_telling = old.cards.total() >= _TELLING_CARDS
            for new in rivals[old.number] + (rivals[old.words] if is_telling else []):
                if old.evening != new.evening and (old.words == new.words or _is_mend(old, new)):
                    yield old, new


def _is_all_but_the_same(old: Sketch, new: Sketch) -> bool:
    if old.reading.hand_key == new.reading.hand_key or _compare_cards(old, new)[1] > 1:
        return False
    return _shared_words(old, new, of_shorter=False) >= _ALL_BUT_THE_SAME


def _is_beyond_doubt(old: Sketch, new: Sketch) -> bool:
    fewest, changed = _compare_cards(old, new)
    is_same_deal = fewest >= 2 * _TELLING_CARDS and changed <= 1
    return is_same_deal or old.reading.hand_key == new.reading.hand_key


def _is_mend(old: Sketch, new: Sketch) -> bool:
    fewest, changed = _compare_cards(old, new)
    is_same_deal = fewest >= _TELLING_CARDS and changed <= fewest // 4
    return is_same_deal and _shared_words(old, new, of_shorter=False) >= _LIKE


def _times(each: Sketch) -> tuple[str, ...] | None:
    return tuple(_TIME.findall(each.reading.text or "")) or None


def _compare_cards(old: Sketch, new: Sketch) -> tuple[int, int]:
    """How many cards the one with fewer has, and how many of those the other lacks."""
    fewest = min(old.cards.total(), new.cards.total())
    return fewest, fewest - (old.cards & new.cards).total()


def _shared_words(old: Sketch, new: Sketch, *, of_shorter: bool) -> float:
    """The share of their words that both have, in the same order."""
    blocks = SequenceMatcher(None, old.words, new.words, autojunk=False).get_matching_blocks()
    lengths = len(old.words), len(new.words)
    length = min(lengths) if of_shorter else sum(lengths) / 2
    return sum(block.size for block in blocks) / max(length, 1)

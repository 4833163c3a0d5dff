"""A range said back in words, so that a player can see whether it was read as it was meant."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from histools.core.cards import HIDDEN, RANKS, SUIT_NAMES
from histools.core.model import GAME_NAMES
from histools.core.text import listed, shortened
from histools.odds.ranges.hand_range import typed_range
from histools.odds.ranges.matcher import (
    RANK_VARIABLES,
    Best,
    Either,
    Joined,
    Named,
    Node,
    OneCard,
    Run,
    starts,
    width,
)
from histools.odds.ranges.patterns import DOWN, Pattern
from histools.odds.ranges.spans import ACE_RULES, ace_rule

_IN_ORDER = "two three four five six seven eight nine ten jack queen king ace"
_NAMES = dict(zip(RANKS, _IN_ORDER.split(), strict=True))
_DEALT = {2: "as the door card"} | {
    place: f"on {street} street"
    for place, street in enumerate(("fourth", "fifth", "sixth", "seventh"), 3)
}
_ANY, _PAIR = "any card", "a pair of "
_ONLY_A_BOARD = ", and also any two down cards, with"


def range_in_words(text: str, game: str) -> str:
    """Of a pattern or a plain list of cards, as ``equity`` takes them."""
    _, cards, pattern = typed_range(text)
    if isinstance(pattern, Pattern):
        return pattern_in_words(pattern, game)
    names = [f"the {_NAMES[RANKS[card >> 2]]} of {SUIT_NAMES[card & 3]}" for card in cards]
    return listed(names) or "any cards"


def pattern_in_words(pattern: Pattern, game: str) -> str:
    return _Speaker(ace_rule(game)).hand(pattern.root)


def ranges_in_words(patterns: Mapping[str, Pattern], games: Sequence[str]) -> list[str]:
    """A sentence for each named player's range, or one for each game where its meaning differs."""
    sentences = []
    for name, pattern in patterns.items():
        meanings = {game: pattern_in_words(pattern, game) for game in games}
        if len(set(meanings.values())) == 1:
            sentences.append(f"The range for {shortened(name)} is {meanings[games[0]]}.")
        else:
            sentences += [
                f"In {GAME_NAMES[game]}, the range for {shortened(name)} is {words}."
                for game, words in meanings.items()
            ]
    return sentences


class _Speaker:
    def __init__(self, rule: int) -> None:
        self._rule = rule

    def hand(self, node: Node) -> str:
        words = self._part(node, 0)
        return _face_down(words) if width(node, 0, DOWN) <= DOWN else words

    def _part(self, node: Node, at: int) -> str:
        """One of at most two cards does not say where they lie."""
        is_whole = width(node, at, DOWN) > DOWN

        def inner(part: Node) -> str:
            return self.hand(part) if is_whole else self._part(part, at)

        match node:
            case Named():
                return f"a start that is classed as {listed(map(repr, node.classes), 'or')}"
            case Best():
                return f"the best {100 * node.share:g}% of the starts with that door card"
            case Run():
                return self._run(node, at, is_whole=is_whole)
            case Joined():
                first = inner(node.first)
                rest = "".join(
                    (", and also " if wanted else ", but not ") + _enclosed(inner(part))
                    for part, wanted in node.others
                )
                if node.others[1:] or not rest.startswith(_ONLY_A_BOARD):
                    return _enclosed(first) + rest
                link = ", with" if first == _enclosed(first) else "; in each case with"
                return first + link + rest.removeprefix(_ONLY_A_BOARD)
        return _either([inner(part) + _how_often(weight) for part, weight in self._options(node)])

    def _options(self, node: Either, weight: float = 1) -> Iterator[tuple[Node, float]]:
        """Without the steps that a span takes only in other games."""
        for part, own in node.options:
            if isinstance(part, Either):
                yield from self._options(part, weight * own)
            elif not isinstance(part, Run) or all(map(self._can_be, part.items)):
                yield part, weight * own

    def _can_be(self, item: OneCard | Either) -> bool:
        return isinstance(item, Either) or not item.fits or bool(item.fits[self._rule].any())

    def _run(self, run: Run, at: int, *, is_whole: bool) -> str:
        places = starts(run, at, DOWN)
        if len(run.items) == 1 or not is_whole:
            words = self._together(run.items, at)
        else:
            placed = list(zip(run.items, places, strict=False))
            down = self._together([item for item, place in placed if place < DOWN], 0)
            later = [self._dealt(item, place) for item, place in placed if place >= DOWN]
            rest = listed(filter(None, later))
            words = _face_down(down) + (f", with {rest}" if rest else "")
        for first, end in run.unpaired:
            is_all = (first, end) == (0, len(run.items))
            which = "" if is_all else f" among cards {places[first] + 1} to {places[end]}"
            words += f" (with no two of one rank{which})"
        return words

    def _dealt(self, item: OneCard | Either, place: int) -> str:
        words, last = self._together([item], place), place + width(item, place, DOWN) - 1
        if last > place:
            return f"{words}, in that order, {_DEALT[place]} and {_DEALT[last]}"
        return "" if words == _ANY else f"{words} {_DEALT[place]}"

    def _together(self, items: Sequence[OneCard | Either], at: int) -> str:
        each = [
            self._card(item) if isinstance(item, OneCard) else self._part(item, at)
            for item in items
        ]
        if len(each) == DOWN and each[0] == each[1]:
            name = each[0].partition(" ")[2]
            if name in _NAMES.values():
                return f"{_PAIR}{name}{'es' if name == 'six' else 's'}"
            if name.startswith(("card of rank", "card of suit")):
                return f"two cards{name.removeprefix('card')}"
            return "any two cards" if each[0] == _ANY else f"two cards, each {each[0]}"
        return " and ".join(each)

    def _card(self, card: OneCard) -> str:
        shared = [f"{'rank' if v in RANK_VARIABLES else 'suit'} {v}" for v in card.variables]
        if not card.fits:
            return f"a card of {listed(shared)}" if shared else _ANY
        by_suit = card.fits[self._rule][:HIDDEN].reshape(len(RANKS), len(SUIT_NAMES)).T
        suits: dict[str, list[str]] = {}
        for suit, fits in zip(SUIT_NAMES, by_suit, strict=True):
            if fits.any():
                suits.setdefault("".join(RANKS[n] for n in np.flatnonzero(fits)), []).append(suit)
        words = listed((self._of_suits(*each) for each in suits.items()), "or")
        return f"{words} of {listed(shared)}" if shared else words

    def _of_suits(self, ranks: str, suits: list[str]) -> str:
        of = "" if len(suits) == len(SUIT_NAMES) else f" of {listed(suits, 'or')}"
        if len(ranks) == len(RANKS):
            return f"a card{of}"
        if len(ranks) == len(suits) == 1:
            return f"the {_NAMES[ranks]}{of}"
        parts = []
        for is_in, neighbours in groupby(ACE_RULES[self._rule], ranks.__contains__):
            names = [_NAMES[rank] for rank in neighbours if is_in]
            if len(names) > 2:
                parts.append(f"a card from {names[0]} to {names[-1]}")
            else:
                parts += [f"{'an' if name[0] in 'ae' else 'a'} {name}" for name in names]
        return listed(parts, "or") + of


def _either(options: list[str]) -> str:
    options = list(dict.fromkeys(options))
    pairs = [words.removeprefix(_PAIR) for words in options if words.startswith(_PAIR)]
    if len(pairs) == len(options) and not any(" " in name for name in pairs):
        return _PAIR + listed(pairs, "or")
    has_commas = any("," in words or " or " in words for words in options)
    return ("; or " if has_commas else ", or ").join(options)


def _face_down(words: str) -> str:
    if ", or " in words or "; or " in words or ", but " in words:
        return f"down cards that are {words}"
    return words.replace("two cards", "two down cards") if "two cards" in words else f"{words} down"


def _enclosed(words: str) -> str:
    return f"({words})" if "; or " in words or ", or " in words else words


def _how_often(weight: float) -> str:
    return "" if weight == 1 else f" (at a weight of {100 * weight:g}%)"

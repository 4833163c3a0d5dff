"""The kinds of card that are counted, and a count that is uneven."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np

from histools.audit.results import AuditFinding
from histools.core.cards import DECK, LOW_RANKS, NAMES, RANKS, SUIT_NAMES, ace_low_rank
from histools.stats.facts import Ints, Mask
from histools.stats.intervals import Floats

_RANK_WORDS = (
    *("deuces", "threes", "fours", "fives", "sixes", "sevens", "eights"),
    *("nines", "tens", "jacks", "queens", "kings", "aces"),
)
MOST_EXAMPLES = 10


class Traits(NamedTuple):
    names: list[str]
    # For each card, whether it has each trait.
    of_card: Floats

    @classmethod
    def of(cls, cards: dict[str, Sequence[int]]) -> "Traits":
        return cls(list(cards), np.array([np.isin(DECK, own) for own in cards.values()], float).T)

    def is_among(self, trait: int, cards: Ints) -> Mask:
        """For each row of cards, whether any has it."""
        has_it = np.isin(cards, np.flatnonzero(self.of_card[:, trait]))
        return np.asarray(has_it.reshape(len(cards), -1).any(axis=1))


_KINDS: dict[str, Sequence[int]] = {
    **{word: DECK[4 * rank : 4 * rank + 4] for rank, word in enumerate(_RANK_WORDS)},
    **{word: DECK[suit::4] for suit, word in enumerate(SUIT_NAMES)},
    "tens or higher": DECK[4 * RANKS.index("T") :],
    "low cards (ace to eight)": [card for card in DECK if ace_low_rank(card) < LOW_RANKS],
}
KINDS = Traits.of(_KINDS)
CARDS_AND_KINDS = Traits.of({f"the {NAMES[card]}": [card] for card in DECK} | _KINDS)


class Sign(NamedTuple):
    """One count that is uneven. Its finding's message has yet to say how sure that is."""

    finding: AuditFinding
    z: float
    # Whose or which cards, and the test. With the side, they are the same in another run.
    about: Hashable
    test: str
    # The same in a few words, for the finding that takes it in.
    brief: str
    # Which places of the deals it is about. None if all of a site's.
    places: Callable[[], Mask] | None
    # Of a deck, the cards that are uneven.
    cards: frozenset[int] = frozenset()

    @property
    def claim(self) -> Hashable:
        return self.about, self.test, self.z > 0


def against_chance(observed: float, expected: float) -> str:
    return f"{observed:,.0f} times, where chance gives about {expected:,.0f}"


def too_often(z: float) -> str:
    return "too often" if z > 0 else "too seldom"


def examples(rows: Ints, is_telling: Mask) -> Ints:
    """Some of the hands that show it, from the first to the last; or of all, if none does."""
    rows = np.unique(rows[is_telling] if is_telling.any() else rows)
    return np.unique(rows[np.linspace(0, len(rows) - 1, MOST_EXAMPLES).round().astype(int)])

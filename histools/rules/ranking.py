"""Hand values. A greater value is always the better hand, in low games too.

A value is its category followed by five four-bit ranks. Boards of under five cards are ranked by
the same functions: they are simply too short for straights and flushes.
"""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

from histools.cards import ACE, DECK, RANKS, Card, Cards, ace_low_rank

Ranking = Callable[[Sequence[Card]], int]

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
NO_LOW = 0

_CATEGORY_SHIFT = 20
_LOW_BASE = 10 << _CATEGORY_SHIFT
_CATEGORY_OF_COUNTS = {
    (4, 1): QUADS,
    (3, 2): FULL_HOUSE,
    (3, 1): TRIPS,
    (2, 2): TWO_PAIR,
    (2, 1): PAIR,
}

# Adding these up counts each rank in three bits, or each suit in four. Values are cached by the
# sum: there are under 80,000 ways to hold the ranks of up to seven cards.
RANK_COUNTER = [1 << 3 * (card >> 2) for card in DECK]
_ACE_LOW_COUNTER = [1 << 3 * ace_low_rank(card) for card in DECK]
_SUIT_COUNTER = [1 << 4 * (card & 3) for card in DECK]


def category(value: int) -> int:
    return value >> _CATEGORY_SHIFT


def _pack(kind: int, ranks: Sequence[int]) -> int:
    value = kind
    for rank in ranks:
        value = value << 4 | rank
    return value << 4 * (5 - len(ranks))


def _unpack(value: int) -> list[int]:
    return [value >> shift & 15 for shift in (16, 12, 8, 4, 0)]


def _groups(counter: int) -> list[tuple[int, int]]:
    """(count, rank) for each rank held, the largest group and then the highest rank first."""
    counts = ((counter >> 3 * rank & 7, rank) for rank in range(13))
    return sorted((group for group in counts if group[0]), reverse=True)


def _by_groups(groups: list[tuple[int, int]]) -> int:
    """The best value that pairs, trips and kickers make."""
    most = min(groups[0][0], 4)
    second = min(groups[1][0], 2) if len(groups) > 1 and most < 4 else 1
    ranks = [groups[0][1]] * most + ([groups[1][1]] * 2 if second == 2 else [])
    kickers = sorted((rank for _, rank in groups if rank not in ranks), reverse=True)
    return _pack(_CATEGORY_OF_COUNTS.get((most, second), HIGH_CARD), (ranks + kickers)[:5])


def _straight_top(ranks: set[int], *, wheel: bool = True) -> int | None:
    if wheel and ACE in ranks:
        ranks = ranks | {-1}
    return next((top for top in range(ACE, 2, -1) if ranks >= {*range(top - 4, top + 1)}), None)


@cache
def _unsuited_high(counter: int) -> int:
    groups = _groups(counter)
    top = _straight_top({rank for _, rank in groups}) if len(groups) >= 5 else None
    return max(_by_groups(groups), 0 if top is None else _pack(STRAIGHT, [top]))


def high(cards: Sequence[Card]) -> int:
    # Adding three to each suit's count sets its top bit from five cards on.
    if len(cards) > 4 and (flush := sum(map(_SUIT_COUNTER.__getitem__, cards), 0x3333) & 0x8888):
        suit = flush.bit_length() // 4 - 1
        ranks = {card >> 2 for card in cards if card & 3 == suit}
        top = _straight_top(ranks)
        if top is not None:
            return _pack(STRAIGHT_FLUSH, [top])
        return _pack(FLUSH, sorted(ranks, reverse=True)[:5])
    counter = 0
    for card in cards:
        counter += RANK_COUNTER[card]
    return _unsuited_high(counter)


@cache
def _ace_low(counter: int) -> int:
    # Take every rank once, lowest first, before taking any rank again.
    copies = sorted((copy, rank) for count, rank in _groups(counter) for copy in range(count))
    return _LOW_BASE - _by_groups(_groups(sum(1 << 3 * rank for _, rank in copies[:5])))


def ace_to_five(cards: Sequence[Card]) -> int:
    """Razz: aces are low, and straights and flushes do not count."""
    counter = 0
    for card in cards:
        counter += _ACE_LOW_COUNTER[card]
    return _ace_low(counter)


_WORST_EIGHT = _LOW_BASE - _pack(HIGH_CARD, [7, 6, 5, 4, 3])


def eight_or_better(cards: Sequence[Card]) -> int:
    value = ace_to_five(cards)
    return value if value >= _WORST_EIGHT and len(cards) >= 5 else NO_LOW


def deuce_to_seven(cards: Sequence[Card]) -> int:
    """The worst high hand wins. Aces are only high, so A-5-4-3-2 is no straight."""
    if len(cards) > 5:
        return max(map(deuce_to_seven, combinations(cards, 5)))
    value = high(cards)
    if category(value) in (STRAIGHT, STRAIGHT_FLUSH):
        ranks = {card >> 2 for card in cards}
        if _straight_top(ranks, wheel=False) is None:
            kind = HIGH_CARD if category(value) == STRAIGHT else FLUSH
            value = _pack(kind, sorted(ranks, reverse=True))
    return _LOW_BASE - value


def best_five(cards: Sequence[Card], ranking: Ranking) -> Cards:
    """The five cards that play, in reading order. Among equal choices, the highest suits."""
    five = max(combinations(sorted(cards, reverse=True), 5), key=ranking)
    ace_is_low = ranking in (ace_to_five, eight_or_better) or (
        ranking is high
        and category(high(five)) in (STRAIGHT, STRAIGHT_FLUSH)
        and {card >> 2 for card in five} >= {ACE, 0}
    )
    ranks = [ace_low_rank(card) if ace_is_low else card >> 2 for card in five]
    ordered = sorted(zip(map(ranks.count, ranks), ranks, five, strict=True), reverse=True)
    return tuple(card for _, _, card in ordered)


_WORDS = (
    *("Deuce", "Three", "Four", "Five", "Six", "Seven", "Eight"),
    *("Nine", "Ten", "Jack", "Queen", "King", "Ace"),
)


def describe(cards: Sequence[Card], ranking: Ranking) -> str:
    """``two pair, Kings and Nines`` or ``7-6-4-2-A low``."""
    if ranking is not high:
        return "-".join(RANKS[card >> 2] for card in best_five(cards, ranking)) + " low"
    value = high(cards)
    ranks = _unpack(value)
    top = _WORDS[ranks[0]]
    first, _, third, fourth, _ = ("Sixes" if _WORDS[r] == "Six" else _WORDS[r] + "s" for r in ranks)
    return (
        f"high card {top}",
        f"a pair of {first}",
        f"two pair, {first} and {third}",
        f"three of a kind, {first}",
        f"a straight, {top} high",
        f"a flush, {top} high",
        f"a full house, {first} full of {fourth}",
        f"four of a kind, {first}",
        f"a straight flush, {top} high",
    )[category(value)]

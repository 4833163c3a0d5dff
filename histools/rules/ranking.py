"""Hand values. A greater value is always the better hand, in low games too.

Sets of ranks are 13-bit masks. A value is the category, then the ranks that make it, then the
kickers. Boards of under five cards are ranked by the same functions: they are simply too short
for straights and flushes.
"""

from collections.abc import Callable, Sequence
from itertools import combinations

from histools.core.cards import ACE, DECK, RANKS, Card, Cards, ace_low_rank

Ranking = Callable[[Sequence[Card]], int]

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
NO_LOW = 0

_RANK_BITS = 13
_CATEGORY_BITS = 26
_ALL_RANKS = (1 << _RANK_BITS) - 1
_LOW_BASE = 10 << _CATEGORY_BITS

_BIT = [1 << (card >> 2) for card in DECK]
_ACE_LOW_BIT = [1 << ace_low_rank(card) for card in DECK]
# Adding these up counts each suit in four bits.
_SUIT_COUNTER = [1 << 4 * (card & 3) for card in DECK]


def category(value: int) -> int:
    return value >> _CATEGORY_BITS


def top_rank(value: int) -> int:
    """The rank that a high hand is named after."""
    return (value >> _RANK_BITS & _ALL_RANKS).bit_length() - 1


def _value(kind: int, ranks: int, kickers: int = 0) -> int:
    return kind << _CATEGORY_BITS | ranks << _RANK_BITS | kickers


def _held(cards: Sequence[Card], bits: list[int]) -> tuple[int, int, int, int]:
    """The ranks held at least once, twice, three times and four times."""
    once = twice = thrice = four = 0
    for card in cards:
        bit = bits[card]
        if once & bit:
            four |= thrice & bit
            thrice |= twice & bit
            twice |= bit
        once |= bit
    return once, twice, thrice, four


def _highest(ranks: int, count: int) -> int:
    while ranks.bit_count() > count:
        ranks &= ranks - 1
    return ranks


def _lowest(ranks: int, count: int) -> int:
    while ranks.bit_count() > count:
        ranks ^= 1 << ranks.bit_length() - 1
    return ranks


def _by_groups(once: int, twice: int, thrice: int, four: int) -> int:
    """The best value that pairs, trips and kickers make."""
    if not twice:
        return _highest(once, 5) << _RANK_BITS
    if four:
        return _value(QUADS, four, _highest(once ^ four, 1))
    if thrice:
        trips = _highest(thrice, 1)
        if twice != trips:
            return _value(FULL_HOUSE, trips, _highest(twice ^ trips, 1))
        return _value(TRIPS, trips, _highest(once ^ trips, 2))
    if twice.bit_count() > 1:
        pairs = _highest(twice, 2)
        return _value(TWO_PAIR, pairs, _highest(once ^ pairs, 1))
    return _value(PAIR, twice, _highest(once ^ twice, 3))


def _straight_top(ranks: int) -> int:
    """The top rank of the best straight, or no rank. The ace also stands below the deuce."""
    run = ranks << 1 | ranks >> ACE
    return _highest(run & run << 1 & run << 2 & run << 3 & run << 4, 1) >> 1


def high(cards: Sequence[Card]) -> int:
    once, twice, thrice, four = _held(cards, _BIT)
    value = _by_groups(once, twice, thrice, four)
    if len(cards) < 5:
        return value
    # Adding three to each suit's count sets its top bit from five cards on.
    if flush := sum(map(_SUIT_COUNTER.__getitem__, cards), 0x3333) & 0x8888:
        suit = flush.bit_length() // 4 - 1
        suited = sum({_BIT[card] for card in cards if card & 3 == suit})
        top = _straight_top(suited)
        return _value(STRAIGHT_FLUSH, top) if top else _value(FLUSH, _highest(suited, 5))
    top = _straight_top(once)
    return _value(STRAIGHT, top) if top else value


def ace_to_five(cards: Sequence[Card]) -> int:
    """Razz: aces are low, and straights and flushes do not count."""
    once, twice, thrice, four = _held(cards, _ACE_LOW_BIT)
    if len(cards) > 5:
        # Take every rank once, lowest first, before taking any rank again.
        once = _lowest(once, 5)
        twice = _lowest(twice, 5 - once.bit_count())
        thrice, four = _lowest(thrice, 5 - once.bit_count() - twice.bit_count()), 0
    return _LOW_BASE - _by_groups(once, twice, thrice, four)


_WORST_EIGHT = _LOW_BASE - _value(HIGH_CARD, 0b11111000)


def eight_or_better(cards: Sequence[Card]) -> int:
    value = ace_to_five(cards)
    return value if value >= _WORST_EIGHT and len(cards) >= 5 else NO_LOW


def _is_wheel(value: int) -> bool:
    return category(value) in (STRAIGHT, STRAIGHT_FLUSH) and RANKS[top_rank(value)] == "5"


def deuce_to_seven(cards: Sequence[Card]) -> int:
    """The worst high hand wins. Aces are only high, so A-5-4-3-2 is no straight."""
    if len(cards) > 5:
        return max(map(deuce_to_seven, combinations(cards, 5)))
    value = high(cards)
    if _is_wheel(value):
        value = _value(HIGH_CARD if category(value) == STRAIGHT else FLUSH, _held(cards, _BIT)[0])
    return _LOW_BASE - value


def unpack(value: int, ranking: Ranking) -> tuple[int, list[int]]:
    """A value's category, and the different ranks that make it, the weightiest first."""
    if ranking is not high:
        value = _LOW_BASE - value
    masks = (value >> _RANK_BITS & _ALL_RANKS, value & _ALL_RANKS)
    ranks = [rank for mask in masks for rank in range(ACE, -1, -1) if mask >> rank & 1]
    if category(value) in (STRAIGHT, STRAIGHT_FLUSH):
        ranks = [(ranks[0] - below) % len(RANKS) for below in range(5)]
    elif ranking in (ace_to_five, eight_or_better):
        ranks = [(rank - 1) % len(RANKS) for rank in ranks]
    return category(value), ranks


def best_five(cards: Sequence[Card], ranking: Ranking) -> Cards:
    """The five cards that play, in reading order. Among equal choices, the highest suits."""
    five = max(combinations(sorted(cards, reverse=True), 5), key=ranking)
    ace_is_low = _is_wheel(high(five)) if ranking is high else ranking is not deuce_to_seven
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
    top, ranks, kickers = (
        _WORDS[top_rank(value)],
        value >> _RANK_BITS & _ALL_RANKS,
        value & _ALL_RANKS,
    )
    first, lower, filling = (
        (_WORDS[mask.bit_length() - 1] + "s").replace("xs", "xes")
        for mask in (ranks, _lowest(ranks, 1), kickers)
    )
    return (
        f"high card {top}",
        f"a pair of {first}",
        f"two pair, {first} and {lower}",
        f"three of a kind, {first}",
        f"a straight, {top} high",
        f"a flush, {top} high",
        f"a full house, {first} full of {filling}",
        f"four of a kind, {first}",
        f"a straight flush, {top} high",
    )[category(value)]

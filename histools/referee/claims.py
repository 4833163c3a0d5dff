"""The words for a hand, held against its cards."""

from collections import Counter
from functools import lru_cache
from typing import get_args

from histools.core.cards import HIDDEN, Card, Cards, spell
from histools.core.events import Claim, HandKind
from histools.referee.result import Replay
from histools.rules import ranking
from histools.rules.games import LAST_BOARD_STREET
from histools.rules.ranking import Ranking

_KINDS = get_args(HandKind)
_WHOLE_HAND = 5


def check_claims(replay: Replay, claims: list[tuple[int, int, int, Claim]]) -> None:
    """Each claim comes with its line, its player, and the street that was dealt by then."""
    seen = set()
    for line, player, street, claim in claims:
        # Most are made twice, at the showdown and in the summary.
        if (player, street, claim) in seen:
            continue
        seen.add((player, street, claim))
        cards = _cards_on(replay, player, street)
        check = _contradiction_in_part if HIDDEN in cards else _contradiction
        if truth := check(replay, cards, claim):
            message = f"this misnames {replay.name(player)}'s hand: [{spell(cards)}] {truth}"
            replay.report("cards/wrong-words", line, message, "warning")


def _cards_on(replay: Replay, player: int, street: int) -> list[Card]:
    """The player's cards on this street or their last, with HIDDEN for those that are unknown."""
    street = min(street, replay.last_street[player])
    count, cards = replay.game.cards_by(street), replay.cards[player]
    if replay.community is not None and street > LAST_BOARD_STREET:
        cards = [*cards, replay.community]
    # Down cards that were shown in another order cannot tell what an earlier street held.
    if len(cards) > count and player in replay.shuffled:
        return [HIDDEN] * count
    return cards[:count] + [HIDDEN] * (count - len(cards))


def _contradiction_in_part(replay: Replay, cards: list[Card], claim: Claim) -> str | None:
    """Hidden cards can improve a hand, but only so far, and they cannot spoil it."""
    seen = [card for card in cards if card != HIDDEN]
    hidden = len(cards) - len(seen)
    needed = (
        len({*claim.five, *claim.low_five}.difference(seen)),
        len({*claim.ranks, *claim.kickers, *claim.low}.difference(card >> 2 for card in seen)),
    )
    if max(needed) > hidden:
        return "lacks the cards for it"
    first = replay.game.rankings[0]
    is_listed = len(claim.five) == len(set(claim.five) - {HIDDEN}) == _WHOLE_HAND
    if is_listed and not _is_named(first(claim.five), first, claim):
        return f"is said to play [{spell(claim.five)}], which is another hand"
    if (
        first is ranking.high
        and seen
        and claim.kind in _KINDS[: ranking.category(ranking.high(seen))]
    ):
        return "makes more than that already"
    return None


def _contradiction(replay: Replay, cards: list[Card], claim: Claim) -> str | None:
    """What the cards make instead, if the claim is false."""
    first, last = replay.game.rankings[0], replay.game.rankings[-1]
    if claim.kind or claim.five:
        value = replay.value(cards, first)
        if not (_is_named(value, first, claim) and _play(claim.five, cards, first, value)):
            return _truth(cards, first)
    if len(cards) < _WHOLE_HAND or 0 < len(claim.low) < _WHOLE_HAND:
        is_held = Counter(claim.low) <= Counter(card >> 2 for card in cards)
        return None if is_held else "lacks the cards for it"
    if claim.low or claim.low_five:
        value = ranking.NO_LOW if last is ranking.high else replay.value(cards, last)
        if value == ranking.NO_LOW:
            return "makes no low that counts"
        if not (_has_ranks(value, last, claim.low) and _play(claim.low_five, cards, last, value)):
            return _truth(cards, last)
    return None


@lru_cache(maxsize=1 << 14)
def _is_named(value: int, rank: Ranking, claim: Claim) -> bool:
    category, ranks = ranking.unpack(value, rank)
    is_straight = category in (ranking.STRAIGHT, ranking.STRAIGHT_FLUSH)
    naming = (ranks[0], ranks[-1]) if is_straight else tuple(ranks)
    return (
        claim.kind in (None, _KINDS[category])
        and naming[: len(claim.ranks)] == claim.ranks
        and set(claim.kickers) <= set(ranks)
    )


@lru_cache(maxsize=1 << 12)
def _has_ranks(value: int, rank: Ranking, said: tuple[int, ...]) -> bool:
    return not said or set(said) == set(ranking.unpack(value, rank)[1])


def _play(five: Cards, cards: list[Card], rank: Ranking, value: int) -> bool:
    """Whether these are cards of the hand, and its best five unless the list lacks some."""
    if not five:
        return True
    held = len(set(five).intersection(cards)) == len(five)
    return held and (len(five) < _WHOLE_HAND or rank(five) == value)


def _truth(cards: list[Card], rank: Ranking) -> str:
    if len(cards) < _WHOLE_HAND:
        return "makes another"
    return f"makes {ranking.describe(cards, rank)} [{spell(ranking.best_five(cards, rank))}]"

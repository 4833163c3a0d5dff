"""The chosen hands' cards, as far as they are on record whatever the outcome."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from histools.audit.records import only
from histools.audit.timeline import Timeline
from histools.core.cards import DECK, HIDDEN
from histools.formats.limits import SEATS
from histools.rules.games import FIRST_STREET, GAMES, LAST_BOARD_STREET
from histools.stats.facts import UNKNOWN, Facts, Ints, Mask

NOBODY = -1
GAME_NUMBERS = {name: number for number, name in enumerate(GAMES)}
# The rounds of the deal. The last card is left out: it is on record mostly when it was shown.
HOLES, DOOR, LATER = slice(0, 2), 2, slice(3, 6)
FIRST, UP, ROUNDS = slice(0, 3), slice(2, 6), 6
NOT_DEALT = HIDDEN + 1

_HANDS_AT_ONCE = 20_000
_BITS = np.array([1 << card for card in DECK] + [0, 0], np.uint64)
_BITS_IN = np.array([number.bit_count() for number in range(1 << 16)], np.int8)


class Deals(NamedTuple):
    """A row for each hand. Its players have a place each, in seat order."""

    # The hand's row in the timeline.
    hand: Ints
    game: Ints
    # By round and place, and so in the order dealt.
    cards: Ints
    # By place. An anonymous player is NOBODY, as is an empty place.
    player: Ints
    seat: Ints
    is_owner: Mask
    # The place that had to open, or NOBODY if an all-in may have passed the duty on.
    bring_in: Ints

    def in_parts(self) -> Iterator[tuple[int, "Deals"]]:
        """Each with its first row. There is always one."""
        for start in range(0, len(self.hand) or 1, _HANDS_AT_ONCE):
            yield start, only(self, slice(start, start + _HANDS_AT_ONCE))

    @property
    def is_dealt_in(self) -> Mask:
        return np.asarray(self.cards[:, DOOR] != NOT_DEALT)


def card_sets(cards: Ints, axis: int = 1) -> Any:
    """A bit for each known card."""
    return np.bitwise_or.reduce(_BITS[cards], axis=axis)


def set_sizes(sets: Any) -> Ints:
    quarters = np.ascontiguousarray(sets).view(np.uint16).reshape(-1, 4)
    return np.asarray(_BITS_IN[quarters].sum(axis=1))


def read_deals(facts: Facts, hands: Ints, players: Ints) -> Deals:
    """Every card that the history gives at the deal."""
    count, hand = len(hands), facts.hand_of_seat
    place = np.arange(len(hand)) - facts.first_seat[hand]
    holes, board = (
        np.where(ranks == UNKNOWN, HIDDEN, ranks * 4 + suits)
        for ranks, suits in (facts.start, facts.board)
    )
    cards = np.column_stack([np.where(facts.seat("own")[:, None], holes[:, HOLES], HIDDEN), board])
    cards[facts.by_game(lambda game: GAMES[game].hole_cards) == 1, 1] = NOT_DEALT
    reached = facts.seat("last_street")[:, None]
    cards[:, UP][np.arange(FIRST_STREET, LAST_BOARD_STREET + 1) > reached] = NOT_DEALT

    def by_place(values: Any, empty: Any, kind: Any) -> Any:
        grid = np.full((count, SEATS, *values.shape[1:]), empty, kind)
        grid[hand, place] = values
        return grid

    bring_in = np.full(count, NOBODY, np.int8)
    with_action, first_action = np.unique(facts.hand_of_action, return_index=True)
    bring_in[with_action] = place[facts.actor[first_action]]
    bring_in[hand[facts.seat("stack_cents") <= facts.seat("ante_cents")]] = NOBODY
    return Deals(
        hands,
        facts.by_game(GAME_NUMBERS.__getitem__)[facts.first_seat].astype(np.int8),
        np.ascontiguousarray(by_place(cards, NOT_DEALT, np.int8).transpose(0, 2, 1)),
        by_place(players, NOBODY, np.int32),
        by_place(facts.seat("seat"), NOBODY, np.int8),
        by_place(facts.is_owner, False, bool),
        bring_in,
    )


def hide_chosen_holes(deals: Deals, timeline: Timeline) -> int:
    """Hide the down cards that are on record because of how the hand went. Returns their hands.

    iPoker gives a showdown's cards at the deal, and drops its owner's after some folds.
    """
    always = _always_on_record(deals, timeline, HOLES)
    always[(timeline.hands["site"] == "ipoker").to_numpy()[deals.hand]] = False
    return _hide(deals.cards[:, HOLES], ~always)


def hide_chosen_boards(deals: Deals, timeline: Timeline) -> int:
    """The same for up-cards: whoever types a hand may leave out those of the players who fold."""
    never = ~_always_on_record(deals, timeline, UP)
    _hide(deals.cards[:, HOLES], never)
    _hide(deals.cards[:, UP], never)
    return int((never & deals.is_dealt_in).any(axis=1).sum())


def _always_on_record(deals: Deals, timeline: Timeline, rounds: slice) -> Mask:
    """Everyone's cards count at a table that records all; the owner's at one with all theirs."""
    table = timeline["table"][deals.hand]
    lacks = (deals.cards[:, rounds] == HIDDEN).any(axis=1)

    def is_whole(whose: Mask) -> Mask:
        hands = np.bincount(table, whose.any(axis=1))
        gaps = np.bincount(table, (lacks & whose).any(axis=1))
        # So few slips of the pen move no count by more than a fraction of its usual spread.
        return np.asarray((gaps <= np.sqrt(hands) / 10)[table, None] & whose)

    return is_whole(deals.is_dealt_in) | is_whole(deals.is_owner)


def _hide(cards: Ints, places: Mask) -> int:
    hidden = places[:, None, :] & (cards < HIDDEN)
    cards[hidden] = HIDDEN
    return int(hidden.any(axis=(1, 2)).sum())

"""A hand at the table in the plain words of a typed evening, and such words refereed."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from histools.core.cards import HIDDEN, Cards, spell
from histools.core.model import GAME_NAMES
from histools.core.money import Money, plain
from histools.formats.live.heading import quoted
from histools.formats.pieces import Piece
from histools.formats.read import read_piece, split_text
from histools.practice.record import Record, is_at_showdown
from histools.present.wording import action_in_words
from histools.referee.replay import replay
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET, LAST_STREET
from histools.rules.observation import Move
from histools.rules.table import Table

_MOVES_A_LINE = 6


class Evening(NamedTuple):
    club: str
    # As in 2026-03-06.
    day: str

    @property
    def file_name(self) -> str:
        """It begins with the day, so that it is no name that a system keeps for itself."""
        words = re.findall(r"[^\W_]+", self.club.casefold())
        return f"{'-'.join([self.day, *words])[:80]}.txt"


def heading(evening: Evening, hand: Record, counts: Sequence[Money | None] = ()) -> list[str]:
    """``counts`` are by player, for the stacks that were counted just before the hand."""
    stakes = hand.setup.stakes
    players = (
        quoted(name) + ("" if count is None else f" {plain(count)}")
        for name, count in zip(hand.names, counts or [None] * len(hand.names), strict=True)
    )
    return [
        f"Club: {evening.club}",
        f"Date: {evening.day}",
        f"Game: {GAME_NAMES[hand.setup.game]}",
        f"Currency: {hand.currency}",
        f"Limits: {plain(stakes.small)}/{plain(stakes.big)}",
        f"Ante: {plain(stakes.ante) if stakes.ante else 'none'}",
        f"Bring-in: {plain(stakes.bring_in or 0)}",
        f"Players: {', '.join(players)}",
    ]


def transcript(hand: Record, you: int | None = None) -> str:
    """As far as it has been played. Your down cards are given at the deal, even if shown."""
    return "\n".join(_Writer(hand, you).lines())


def refereed(text: str) -> list[Replay]:
    pieces = (piece for piece in split_text(text) if isinstance(piece, Piece))
    return [replay(hand) for piece in pieces for hand in read_piece(piece)]


class _Writer:
    def __init__(self, hand: Record, you: int | None) -> None:
        self.hand, self.names, self.game = hand, hand.names, hand.setup.rules
        self.table = table = hand.table()
        self.left = Table(hand.setup).stacks
        self.showing = [p for p in table.live if p not in hand.mucked and is_at_showdown(table)]
        self.told_late = {p for p in self.showing if p != you and HIDDEN not in table.cards[p]}

    def lines(self) -> Iterator[str]:
        hand, table = self.hand, self.table
        for street in range(FIRST_STREET, table.street + 1):
            if dealt := ", ".join(self._deal(street)):
                yield dealt if street == FIRST_STREET else f"{self._name(street)}: {dealt}"
            elif street > FIRST_STREET and (street < table.street or table.to_deal is None):
                yield f"{self._name(street)}:"
            moves = [self._move(move) for move in table.moves if move.street == street]
            for start in range(0, len(moves), _MOVES_A_LINE):
                yield ", ".join(moves[start : start + _MOVES_A_LINE])
        for player in self.showing:
            down = self._down(player)
            yield f"{self.names[player]} shows" + f" {spell(down)}" * (HIDDEN not in down)
        yield from (f"{self.names[player]} mucks" for player in hand.mucked)
        if settlement := hand.settlement():
            yield from [f"Rake {plain(hand.rake)}"] * (hand.rake > 0)
            winners = dict.fromkeys(payment.player for payment in settlement.payments)
            yield ", ".join(f"{self.names[p]} wins {plain(settlement.won(p))}" for p in winners)

    def _name(self, street: int) -> str:
        return "River" if street == LAST_STREET else self.game.street_name(street)

    def _down(self, player: int) -> Cards:
        cards = self.table.cards[player]
        return tuple(card for place, card in enumerate(cards) if self.game.is_face_down(place))

    def _deal(self, street: int) -> Iterator[str]:
        count = self.game.cards_by(street)
        if street == LAST_STREET and self.table.community is not None:
            yield f"Community card {spell([self.table.community])}"
        for player, cards in enumerate(self.table.cards):
            if len(cards) < count:
                continue
            name, hole, new = self.names[player], cards[: self.game.hole_cards], cards[count - 1]
            is_told = player not in self.told_late
            if street == FIRST_STREET and is_told and {*hole} != {HIDDEN}:
                yield f"{name} ({spell(hole)}) {spell([new])}"
            elif new != HIDDEN and (street < LAST_STREET or is_told):
                yield f"{name} {'holds ' * (street == LAST_STREET)}{spell([new])}"

    def _move(self, move: Move) -> str:
        name, added = self.names[move.player], plain(move.added)
        self.left[move.player] -= move.added
        words = action_in_words(move.kind, added, plain(move.wager))
        if move.added and not self.left[move.player]:
            return f"{name} is all in for {added}"
        # After an all-in for less, houses differ on what a call is.
        return f"{name} calls" if move.kind == "call" and all(self.left) else f"{name} {words}"

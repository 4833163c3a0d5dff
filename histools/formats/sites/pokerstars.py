"""PokerStars writes events almost exactly as the model has them."""

from typing import cast

from histools.formats import headers
from histools.formats.ledger import Drafts
from histools.formats.text_reader import TextReader
from histools.model import Hand, Located


class PokerStars(TextReader):
    grammar_name = "pokerstars"

    def cash(self, hand: Hand, hand_id: str, game: str, small: str, big: str, *time: str) -> None:
        hand.hand_id = hand_id
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big)
        # Eastern Time, where it follows, is preferred: a local zone may be set by hand.
        headers.set_time(hand, *time[-3:], *time[:-3])

    def mixed_cash(self, hand: Hand, hand_id: str, _mix: str, *rest: str) -> None:
        hand.mixed = True
        self.cash(hand, hand_id, *rest)

    def tournament(self, hand: Hand, hand_id: str, name: str, game: str, *rest: str) -> None:
        hand.tournament, hand.mixed = True, bool(game)
        self.cash(hand, hand_id, game or name, *rest)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        hand.events = cast(list[Located], drafts)


read = PokerStars().read

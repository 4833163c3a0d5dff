"""PokerStars writes events almost exactly as the model has them."""

from typing import cast

from histools.formats import announcements, headers, other_games
from histools.formats.ledger import Drafts
from histools.formats.text_reader import TextReader
from histools.model import Hand, Located
from histools.money import Money


class PokerStars(TextReader):
    grammar_name = "pokerstars"

    def cash(
        self, hand: Hand, hand_id: str, game: str, small: str, big: str, cap: str, *time: str
    ) -> None:
        hand.hand_id = hand_id
        headers.set_game(hand, game)
        # The currency's code follows the cap, if there is one.
        headers.set_stakes(hand, small, big + cap.rpartition("-")[2] if cap else big)
        # Eastern Time, where it follows, is preferred: a local zone may be set by hand.
        headers.set_time(hand, *time[-3:], *time[:-3])

    def mixed_cash(self, hand: Hand, hand_id: str, mix: str, *rest: str) -> None:
        self.cash(hand, hand_id, *rest)
        headers.set_mix(hand, mix)

    def button_blind(
        self, hand: Hand, hand_id: str, game: str, blind: str, ante: str, *time: str
    ) -> None:
        self.cash(hand, hand_id, game, blind, blind, "", *time)
        headers.set_stakes(hand, blind, blind, ante)

    def tournament(self, hand: Hand, hand_id: str, number: str, buy_in: str, *rest: str) -> None:
        name, game, level, *stakes_and_time = rest
        headers.set_tournament(hand, number, level=level, buy_in=announcements.buy_in(buy_in))
        self.cash(hand, hand_id, game or name, *stakes_and_time)
        if game:
            headers.set_mix(hand, name)

    def other_nets(self, hand: Hand, drafts: Drafts) -> dict[int, Money]:
        return other_games.counted_nets(hand, drafts)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        hand.events = cast(list[Located], drafts)


read = PokerStars().read

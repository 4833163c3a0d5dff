"""PokerStars writes events almost exactly as the model has them."""

import re
from typing import cast

from histools.core.events import Located
from histools.core.model import Announcement, Hand
from histools.core.money import Money
from histools.formats.assembly.ledger import Drafts
from histools.formats.text import announcements, headers, other_games
from histools.formats.text.reader import TextReader
from histools.formats.text.statements import Several

_OWN_BOUNTY = re.compile(r" own bounty increases by .{1,40} to (.{1,40}?)\.?$")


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

    def knockout(self, who: str, amount: str, words: str) -> Several:
        """A bounty with the place 1 is the player's own, which only that place collects."""
        told = self.bounty(who, amount)
        if own := _OWN_BOUNTY.search(words):
            told.append(Announcement("bounty", who, *announcements.worth(own[1]), place=1))
        elif who in words:
            told.append(Announcement("bounty", who, 0, place=1))  # It has just been paid.
        return told

    def finish_announcements(self, hand: Hand) -> None:
        """The winner of a knockout collects their own bounty, of which no line tells."""
        told = hand.announcements
        own = {each.name: each for each in told if each.kind == "bounty" and each.place}
        hand.announcements = [each for each in told if not (each.kind == "bounty" and each.place)]
        for name in {each.name for each in told if each.kind == "finish" and each.place == 1}:
            if name not in own and hand.buy_in and hand.buy_in.bounty:
                own[name] = Announcement("bounty", name, hand.buy_in.bounty, hand.buy_in.currency)
            if name in own and own[name].amount:
                hand.announcements.append(own[name]._replace(place=None))

    def other_nets(self, hand: Hand, drafts: Drafts) -> dict[int, Money]:
        return other_games.counted_nets(hand, drafts)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        hand.events = cast(list[Located], drafts)


read = PokerStars().read

"""KingsClub may leave a side pot's winner unnamed, so payouts come from each seat's result."""

import re
from collections import Counter

from histools.core.events import Award, Recap, StatedPot
from histools.core.model import Hand
from histools.core.money import CHIPS, Money, parse_money
from histools.formats.assembly.checks import cut_short
from histools.formats.assembly.ledger import Drafts, Ledger, Net
from histools.formats.assembly.street_numbers import streets_from_deals
from histools.formats.text import headers, other_games
from histools.formats.text.names import PLAYER_OF
from histools.formats.text.reader import TextReader

_TOURNAMENT_TABLE = re.compile(r"T(\d+) \[\d+\]")


class KingsClub(TextReader):
    grammar_name = "kingsclub"
    closing = (Net,)

    def header(self, hand: Hand, hand_id: str, game: str, small: str, big: str) -> None:
        hand.hand_id = hand_id
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big)
        hand.currency = CHIPS

    def finish_frame(self, hand: Hand) -> None:
        if event := _TOURNAMENT_TABLE.fullmatch(hand.table or ""):
            headers.set_tournament(hand, event[1])

    def claim(self, player: str, won: str) -> Award:
        return Award(PLAYER_OF[player], parse_money(won))

    def other_nets(self, hand: Hand, drafts: Drafts) -> dict[int, Money]:
        return other_games.stated_nets(hand, drafts)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        claims = [(line, draft) for line, draft in drafts if isinstance(draft, Award)]
        if not claims:
            raise cut_short(hand.last_line, "the summary stops before it names the winner")
        drafts = [(line, draft) for line, draft in drafts if not isinstance(draft, Award)]
        if not any(isinstance(draft, StatedPot) for _, draft in drafts):
            drafts.append((claims[0][0], StatedPot(None, 0)))
        ledger = Ledger(hand, streets_from_deals(hand, drafts))
        ledger.pay_nets()
        hand.may_continue = False

        # Where there can be a side pot, a player may be named for less than they won.
        is_whole = all(
            put < seat.stack for put, seat in zip(ledger.put_in, hand.seats, strict=True)
        )
        won = Counter({e.player: e.amount for _, e in hand.events if isinstance(e, Award)})
        named: Counter[int] = Counter()
        for _, claim in claims:
            named[claim.player] += claim.amount
        for player, line in {claim.player: line for line, claim in claims}.items():
            if is_whole or not 0 < named[player] <= won[player]:
                hand.events.append((line, Recap(player, won=named[player])))


read = KingsClub().read

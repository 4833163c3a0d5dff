"""The Winning Poker Network's older format deals card by card, and pays in the summary."""

from histools.cards import parse_cards
from histools.formats import headers
from histools.formats.checks import cut_short
from histools.formats.ledger import Drafts, Ledger, Put
from histools.formats.names import PLAYER_OF
from histools.formats.street_numbering import streets_from_deals
from histools.formats.text_reader import TextReader
from histools.model import Ante, Award, Hand, Recap, Show
from histools.money import CHIPS, parse_money


class Winning2016(TextReader):
    grammar_name = "winning_2016"

    def header(self, hand: Hand, hand_id: str, small: str, big: str, table: str, game: str) -> None:
        hand.hand_id, hand.table, hand.records_show_order = hand_id, table, False
        hand.tournament = ", Table " in table
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big)
        # No symbol is printed; the network deals in dollars only.
        hand.currency = CHIPS if hand.tournament else "USD"

    def raise_unclear(self, player: str, amount: str) -> Put:
        return Put(PLAYER_OF[player], "bet", parse_money(amount), "added-or-total")

    def result(self, player: str, cards: str, won: str) -> Recap:
        return Recap(PLAYER_OF[player], parse_cards(cards), parse_money(won))

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        results = [(line, draft) for line, draft in drafts if isinstance(draft, Recap)]
        anted = {draft.player for _, draft in drafts if isinstance(draft, Ante)}
        if anted - {result.player for _, result in results}:
            raise cut_short(hand.last_line, "the summary stops before it lists every player")
        drafts = [(line, draft) for line, draft in drafts if not isinstance(draft, Recap)]
        drafts += [(line, Show(r.player, r.cards)) for line, r in results if r.cards]
        drafts += [(line, Award(r.player, r.won)) for line, r in results if r.won]
        ledger = Ledger(hand, streets_from_deals(hand, drafts))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)


read = Winning2016().read

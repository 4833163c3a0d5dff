"""Everleaf prints neither uncalled bets nor rake, and shuffles the down cards that it shows."""

from histools.formats import headers
from histools.formats.ledger import Drafts, Ledger
from histools.formats.text_reader import TextReader
from histools.model import Award, Deal, Hand


class Everleaf(TextReader):
    grammar_name = "everleaf"
    closing = Award

    def header(self, hand: Hand, small: str, big: str, game: str, date: str, clock: str) -> None:
        hand.shows_in_order = False
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big)
        headers.set_time(hand, date, clock)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        dealt_to = {draft.player for _, draft in drafts if isinstance(draft, Deal)}
        hand.records_boards = len(dealt_to) > 1
        Ledger(hand, drafts).return_uncalled(paid_with_winnings=False)


read = Everleaf().read

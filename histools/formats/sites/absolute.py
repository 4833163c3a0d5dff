"""Absolute lists whole hands on every street, even the hero's after a fold."""

from histools.formats import headers
from histools.formats.ledger import Drafts, Ledger
from histools.formats.street_numbering import drop_repeated_hands
from histools.formats.text_reader import TextReader
from histools.model import Hand


class Absolute(TextReader):
    grammar_name = "absolute"

    def header(self, hand: Hand, hand_id: str, tournament: str, *rest: str) -> None:
        game, small, big, date, clock, zone = rest
        hand.hand_id, hand.tournament = hand_id, bool(tournament)
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big)
        headers.set_time(hand, date, clock, zone)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        ledger = Ledger(hand, drop_repeated_hands(drafts))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)


read = Absolute().read

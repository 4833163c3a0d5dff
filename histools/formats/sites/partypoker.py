"""PartyPoker leaves out opponents' up-cards and the rake, and pays uncalled bets with the pot."""

from histools.formats import headers
from histools.formats.ledger import Drafts, Ledger
from histools.formats.text_reader import TextReader
from histools.model import Award, Hand
from histools.money import PLAY


class PartyPoker(TextReader):
    grammar_name = "partypoker"
    closing = Award

    def cash(self, hand: Hand, small: str, big: str, game: str, *time: str) -> None:
        self._header(hand, game, small, big, "", *time)

    def tournament(self, hand: Hand, game: str, *rest: str) -> None:
        hand.tournament = True
        self._header(hand, game, *rest)

    def _header(self, hand: Hand, game: str, small: str, big: str, ante: str, *time: str) -> None:
        month, day, clock, zone, year = time
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big, ante)
        headers.set_time(hand, f"{year}-{headers.month_number(month)}-{day}", clock, zone)

    def table(self, hand: Hand, name: str, play_money: str = "") -> None:
        name = " ".join(name.split())
        hand.table = name.removesuffix(" (Real Money)").removesuffix(" (Play Money)")
        if name.endswith("(Play Money)") and not hand.tournament:
            hand.currency = PLAY

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        hand.records_boards = False
        Ledger(hand, drafts).return_uncalled(paid_with_winnings=True)


read = PartyPoker().read

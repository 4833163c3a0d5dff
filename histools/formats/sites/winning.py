"""The Winning Poker Network names an uncontested winner only in the summary."""

from histools.formats import headers
from histools.formats.checks import cut_short
from histools.formats.ledger import Drafts, Ledger
from histools.formats.text_reader import TextReader
from histools.model import Award, Hand, Recap


class Winning(TextReader):
    grammar_name = "winning"

    def header(self, hand: Hand, hand_id: str, tournament: str, *rest: str) -> None:
        game, limit, small, big, ante, date, clock, zone = rest
        hand.hand_id, hand.tournament = hand_id, bool(tournament)
        # Hands are listed by seat, not as they were turned over.
        hand.records_show_order = False
        headers.set_game(hand, f"{game} {limit}")
        headers.set_stakes(hand, small, big, ante)
        headers.set_time(hand, date, clock, zone)

    def table(self, hand: Hand, name: str, play_money: str = "") -> None:
        super().table(hand, name.removeprefix("Table "))

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        if not any(isinstance(draft, Award) for _, draft in drafts):
            paid = [
                (n, Award(d.player, d.won)) for n, d in drafts if isinstance(d, Recap) and d.won
            ]
            if not paid:
                raise cut_short(hand.last_line, "the summary stops before it names the winner")
            drafts = [*drafts, *paid]
        Ledger(hand, drafts).return_uncalled(paid_with_winnings=True, counted_in_pot=True)


read = Winning().read

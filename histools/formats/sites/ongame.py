"""OnGame counts a raise over the whole hand, and gives results only in the summary."""

from histools.formats import headers
from histools.formats.checks import cut_short
from histools.formats.ledger import Drafts, Ledger, Net, Put
from histools.formats.names import PLAYER_OF
from histools.formats.text_reader import TextReader
from histools.model import Hand, StatedPot
from histools.money import PLAY, parse_money


class OnGame(TextReader):
    grammar_name = "ongame"
    closing = Net

    def started_on(
        self, hand: Hand, month: str, day: str, clock: str, zone: str, year: str
    ) -> None:
        headers.set_time(hand, f"{year}-{headers.month_number(month)}-{day}", clock, zone)

    def header(self, hand: Hand, table: str, game: str, *rest: str) -> None:
        small, big, ante, funds = rest
        hand.table, hand.records_show_order = table, False
        hand.tournament = funds == "TC" or "TOURNAMENT" in game or "\nTournament:" in hand.text
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big, ante)
        if funds == "Play money" and not hand.tournament:
            hand.currency = PLAY

    def raise_to_hand_total(self, player: str, total: str, all_in: str) -> Put:
        return Put(PLAYER_OF[player], "bet", parse_money(total), "hand", bool(all_in))

    def pot(self, amount: str) -> StatedPot:
        return StatedPot(parse_money(amount), None)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        if "End of hand" not in " ".join(hand.text[-200:].split()):
            raise cut_short(hand.last_line, "the summary stops before the end of the hand")
        totals = [(line, draft) for line, draft in drafts if isinstance(draft, StatedPot)]
        ledger = Ledger(hand, ((line, d) for line, d in drafts if not isinstance(d, StatedPot)))
        if totals:
            pot = sum(total.pot or 0 for _, total in totals)
            rake = sum(total.rake or 0 for _, total in totals)
            hand.events.append((totals[0][0], StatedPot(pot, rake)))
            # No known hand shows whether the stated pot counts an uncalled bet, so both pass.
            ledger.return_uncalled(
                paid_with_winnings=False, counted_in_pot=pot == sum(ledger.put_in)
            )
        ledger.pay_nets()


read = OnGame().read

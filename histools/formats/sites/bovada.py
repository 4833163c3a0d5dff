"""Bovada states no stakes and may label no streets. Only the hero keeps a name."""

import re

from histools.cards import parse_cards
from histools.formats import headers
from histools.formats.inference import infer_stakes
from histools.formats.ledger import Drafts, Ledger
from histools.formats.statements import Statements
from histools.formats.street_numbering import streets_from_deals
from histools.formats.text_reader import TextReader
from histools.model import Hand, Recap, Show
from histools.money import CHIPS, PLAY, currency_in

HERO = "[ME]"
_BRING_INS_PER_BET = 2


class _SeatRecap(Recap):
    """A recap whose ``player`` is still a seat number."""


class Bovada(TextReader):
    grammar_name = "bovada"
    recap_of_player = Statements.recap

    def cash(self, hand: Hand, hand_id: str, table: str, game: str, date: str, clock: str) -> None:
        hand.hand_id, hand.table, hand.anonymous = hand_id, table, True
        headers.set_game(hand, game)
        headers.set_time(hand, date, clock)

    def tournament(
        self, hand: Hand, hand_id: str, game: str, table: str, limit: str, *time: str
    ) -> None:
        hand.tournament = True
        self.cash(hand, hand_id, table, f"{game} {limit}", *time)

    def show_best_five(self, player: str, cards: str) -> Show:
        # The high and the low hand may share cards.
        shown = self.show(player, cards)
        return Show(shown.player, tuple(dict.fromkeys(shown.cards)))

    def recap_of_seat(self, seat: str, cards: str) -> Recap:
        return _SeatRecap(int(seat), parse_cards(cards))

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        players = {seat.number: player for player, seat in enumerate(hand.seats)}
        known: Drafts = []
        for line, draft in drafts:
            if not isinstance(draft, _SeatRecap):
                known.append((line, draft))
            elif draft.player in players:
                known.append((line, Recap(players[draft.player], draft.cards)))
        if me := re.search(r"Seat\+(\d) +\[ME\]", hand.text):
            hand.hero = players.get(int(me[1]))
        if hand.hero is not None:
            hand.seats[hand.hero].name = HERO
        stack = re.search(r": +(\S+) +in +chips", hand.text)
        hand.currency = CHIPS if hand.tournament else (stack and currency_in(stack[1])) or PLAY
        ledger = Ledger(hand, streets_from_deals(hand, known))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)
        infer_stakes(hand, _BRING_INS_PER_BET)


read = Bovada().read

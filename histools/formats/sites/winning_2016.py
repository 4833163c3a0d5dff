"""The Winning Poker Network's older format deals card by card, and pays in the summary."""

import re

from histools.core.cards import parse_cards
from histools.core.events import Ante, Recap, Show
from histools.core.model import Hand
from histools.core.money import PLAY, parse_money
from histools.formats.assembly.checks import cut_short
from histools.formats.assembly.ledger import (
    Drafts,
    Ledger,
    Put,
    paid_in_summary,
    without_mucks_of_folded,
)
from histools.formats.assembly.street_numbers import streets_from_deals
from histools.formats.text import headers
from histools.formats.text.hand_words import read_claim
from histools.formats.text.names import PLAYER_OF
from histools.formats.text.reader import TextReader

# Only the file's name has the tournament's number.
_EVENT_IN_FILE_NAME = re.compile(r"\bT(\d+)-G\d+[^/\\]*$")
_ENDS_IN_STUD = re.compile(r"\(Seven Cards Stud[^()]*\)$")


class Winning2016(TextReader):
    grammar_name = "winning_2016"

    def header(self, hand: Hand, hand_id: str, small: str, big: str, *rest: str) -> None:
        table, game, size = rest
        if _ENDS_IN_STUD.search(table):
            raise headers.UnknownGameError(f"'{game}' follows the name of the game")
        hand.hand_id, hand.table, hand.records_show_order = hand_id, table or None, False
        self.table_size(hand, size)
        event, is_event, _ = table.rpartition(", Table ")
        number = _EVENT_IN_FILE_NAME.search(hand.file)
        if is_event or number or not table:
            headers.set_tournament(hand, number[1] if number else "", event)
        headers.set_game(hand, game.strip("()"))
        headers.set_stakes(hand, small, big)
        # No symbol is printed; the network deals in dollars only.
        if not hand.tournament:
            hand.currency = PLAY if table.startswith("PM ") else "USD"

    def raise_unclear(self, player: str, amount: str) -> Put:
        return Put(PLAYER_OF[player], "bet", parse_money(amount), "added-or-total", raises=True)

    def result(self, player: str, shows: str, words: str, cards: str, *rest: str) -> Recap:
        low, *amounts, verb, net = rest
        put_in, won = map(parse_money, amounts)
        # The low hand's five ranks come after one that means nothing.
        ranks = " ".join(low.strip(")").split()[-5:])
        return Recap(
            PLAYER_OF[player],
            parse_cards(cards),
            won,
            put_in,
            parse_money(net) * (1 if verb == "Wins:" else -1),
            outcomes=("showed",) if shows == "shows:" else (),
            claim=read_claim(f"{words} LO {ranks}" if low else words),
        )

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        results = [(line, draft) for line, draft in drafts if isinstance(draft, Recap)]
        anted = {draft.player for _, draft in drafts if isinstance(draft, Ante)}
        if anted - {result.player for _, result in results}:
            raise cut_short(hand.last_line, "the summary stops before it lists every player")
        drafts = drafts + [(line, Show(r.player, r.cards)) for line, r in results if r.outcomes]
        drafts = without_mucks_of_folded(paid_in_summary(drafts))
        ledger = Ledger(hand, streets_from_deals(hand, drafts))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)


read = Winning2016().read

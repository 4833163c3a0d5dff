"""Winamax pays uncalled bets with the pot, and has changed what a raise's amount means."""

from histools.formats import headers
from histools.formats.ledger import Draft, Drafts, Ledger, Put
from histools.formats.text_reader import TextReader
from histools.model import Act, Deal, Hand

# In 2016 a raise's second amount was what it added; by 2022 it was the total.
_LAST_YEAR_ADDED, _FIRST_YEAR_TOTAL = 2016, 2022


class Winamax(TextReader):
    grammar_name = "winamax"
    summary_lists_every_seat = False

    def header(self, hand: Hand, kind: str, hand_id: str, game: str, *rest: str) -> None:
        first, second, third, date, clock, zone = rest
        hand.hand_id, hand.tournament = hand_id, kind.startswith("Tournament")
        hand.records_show_order = False
        headers.set_game(hand, game)
        headers.set_stakes(hand, *((second, third, first) if third else (first, second)))
        headers.set_time(hand, date, clock, zone)

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        year = hand.time.year if hand.time else _FIRST_YEAR_TOTAL
        if year < _FIRST_YEAR_TOTAL:
            drafts = [(line, _older(draft, year)) for line, draft in drafts]
        hand.records_boards = any(isinstance(draft, Deal) for _, draft in drafts)
        Ledger(hand, drafts).return_uncalled(paid_with_winnings=True, counted_in_pot=True)


def _older(draft: Draft, year: int) -> Draft:
    if not isinstance(draft, Act) or draft.by is None:
        return draft
    if year <= _LAST_YEAR_ADDED:
        return Put(draft.player, "bet", draft.amount or 0, "added", draft.all_in)
    return Put(draft.player, "bet", draft.amount or 0, "total-or-added", draft.all_in)


read = Winamax().read

"""Winamax pays uncalled bets with the pot, and has changed what a raise's amount means."""

import re
from dataclasses import replace

from histools.core.events import Act, Deal, Recap
from histools.core.model import Hand
from histools.core.money import PLAY, Money, parse_money
from histools.formats.assembly.ledger import Drafts, Ledger, Put
from histools.formats.text import announcements, headers, other_games
from histools.formats.text.reader import TextReader
from histools.formats.text.statements import Several

_EVENT_NUMBER = re.compile(r"\((\d+)\)#\d+.$")
# Only the file's name tells that a cash table rotates games.
_MIX_IN_FILE_NAME = re.compile(r"_(\d+games)_[^/\\]*$")
# In 2016 a raise's second amount was what it added; by 2022 it was the total.
_LAST_YEAR_ADDED, _FIRST_YEAR_TOTAL = 2016, 2022


class Winamax(TextReader):
    grammar_name = "winamax"
    summary_lists_every_seat = False

    def cash(self, hand: Hand, hand_id: str, game: str, *rest: str) -> None:
        first, second, third, date, clock, zone = rest
        hand.hand_id, hand.records_show_order = hand_id, False
        headers.set_game(hand, game)
        headers.set_stakes(hand, *((second, third, first) if third else (first, second)))
        headers.set_time(hand, date, clock, zone)

    def tournament(self, hand: Hand, name: str, price: str, level: str, *rest: str) -> None:
        buy_in = announcements.buy_in(price.replace("-", "+"))
        headers.set_tournament(hand, name=name[1:-1], level=level, buy_in=buy_in)
        self.cash(hand, *rest)

    def table(self, hand: Hand, name: str, size: str = "", funds: str = "") -> None:
        super().table(hand, name, size, funds)
        if hand.tournament and (number := _EVENT_NUMBER.search(name)):
            hand.tournament_id = number[1]
        # Exports print no symbol; the site deals in euros only.
        if "real" in funds:
            if hand.currency == PLAY:
                hand.currency = "EUR"
            if hand.buy_in and (hand.buy_in.currency == PLAY or not hand.buy_in.amount):
                hand.buy_in = hand.buy_in._replace(currency="EUR")

    def finish_frame(self, hand: Hand) -> None:
        if mix := _MIX_IN_FILE_NAME.search(hand.file):
            headers.set_mix(hand, mix[1])

    def rounded_total(self, pot: str, scale: str, rake: str = "0") -> Several:
        """A pot written as ``6.02k`` is right only to its last digit."""
        last_digit = parse_money("1" + scale) // 10 ** len(pot.partition(".")[2])
        rough = replace(self.pot_so_far(pot + scale, rake), rounding=last_digit)
        return Several([self.rake(rake), rough])

    def other_nets(self, hand: Hand, drafts: Drafts) -> dict[int, Money]:
        return other_games.counted_nets(hand, drafts) or other_games.counted_nets(
            hand, _older(drafts, _LAST_YEAR_ADDED)
        )

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        year = hand.time.year if hand.time else _FIRST_YEAR_TOTAL
        if year < _FIRST_YEAR_TOTAL:
            drafts = _older(drafts, year)
        hand.records_boards = any(isinstance(draft, Deal) for _, draft in drafts)
        ledger = Ledger(hand, _join_halves(drafts))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)


def _join_halves(drafts: Drafts) -> Drafts:
    """The summary has a line for each half, so that none tells a player's whole result."""
    won: dict[int, Money] = {}
    for _, draft in drafts:
        if isinstance(draft, Recap) and draft.won is not None:
            won[draft.player] = won.get(draft.player, 0) + draft.won
    return [
        (line, replace(draft, won=won[draft.player], outcomes=draft.outcomes[:1]))
        if isinstance(draft, Recap) and draft.player in won
        else (line, draft)
        for line, draft in drafts
    ]


def _older(drafts: Drafts, year: int) -> Drafts:
    """Whatever a raise's second amount means, its first is that less the bet that is raised."""
    result: Drafts = []
    first_bet = next((n for n, d in drafts if isinstance(d, Act) and d.verb == "bet"), None)
    for line, draft in drafts:
        if isinstance(draft, Act) and draft.by is not None:
            amount = draft.amount or 0
            # The bring-in may not count as a bet.
            is_completion = line == first_bet and draft.by == amount
            over = None if is_completion else amount - draft.by
            draft = Put(draft.player, "bet", amount, "added", draft.all_in, over=over)
            if year > _LAST_YEAR_ADDED:
                draft = draft._replace(measure="total-or-added")
        result.append((line, draft))
    return result


read = Winamax().read

"""Bovada states no stakes and may label no streets. Only the hero keeps a name."""

import re
from dataclasses import replace

from histools.core.events import Award, Claim, Muck, Recap, Show
from histools.core.model import Hand
from histools.core.money import PLAY, currency_in, parse_money
from histools.formats import limits
from histools.formats.assembly.checks import disagree
from histools.formats.assembly.inference import infer_stakes
from histools.formats.assembly.ledger import Drafts, Ledger
from histools.formats.assembly.street_numbers import streets_from_deals
from histools.formats.text import announcements, headers, recaps
from histools.formats.text.names import PLAYER_OF
from histools.formats.text.reader import TextReader

HERO = "[ME]"
_STACK = re.compile(r"([^\s(]+) +in +chips")
# The amounts that a summary's line gives for the whole pot, or for its halves.
_WON = re.compile(r"(?:^|\bHI |\bLOW? )(-?[^\w\s\[]?\d[\d,.]*)")
_POSITION = re.compile(r"^[\x0e-\x17]? *(?:\[ME\])? *")
_WHOLE_HAND = 5
# Stands for whoever has the seat that a recap names.
_BY_SEAT = -1


class Bovada(TextReader):
    grammar_name = "bovada"

    def cash(self, hand: Hand, hand_id: str, table: str, game: str, *time: str) -> None:
        hand.hand_id, hand.table, hand.anonymous = hand_id, table, True
        headers.set_game(hand, game.replace("ZonePoker", ""))
        headers.set_time(hand, *time)

    def tournament(self, hand: Hand, hand_id: str, game: str, number: str, *rest: str) -> None:
        table, kind, level, small, big, *time = rest
        headers.set_tournament(hand, number, level=level)
        # Later hands give the speed in the place of the betting structure.
        self.cash(hand, hand_id, table, f"{game} {kind}" if "Limit" in kind else game, *time)
        # The figures are blinds, which stud has none of.
        if hand.other_game:
            headers.set_stakes(hand, small, big)

    def table_info(self, hand: Hand, small: str, big: str, buy_in: str) -> None:
        headers.set_stakes(hand, small, big)
        hand.buy_in = announcements.buy_in(buy_in)

    def order_seats(self, hand: Hand) -> None:
        # Some tournaments list the seats in order, under their players' entry numbers.
        if "Seating Info" in hand.text or any(seat.number > limits.SEATS for seat in hand.seats):
            for number, seat in enumerate(hand.seats, 1):
                seat.number = number
        super().order_seats(hand)

    def finish_frame(self, hand: Hand) -> None:
        for player, seat in enumerate(hand.seats):
            if re.search(rf"{re.escape(seat.name)} +\[ME\]", hand.text):
                hand.hero, seat.name = player, HERO
                break
        if not hand.tournament:
            stack = _STACK.search(hand.text[:2000])
            hand.currency = (stack and currency_in(stack[1])) or PLAY

    def show_best_five(self, player: str, cards: str, words: str) -> Show:
        # The high hand comes first, and the low hand may share cards with it.
        shown = self.show(player, cards, words)
        five, low_five = shown.cards[:_WHOLE_HAND], shown.cards[_WHOLE_HAND:]
        claim = (shown.claim or Claim())._replace(five=five, low_five=low_five)
        return Show(shown.player, tuple(dict.fromkeys(shown.cards)), claim)

    def muck(self, player: str, cards: str = "", words: str = "") -> Muck:
        # Fewer than five cards are called "High Card" whatever they make.
        is_empty = len(cards.split()) < _WHOLE_HAND and "high card" in words.lower()
        return super().muck(player, cards, "" if is_empty else words)

    def result(self, player: str, pot: str, amount: str) -> Award:
        return self.award(player, amount, pot)

    def outcome_of_player(self, player: str, words: str) -> Recap:
        return _outcome(PLAYER_OF[player], words)

    def outcome_of_seat(self, seat: str, words: str) -> Recap:
        return replace(_outcome(_BY_SEAT, words), seat=headers.count(seat))

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        players = {seat.number: player for player, seat in enumerate(hand.seats)}
        known: Drafts = []
        for line, draft in drafts:
            if not isinstance(draft, Recap) or draft.player != _BY_SEAT:
                known.append((line, draft))
            elif draft.seat in players:
                known.append((line, replace(draft, player=players.pop(draft.seat))))
            else:
                message = f"the summary lists seat {draft.seat}, which is empty or listed above"
                disagree(hand, line, message)
        ledger = Ledger(hand, streets_from_deals(hand, known))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)
        if hand.stakes.big:
            self._confirm_stakes(hand)

    def _confirm_stakes(self, hand: Hand) -> None:
        """No known stud hand shows whether stated stakes are its bets, so the bets must agree."""
        stated = hand.stakes
        infer_stakes(hand, self.bring_ins_per_bet)
        if hand.stakes[:2] == stated[:2]:
            hand.stakes = stated
            hand.findings.pop()


def _outcome(player: int, words: str) -> Recap:
    words = _POSITION.sub("", words).partition("BOUNTY")[0]
    won = [parse_money(amount) for amount in _WON.findall(words)]
    return recaps.with_best_five(player, None, words, sum(won) if won else None)


read = Bovada().read

"""What the lines of play mean. Each method answers to an alias in the grammars.

Results are cached by line, so a method depends on its tokens alone.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from histools.core.cards import HIDDEN, Card, parse_cards
from histools.core.events import Act, Ante, Award, Deal, Half, Muck, Return, Show, StatedPot, Street
from histools.core.model import Announcement
from histools.core.money import parse_money
from histools.formats.assembly.ledger import Draft, Label, Put
from histools.formats.text.hand_words import read_claim
from histools.formats.text.names import PLAYER_OF
from histools.formats.text.other_games import Blind, HouseMoney
from histools.rules.games import FIRST_STREET, LAST_STREET

_STREET_WORDS = {"THI": 3, "FOU": 4, "FIF": 5, "SIX": 6}
_HALVES: dict[str, Half] = {"hi": "high", "lo": "low"}
_HALF = re.compile(r"\b(hi|lo)(?:gh|w)?\b")


class Signal:
    """A line that is no event."""


NOTICE = Signal()
SUMMARY = Signal()


class HeadFact(NamedTuple):
    """A fact of the head that is taken after the seats. ``method`` gets the hand and line too."""

    method: str
    tokens: tuple[str, ...]


Aside = Announcement | HeadFact
Asides = list[tuple[int, Aside]]


class Several(list[Draft | Aside]):
    """A line that says more than one thing, or something that is no part of the play."""


Statement = Draft | Blind | HouseMoney | Signal | Several


def street_number(label: str) -> int:
    """Of ``4th``, ``Fourth`` or ``River``."""
    if label[0].isdigit():
        return int(label[0])
    return _STREET_WORDS.get(label[:3].upper(), LAST_STREET)


def _is_raise(verb: str) -> bool | None:
    """None for a word that can mean either, such as ``completes`` or ``All-in(raise)``."""
    verb = verb.lower()
    return "raises" in verb if "raises" in verb or "bets" in verb else None


def _community(cards: str) -> Card | None:
    if not cards:
        return None
    found = parse_cards(cards)
    if len(found) != 1:
        raise ValueError(f"{cards} is not one community card")
    return found[0]


class Statements:
    # Whether the stated main and side pots have the rake taken out already.
    pots_are_raked = True

    def notice(self, *_: str) -> Signal:
        return NOTICE

    def summary(self) -> Signal:
        return SUMMARY

    def ante(self, player: str, amount: str, all_in: str = "") -> Ante:
        return Ante(PLAYER_OF[player], parse_money(amount), bool(all_in))

    def street(self, label: str = "", community: str = "") -> Street:
        return (
            Street(street_number(label), _community(community)) if label else Street(FIRST_STREET)
        )

    def label(self, street: str = "") -> Label:
        return Label(street_number(street) if street else FIRST_STREET)

    def river(self, community: str) -> Street:
        return Street(LAST_STREET, _community(community))

    def deal(self, player: str, cards: str, new: str = "") -> Deal:
        return Deal(PLAYER_OF[player], parse_cards(f"{cards[:-1]} {new[1:]}" if new else cards))

    def deal_hidden(self, player: str) -> Deal:
        return Deal(PLAYER_OF[player], (HIDDEN,))

    def bring_in(self, player: str, amount: str, all_in: str = "") -> Act:
        return Act(PLAYER_OF[player], "bring-in", parse_money(amount), bool(all_in))

    def fold(self, player: str) -> Act:
        return Act(PLAYER_OF[player], "fold")

    def check(self, player: str) -> Act:
        return Act(PLAYER_OF[player], "check")

    def call(self, player: str, amount: str, all_in: str = "") -> Act:
        return Act(PLAYER_OF[player], "call", parse_money(amount), bool(all_in))

    def call_to(self, player: str, total: str, all_in: str = "") -> Put:
        return Put(PLAYER_OF[player], "call", parse_money(total), "total", bool(all_in))

    def bet_to(self, player: str, total: str, all_in: str = "") -> Act:
        return Act(PLAYER_OF[player], "bet", parse_money(total), bool(all_in))

    def bet_adding(self, player: str, added: str, all_in: str = "") -> Put:
        return Put(PLAYER_OF[player], "bet", parse_money(added), "added", bool(all_in))

    def worded_bet_to(self, player: str, verb: str, total: str, all_in: str = "") -> Act:
        return replace(self.bet_to(player, total, all_in), raises=_is_raise(verb))

    def worded_bet_adding(self, player: str, verb: str, added: str) -> Put:
        return self.bet_adding(player, added)._replace(raises=_is_raise(verb))

    def raise_by_to(self, player: str, by: str, total: str, all_in: str = "") -> Act:
        return Act(PLAYER_OF[player], "bet", parse_money(total), bool(all_in), parse_money(by))

    def raise_adding_to(self, player: str, added: str, total: str, all_in: str = "") -> Put:
        also = parse_money(added)
        return Put(PLAYER_OF[player], "bet", parse_money(total), "total", bool(all_in), also)

    def bet_adding_to(self, player: str, verb: str, added: str, total: str) -> Put:
        return self.raise_adding_to(player, added, total)._replace(raises=_is_raise(verb))

    def all_in_adding(self, player: str, added: str) -> Put:
        return Put(PLAYER_OF[player], None, parse_money(added), "added", all_in=True)

    def uncalled(self, amount: str, player: str) -> Return:
        return Return(PLAYER_OF[player], parse_money(amount))

    def uncalled_of(self, player: str, amount: str) -> Return:
        return self.uncalled(amount, player)

    def show(self, player: str, cards: str, words: str = "") -> Show:
        # Without its brackets, the phrase is the summary's too, and is read only once.
        return Show(PLAYER_OF[player], parse_cards(cards), read_claim(words.strip("() ")))

    def muck(self, player: str, cards: str = "", words: str = "") -> Muck:
        return Muck(PLAYER_OF[player], parse_cards(cards), read_claim(words) if words else None)

    def award(self, player: str, amount: str, pot: str = "", words: str = "") -> Award:
        """``pot`` is what the line says of the pot and the half, as in ``the low side pot``."""
        pot = pot.lower()
        half = _HALF.search(pot)
        return Award(
            PLAYER_OF[player],
            parse_money(amount),
            read_claim(words) if words else None,
            _HALVES[half[1]] if half else None,
            "side" in pot if "side" in pot or "main" in pot else None,
        )

    def award_of(self, player: str, half: str, amount: str, pot: str, words: str) -> Award:
        return self.award(player, amount, f"{half} {pot}", words)

    def total(self, pot: str, *deductions: str) -> StatedPot:
        """A pot that includes the rake and fees, which may go unstated."""
        stated = [parse_money(amount) for amount in deductions if amount]
        return StatedPot(parse_money(pot), sum(stated) if stated else None)

    def raked_total(self, pot: str, *deductions: str) -> StatedPot:
        """A pot from which any rake and fees have been taken."""
        rake = sum(map(parse_money, deductions))
        return StatedPot(parse_money(pot) + rake, rake)

    def total_with_pots(self, *amounts: str) -> StatedPot:
        pot, *pots, rake = map(parse_money, amounts)
        return StatedPot(pot, rake, tuple(pots), self.pots_are_raked)

    def rake(self, amount: str) -> StatedPot:
        return StatedPot(None, parse_money(amount))

    def number_again(self, hand_id: str) -> Several:
        return Several([HeadFact("restate_number", (hand_id,))])

"""What the lines of play mean. Each method answers to an alias in the grammars.

Results are cached by line, so a method depends on its tokens alone.
"""

from histools.cards import HIDDEN, Card, parse_cards
from histools.formats.ledger import Net, Put
from histools.formats.names import PLAYER_OF
from histools.model import Act, Ante, Award, Deal, Muck, Recap, Return, Show, StatedPot, Street
from histools.money import parse_money

_STREET_WORDS = ("THI", "FOU", "FIF", "SIX", "SEV")
_LAST_STREET = 4


class Signal(tuple[()]):
    """A line that is no event. It is empty, and so false, which lets events be picked out fast."""


NOTICE = Signal()
SUMMARY = Signal()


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
        if not label:
            return Street(0)
        if label[0].isdigit():
            return Street(int(label[0]) - 3, _community(community))
        word = label[:3].upper()
        number = _STREET_WORDS.index(word) if word in _STREET_WORDS else _LAST_STREET
        return Street(number, _community(community))

    def river(self, community: str) -> Street:
        return Street(_LAST_STREET, _community(community))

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

    def raise_by_to(self, player: str, by: str, total: str, all_in: str = "") -> Act:
        return Act(PLAYER_OF[player], "bet", parse_money(total), bool(all_in), parse_money(by))

    def raise_adding_to(self, player: str, added: str, total: str, all_in: str = "") -> Put:
        also = parse_money(added)
        return Put(PLAYER_OF[player], "bet", parse_money(total), "total", bool(all_in), also)

    def all_in_adding(self, player: str, added: str) -> Put:
        return Put(PLAYER_OF[player], None, parse_money(added), "added", all_in=True)

    def uncalled(self, amount: str, player: str) -> Return:
        return Return(PLAYER_OF[player], parse_money(amount))

    def uncalled_of(self, player: str, amount: str) -> Return:
        return self.uncalled(amount, player)

    def show(self, player: str, cards: str) -> Show:
        return Show(PLAYER_OF[player], parse_cards(cards))

    def muck(self, player: str, cards: str = "") -> Muck:
        return Muck(PLAYER_OF[player], parse_cards(cards))

    def award(self, player: str, amount: str) -> Award:
        return Award(PLAYER_OF[player], parse_money(amount))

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

    def net(self, player: str, amount: str, cards: str = "") -> Net:
        return Net(PLAYER_OF[player], parse_money(amount or "0"), parse_cards(cards))

    def recap(self, player: str, cards: str, won: str = "") -> Recap:
        return Recap(PLAYER_OF[player], parse_cards(cards), parse_money(won) if won else None)

    def recap_won(self, player: str, won: str) -> Recap:
        return Recap(PLAYER_OF[player], (), parse_money(won))

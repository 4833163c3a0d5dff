"""PartyPoker leaves out opponents' up-cards and the rake, and pays uncalled bets with the pot."""

import re
from dataclasses import replace

from histools.core.cards import parse_cards
from histools.core.events import Ante, Award, Muck, Recap, Show, StatedPot
from histools.core.model import Hand
from histools.core.money import PLAY, currency_in, parse_money, plain
from histools.formats.assembly.checks import cut_short, restate
from histools.formats.assembly.ledger import (
    Drafts,
    Ledger,
    paid_in_summary,
    without_mucks_of_folded,
)
from histools.formats.text import announcements, headers
from histools.formats.text.hand_words import read_claim
from histools.formats.text.names import PLAYER_OF
from histools.formats.text.reader import TextReader
from histools.formats.text.statements import HeadFact, Several

_EVENT_TABLE = re.compile(r"(.*?) ?\((\d+)\) Table #\d+")
_FIRST_STACK = re.compile(r"eat ?\d+: .*\(([^()]*)\) *$", re.MULTILINE)


class PartyPoker(TextReader):
    grammar_name = "partypoker"
    closing = (Award, StatedPot)

    # The head

    def cash(self, hand: Hand, small: str, big: str, game: str, *time: str) -> None:
        self._header(hand, game, *time)
        if small:
            headers.set_stakes(hand, small, big)
        else:
            hand.currency = currency_in(big) or PLAY

    def later_header(self, hand: Hand, small: str, big: str, game: str, *rest: str) -> None:
        limit, number, buy_in, *time = rest
        if number:
            headers.set_tournament(hand, number, buy_in=announcements.buy_in(buy_in))
        self.cash(hand, small, big, f"{limit} {game}", *time)
        # Only the stacks have a symbol.
        if hand.currency == PLAY and (stack := _FIRST_STACK.search(hand.text[:2000])):
            hand.currency = currency_in(stack[1]) or PLAY

    def tournament(self, hand: Hand, game: str, price: str, *rest: str) -> None:
        number, level, limits, *time = rest
        buy_in = announcements.buy_in(price.replace("Buy-in", "").replace("Entry Fee", ""))
        headers.set_tournament(hand, number, level=level, buy_in=buy_in)
        self._header(hand, game, *time)
        if limits:
            _set_limits(hand, limits)

    def _header(self, hand: Hand, game: str, *time: str) -> None:
        month, day, clock, zone, year = time
        headers.set_game(hand, game.removeprefix("fastforward "))
        headers.set_time(hand, headers.date_of(year, month, day), clock, zone)

    def table_of(self, hand: Hand, name: str, funds: str) -> None:
        if event := _EVENT_TABLE.fullmatch(name):
            headers.set_tournament(hand, hand.tournament_id or event[2], event[1])
        super().table_of(hand, name, funds)

    # The level is given below the seats, again or for the first time.

    def level_again(self, number: str, level: str) -> Several:
        return Several([HeadFact("restate_level", (number, level))])

    def stakes_again(self, limits: str) -> Several:
        return Several([HeadFact("restate_stakes", (limits,))])

    def restate_level(self, hand: Hand, line: int, number: str, level: str) -> None:
        if hand.level is not None and headers.count(level) == hand.level + 1:
            # The level rose as the hand began, and the header still has the last one's stakes.
            hand.level, hand.stakes = None, hand.stakes._replace(small=0, big=0)
        if hand.level is None:
            headers.set_tournament(hand, hand.tournament_id or number, level=level)
        restate(hand, line, "the tournament", hand.tournament_id, number)
        restate(hand, line, "the level", hand.level, headers.count(level))

    def restate_stakes(self, hand: Hand, line: int, limits: str) -> None:
        before = hand.stakes
        _set_limits(hand, limits)
        if before.big:
            here, hand.stakes = hand.stakes, before
            said = ("/".join(plain(a) for a in stakes[:3] if a) for stakes in (before, here))
            restate(hand, line, "the level", *said)

    # The later form's summary

    def pots_and_rake(self, *amounts: str) -> StatedPot:
        *pots, rake = (parse_money(amount or "0") for amount in amounts)
        stated_rake = rake if amounts[-1] else None
        return StatedPot(sum(pots) + rake, stated_rake, tuple(pots) if pots[1:] else ())

    def balance(self, player: str, stack: str, cards: str = "", words: str = "") -> Recap:
        name, _, five = words.strip("[ ]").partition("--")
        claim = read_claim(f"{name} [{five}]")
        return Recap(PLAYER_OF[player], parse_cards(cards), stack=parse_money(stack), claim=claim)

    def collected(
        self, player: str, stack: str, bet: str, won: str, net: str, *shown: str
    ) -> Recap:
        recap = self.balance(player, stack, *shown)
        return replace(recap, put_in=parse_money(bet), won=parse_money(won), net=parse_money(net))

    def lost(self, player: str, stack: str, amount: str, folded: str, *shown: str) -> Recap:
        recap = self.balance(player, stack, *shown)
        return replace(recap, net=-parse_money(amount), outcomes=("folded",) if folded else ())

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        hand.records_boards = False
        if any(isinstance(draft, StatedPot) for _, draft in drafts):
            drafts = _settled_in_summary(hand, drafts)
        Ledger(hand, without_mucks_of_folded(drafts)).return_uncalled(paid_with_winnings=True)


def _set_limits(hand: Hand, limits: str) -> None:
    """Read ``60/120 -10``, which ends in the ante."""
    bets, _, ante = limits.partition("-")
    small, _, big = bets.partition("/")
    headers.set_stakes(hand, small, big, ante)


def _settled_in_summary(hand: Hand, drafts: Drafts) -> Drafts:
    """Add the showdown and the payouts, where only the summary has them."""
    recaps = [(n, d) for n, d in drafts if isinstance(d, Recap) and d.stack is not None]
    if {d.player for _, d in drafts if isinstance(d, Ante)} - {r.player for _, r in recaps}:
        raise cut_short(hand.last_line, "the summary stops before it lists every player")
    if not any(isinstance(draft, Show | Muck) and draft.cards for _, draft in drafts):
        hand.records_show_order = False
        drafts = drafts + [(line, Show(r.player, r.cards)) for line, r in recaps if r.cards]
    return paid_in_summary(drafts)


read = PartyPoker().read

"""OnGame counts a raise over the whole hand, and gives results only in the summary."""

import re
from collections import Counter
from typing import NamedTuple, cast

from histools.core.events import Recap, StatedPot
from histools.core.model import Hand
from histools.core.money import CHIPS, PLAY, Money, currency_in, parse_money
from histools.formats.assembly.checks import cut_short, disagree
from histools.formats.assembly.ledger import Drafts, Ledger, Net, Put
from histools.formats.text import announcements, endings, headers, names
from histools.formats.text.reader import TextReader
from histools.formats.text.statements import HeadFact

_EVENT = re.compile(r'\(TOURNAMENT: "(.*)", ([\w-]+), buy-in: ([^()]*)\)')
_RAKE = re.compile(r"Rake taken: (.*)")


class _Pot(NamedTuple):
    amount: Money
    # Each winner's mark or name, with their share.
    shares: tuple[tuple[str, Money], ...]


class OnGame(TextReader):
    grammar_name = "ongame"
    closing = (Net,)

    def number_and_event(self, hand: Hand, hand_id: str, event: str) -> None:
        hand.hand_id = hand_id
        if stated := _EVENT.fullmatch(event):
            name, number, buy_in = stated.groups()
            headers.set_tournament(hand, number, name, buy_in=announcements.buy_in(buy_in))
        elif event:
            headers.set_tournament(hand)

    def started_on(
        self, hand: Hand, month: str, day: str, clock: str, zone: str, year: str
    ) -> None:
        headers.set_time(hand, headers.date_of(year, month, day), clock, zone)

    def header(self, hand: Hand, table: str, game: str, *rest: str) -> None:
        small, big, ante, funds = rest
        hand.table, hand.records_show_order = table, False
        if funds == "TC" or "TOURNAMENT" in game or "\nTournament:" in hand.text:
            headers.set_tournament(hand)
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big, ante)
        if funds == "Play money" and not hand.tournament:
            hand.currency = PLAY
        elif funds == "Real money" and hand.currency == PLAY:
            # Some skins print a symbol on the rake alone.
            rake = _RAKE.search(hand.text)
            hand.currency = (rake and currency_in(rake[1])) or CHIPS

    def user(self, hand: Hand, name: str) -> HeadFact:
        return HeadFact("restate_user", (name.strip(),))

    def restate_user(self, hand: Hand, line: int, name: str) -> None:
        if hand.hero is not None:
            hero = " ".join(hand.seats[hand.hero].name.split())
            if hero != name:
                disagree(hand, line, f"the user is {name}, but the hole cards are {hero}'s")

    def raise_to_hand_total(self, player: str, added: str, total: str, all_in: str) -> Put:
        return self.raise_adding_to(player, added, total, all_in)._replace(measure="hand")

    def pot(self, amount: str, *winners: str) -> _Pot:
        stated = [token for token in winners if token]
        shares = zip(stated[::2], map(parse_money, stated[1::2]), strict=True)
        return _Pot(parse_money(amount), tuple(shares))

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        if "End of hand" not in " ".join(hand.text[-200:].split()):
            raise cut_short(hand.last_line, "the summary stops before the end of the hand")
        pots = [(n, d) for n, d in cast(list[tuple[int, object]], drafts) if isinstance(d, _Pot)]
        rakes = [(line, draft) for line, draft in drafts if isinstance(draft, StatedPot)]
        ledger = Ledger(hand, ((n, d) for n, d in drafts if not isinstance(d, StatedPot | _Pot)))
        if pots or rakes:
            total = StatedPot(
                sum(pot.amount for _, pot in pots), sum(rake.rake or 0 for _, rake in rakes)
            )
            hand.events.append(((pots or rakes)[0][0], total))
        ledger.pay_nets()
        _recap_winners(hand, pots)


def _recap_winners(hand: Hand, pots: list[tuple[int, _Pot]]) -> None:
    players = {seat.name: player for player, seat in enumerate(hand.seats)}
    won: Counter[int] = Counter()
    lines = {}
    for line, pot in pots:
        for who, share in pot.shares:
            player = players.get(names.unmark(who, hand.seats))
            if player is None:
                endings.pass_over(hand, line, hand.quote(line))
                return
            won[player] += share
            lines[player] = line
    hand.events += [(line, Recap(player, won=won[player])) for player, line in lines.items()]


read = OnGame().read

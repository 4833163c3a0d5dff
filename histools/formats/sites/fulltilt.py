"""Full Tilt sorts the down cards that it shows, and states pots before rake."""

import re
from dataclasses import replace

from histools.core.events import Award, Show
from histools.core.model import Hand
from histools.core.money import Money
from histools.formats.assembly.ledger import Drafts, Ledger, paid_in_summary
from histools.formats.text import announcements, headers, other_games
from histools.formats.text.reader import TextReader
from histools.formats.text.statements import Several

# A lone amount is the buy-in only at a Sit & Go. Elsewhere it is the guarantee.
_BUY_IN = re.compile(r"\S*\d\S* \+ \S*\d\S*|\S*\d\S*( Play Money)?(?= .*(?:Sit & Go|Matrix))")
_SIZE = re.compile(r"\((?:(\d\d?) max|heads up)\b")
# The client writes a file for each entry, and says which only in its name.
_ENTRY = re.compile(r"\bEntry #?([1-9]\d?)\b[^/\\]*$")
_COUNTS = re.compile(r", (\d\d?) Players?(?:, (\d\d?) All-In)?")


class FullTilt(TextReader):
    grammar_name = "fulltilt"
    pots_are_raked = False

    def header(self, hand: Hand, hand_id: str, event: str, number: str, *rest: str) -> None:
        table, small, big, ante, game, *times = rest
        hand.hand_id, hand.shows_in_order = hand_id, False
        hand.table = f"{event} ({number}), {table}" if event else table.removeprefix("Table ")
        if event:
            price = _BUY_IN.match(event)
            buy_in = announcements.buy_in(price[0]) if price else None
            headers.set_tournament(hand, number, event, buy_in=buy_in)
            if entry := _ENTRY.search(hand.file):
                hand.entry = int(entry[1])
        if size := _SIZE.search(table):
            self.table_size(hand, size[1] or "2")
        headers.set_game(hand, game)
        headers.set_stakes(hand, small, big, ante)
        local = _moment(*times[:3]) if times[3:] else ()
        headers.set_time(hand, *_moment(*times[-3:]), *local)

    def later_header(self, hand: Hand, *tokens: str) -> None:
        where, game, stakes, times = tokens[:4], tokens[4], tokens[5:8], tokens[8:]
        self.header(hand, *where, *stakes, game, *times)

    def street_with_pot(self, label: str, community: str, pot: str, players: str) -> Several:
        recap = self.pot_so_far(pot)
        if counts := _COUNTS.match(players):
            all_in = int(counts[2]) if counts[2] else None
            recap = replace(recap, players=int(counts[1]), all_in=all_in)
        return Several([self.street(label, community), recap])

    def wins(self, player: str, pot: str, amount: str, words: str) -> Award:
        return self.award(player, amount, pot, words)

    def other_nets(self, hand: Hand, drafts: Drafts) -> dict[int, Money]:
        return other_games.counted_nets(hand, paid_in_summary(drafts))

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        # The line that pays an uncontested pot is sometimes missing.
        is_contested = any(isinstance(draft, Show) for _, draft in drafts)
        Ledger(hand, drafts if is_contested else paid_in_summary(drafts))


def _moment(clock: str, zone: str, date: str) -> tuple[str, str, str]:
    if date[0].isalpha():
        _, month, day, year = date.replace(",", "").split()
        date = headers.date_of(year, month, day)
    return date, clock, zone


read = FullTilt().read

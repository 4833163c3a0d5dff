"""Absolute lists whole hands on every street, even the hero's after a fold."""

import re

from histools.formats import headers, recaps
from histools.formats.ledger import Drafts, Ledger
from histools.formats.names import PLAYER_OF
from histools.formats.statements import Several
from histools.formats.street_numbering import drop_repeated_hands
from histools.formats.text_reader import TextReader
from histools.model import Hand, Recap
from histools.money import parse_money

_HEADS_UP = "(1 on 1)"
_KIND_OF_EVENT = re.compile(r"(?i) (?:Multi|Single)(?: \w+)? Tournament")
_HALF_WON = re.compile(r"\b(?:HI|LO):\(([^()]*)\)")
_WON = re.compile(r"Total \(([^()]*)\)")


class Absolute(TextReader):
    grammar_name = "absolute"

    def header(self, hand: Hand, hand_id: str, event: str, game: str, *rest: str) -> None:
        small, big, ante, date, clock, zone = rest
        hand.hand_id = hand_id
        if event:
            headers.set_tournament(hand, event)
        if _HEADS_UP in game:
            hand.table_size = 2
        headers.set_game(hand, _KIND_OF_EVENT.sub("", game).replace(_HEADS_UP, ""))
        headers.set_stakes(hand, small or big, big, ante)
        headers.set_time(hand, date, clock, zone)

    def outcome(self, seat: str, player: str, words: str) -> Several:
        total = _WON.search(words)
        won = parse_money(total[1]) if total else None
        recap = recaps.with_best_five(PLAYER_OF[player], headers.count(seat), words, won)
        halves = sum(map(parse_money, _HALF_WON.findall(words)))
        return Several([recap] if halves in (0, won) else [recap, Recap(recap.player, won=halves)])

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        ledger = Ledger(hand, drop_repeated_hands(drafts))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)


read = Absolute().read

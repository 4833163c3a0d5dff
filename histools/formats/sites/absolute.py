"""Absolute lists whole hands on every street, even the hero's after a fold."""

import re
from contextlib import suppress

from histools.core.events import Recap, StatedPot
from histools.core.model import Hand
from histools.core.money import Money, parse_money
from histools.formats.assembly.ledger import Drafts, Ledger
from histools.formats.assembly.street_numbers import repeats_as_recaps
from histools.formats.text import headers, recaps
from histools.formats.text.names import PLAYER_OF
from histools.formats.text.reader import TextReader
from histools.formats.text.statements import HeadFact, Several

_MOST_GROUPS = 3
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

    def total_of_pots(self, pot: str, pots: str, *deductions: str) -> StatedPot | Several:
        total = self.total(pot, *deductions)
        whole = parse_money(pot)
        # No known hand tells whether the listed pots have the rake taken out.
        if not pots or not {whole, whole - (total.rake or 0)}.isdisjoint(_sums(pots[1:])):
            return total
        return Several([total, HeadFact("disagree", ("the pots do not add up to their total",))])

    def outcome(self, seat: str, player: str, words: str) -> Several:
        total = _WON.search(words)
        won = parse_money(total[1]) if total else None
        recap = recaps.with_best_five(PLAYER_OF[player], headers.count(seat), words, won)
        halves = sum(map(parse_money, _HALF_WON.findall(words)))
        return Several([recap] if halves in (0, won) else [recap, Recap(recap.player, won=halves)])

    def finish(self, hand: Hand, drafts: Drafts) -> None:
        ledger = Ledger(hand, repeats_as_recaps(drafts))
        ledger.return_uncalled(paid_with_winnings=True, counted_in_pot=True)


def _sums(pots: str) -> set[Money]:
    """All that a list can add up to, in which a comma may part two pots or group thousands."""
    parts = pots.split(",")
    sums_from: dict[int, set[Money]] = {len(parts): {0}}
    for start in reversed(range(len(parts))):
        sums_from[start] = set()
        for end in range(start + 1, min(start + _MOST_GROUPS, len(parts)) + 1):
            with suppress(ValueError):
                amount = parse_money(",".join(parts[start:end]))
                sums_from[start] |= {amount + rest for rest in sums_from[end]}
    return sums_from[0]


read = Absolute().read

"""What a prize that is not cash is worth, where the files say."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from histools.core.money import Money, currency_in, parse_money
from histools.tournament.records import TournamentRecord

_FIGURE = r"\d+(?:[.,]\d+)*"
_PRICE = rf"[A-Z]{{0,2}}[$€£₹] ?{_FIGURE}|{_FIGURE} ?[$€£]"
_NAMED_FOR_ITS_WORTH = re.compile(
    rf"(?i)(?:an? )?'?({_PRICE}) .*\b(?:ticket|token)\b.*|(?:ticket|token) ({_PRICE})"
)
# Here the amount in a ticket's name is what it may win.
_NAMED_FOR_A_PRIZE = re.compile(
    r"(?i)freeroll|gtd|guarante|added|satellite|qualif|million|\d ?[km]\b"
)
# Tournament dollars buy seats at their face value.
_TOURNAMENT_MONEY = re.compile(rf"[TW]([$€£] ?{_FIGURE})|([$€£]T ?{_FIGURE})")
_TARGET = re.compile(r"(?i)\btournament #?(\d+)\b")


class Worth(NamedTuple):
    amount: Money
    currency: str


class Tickets:
    """The worth of each ticket that some record states, or the buy-in that it stands for."""

    def __init__(self, records: Iterable[TournamentRecord]) -> None:
        self._buy_ins: dict[tuple[str, str], Worth] = {}
        self._targets: dict[tuple[str, str, str | None], TournamentRecord] = {}
        # Sorted, so that the order of the files cannot decide between two that differ.
        for record in sorted(
            records, key=lambda r: (r.prize or 0, r.buy_in or 0, r.currency or "")
        ):
            if record.kind == "ticket":
                self._targets[record.site, record.tournament_id, record.prize_in_kind] = record
            elif record.buy_in and record.currency:
                worth = Worth(record.buy_in, record.currency)
                self._buy_ins[record.site, record.tournament_id] = worth

    def won_in(self, ending: TournamentRecord) -> list[Worth]:
        """Those of the record's prizes in kind whose worth is known."""
        parts = (ending.prize_in_kind or "").split(" + ")
        return [worth for words in parts if (worth := self._worth(ending, words))]

    def _worth(self, ending: TournamentRecord, words: str) -> Worth | None:
        stated = self._targets.get((ending.site, ending.tournament_id, words))
        if stated and stated.prize and stated.prize_currency:
            return Worth(stated.prize, stated.prize_currency)
        named = _TARGET.search(words)
        target = stated.hand_id if stated else named and named[1]
        return _worth_in(words) or self._buy_ins.get((ending.site, target or ""))


def _worth_in(words: str) -> Worth | None:
    found = _TOURNAMENT_MONEY.fullmatch(words)
    if not found and len(words) < 200 and not _NAMED_FOR_A_PRIZE.search(words):
        found = _NAMED_FOR_ITS_WORTH.fullmatch(words)
    if found and (currency := currency_in(price := found[1] or found[2])):
        with suppress(ValueError):
            return Worth(parse_money(price), currency)
    return None

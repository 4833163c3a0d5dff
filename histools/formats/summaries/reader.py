"""Reading a summary of any site, line by line."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, reduce
from typing import NamedTuple

from lark import Lark, UnexpectedInput

from histools.core.model import Hand
from histools.core.money import LARGEST, Money
from histools.core.text import shortened
from histools.formats import limits
from histools.formats.assembly.checks import bad_line, cut_short, too_large
from histools.formats.pieces import Summary
from histools.formats.text import headers
from histools.formats.text.amounts import Amount, Prize, price_of, prize_in
from histools.formats.text.grammar import require_methods
from histools.tournament.records import TournamentRecord, total

# An e-mail that was saved undecoded spells other letters, and a line's last space, in codes.
_MAIL_CODES = re.compile(r"=[C-F][0-9A-F](?:=[89AB][0-9A-F])+|=20$")
_AFTER_A_PRIZE = re.compile(r" \((?:[\d.,]+ ?%|Cashout)\)$")
# A summary states each of these once. A second belongs to one whose first line is damaged.
_ONCE = ("buy_in", "entrants", "started", "started_in_words")


class Standing(NamedTuple):
    line: int
    name: str
    # None while the entry is still playing.
    place: int | None
    prize: str
    # Which of the player's entries it is, where the site says.
    entry: int


class _Grammar:
    def __init__(self, site: str, reader: type) -> None:
        name = f"{site}_summary.lark"
        self.lark = Lark.open_from_package(
            "histools_grammars", name, parser="lalr", start=["line", "patterns"]
        )
        require_methods(reader, self.lark)
        patterns = {each.name: each.pattern.to_regexp() for each in self.lark.terminals}
        self.matters = re.compile(patterns["MATTERS"])
        self.standing = re.compile(patterns["STANDING"]) if "STANDING" in patterns else None


_grammar = cache(_Grammar)


class SummaryReader:
    """Reads one summary. A site's reader adds methods for its own lines, and ``conclude``."""

    # The price of one of each.
    rebuy: Money | None = None
    add_on: Money | None = None

    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self.line = summary.line
        self.record = TournamentRecord(summary.site, "", None, "summary")
        self.price: Amount | None = None
        self.standings: list[Standing] = []
        # The places that the owner is told of, one for each entry.
        self.places: list[int] = []

    @classmethod
    def read(cls, summary: Summary) -> list[TournamentRecord]:
        reader = cls(summary)
        reader._read_lines()
        with reader._blaming_the_line():
            records = reader.conclude()
            sums = (s for r in records for s in (r.buy_in, r.prize, r.bounties, r.extras_cost))
            if max(filter(None, sums), default=0) >= LARGEST:
                raise ValueError("this summary's amounts add up past the largest amount")
        return records

    def conclude(self) -> list[TournamentRecord]:
        """The records, once every line is read."""
        raise NotImplementedError

    def state(self, **fields: object) -> None:
        self.record = self.record._replace(**fields)  # type: ignore[arg-type]

    # Lines that several sites share

    def notice(self) -> None:
        """A line that tells nothing."""

    def addressee(self, name: str) -> None:
        self.state(player=name)

    def buy_in(self, *parts: str) -> None:
        """The fee comes last."""
        self.price = price_of(*parts)
        fee = price_of(parts[-1]).value if len(parts) > 1 else None
        self.state(buy_in=self.price.value, fee=fee, currency=self.price.currency())

    def rebuy_price(self, *parts: str) -> None:
        self.rebuy = self.cost_of(*parts)

    def add_on_price(self, *parts: str) -> None:
        self.add_on = self.cost_of(*parts)

    def entrants(self, count: str) -> None:
        self.state(entrants=number(count))

    def started(self, *times: str) -> None:
        """A date, a clock and a zone, and perhaps the same in Eastern Time, which is preferred."""
        clock = Hand(self.record.site, "", 0, "")
        headers.set_time(clock, *times[-3:], *times[:-3])
        self.state(time=clock.time, zone_known=clock.zone_known)

    def over(self) -> None:
        self.state(finished=True)

    def finish(self, place: str) -> None:
        if not number(place):
            raise ValueError("places begin at 1")
        self.places.append(number(place))

    # For the sites' readers

    def set_game(self, game: str) -> None:
        self.state(game=game, has_stud=headers.mix_has_stud(game))

    def cost_of(self, *parts: str) -> Money | None:
        """None if it is in another currency than the buy-in, and so cannot be added to that."""
        cost = price_of(*parts)
        if not self.record.buy_in and cost.value:
            self.state(currency=cost.currency(self.price))
        is_alike = not cost.value or cost.currency(self.price) == self.record.currency
        return cost.value if is_alike else None

    def count_extras(self) -> None:
        """For sites that give the price of one rebuy and of one add-on."""
        rebuys, add_ons = self.record.rebuys or 0, self.record.add_ons or 0
        bought = [(rebuys, self.rebuy), (add_ons, self.add_on)]
        cost = total(price and count * price for count, price in bought if count)
        self.state(rebuys=rebuys, add_ons=add_ons, extras_cost=cost)

    def from_standings(self) -> list[TournamentRecord]:
        """The owner's record. If the owner is not named, one for each listed player follows it."""
        by_name: dict[str, list[Standing]] = defaultdict(list)
        for standing in self.standings:
            by_name[standing.name].append(standing)
        record = self.record._replace(place=min(self.places, default=None))
        if len(set(self.places)) > (record.entries or 1):
            record = record._replace(entries=len(set(self.places)))
        there = [each for each in self.standings if record.place and each.place == record.place]
        if record.player is None and len(there) == 1:
            record = record._replace(player=there[0].name)
        if record.player in by_name:
            return [self._placed(record, by_name[record.player])]
        # Those who share a place nearly always share its prize.
        if len({standing.prize for standing in there}) == 1:
            record = self._placed(record, there[:1])
        if record.player is not None:
            return [record]
        if not self.places and record.entries != 0 and len(self.standings) < (record.entrants or 0):
            raise cut_short(self.line, "this summary stops before the end of its standings")
        listed = TournamentRecord(
            record.site, record.tournament_id, None, "standing", finished=record.finished
        )._replace(entrants=record.entrants, bounties=0 if record.bounties == 0 else None)
        others = (self._placed(listed._replace(player=name), own) for name, own in by_name.items())
        return [record, *others]

    def _placed(self, record: TournamentRecord, entries: list[Standing]) -> TournamentRecord:
        count = max(len(entries), record.entries or 0, *(each.entry for each in entries))
        record = record._replace(entries=count)
        if any(entry.place is None for entry in entries):
            return record._replace(place=None)
        prize = reduce(Prize.plus, map(self._prize_of, entries))
        return with_prize(record._replace(place=min(entry.place or 0 for entry in entries)), prize)

    def _prize_of(self, standing: Standing) -> Prize:
        self.line = standing.line
        return prize_in(_AFTER_A_PRIZE.sub("", standing.prize), self.price)

    # Reading

    def _read_lines(self) -> None:
        summary = self._summary
        reader: type = type(self)
        grammar, seen = _grammar(summary.site, reader), set()
        if len(summary.text) > limits.SUMMARY_CHARACTERS:
            raise too_large(summary.line, "summary", limits.SUMMARY_CHARACTERS)
        with self._blaming_the_line():
            for self.line, line in _lines(summary):
                is_short = len(line) <= limits.LINE_CHARACTERS
                if is_short and grammar.standing and (listed := grammar.standing.match(line)):
                    self._list(listed)
                elif self.line == summary.line or grammar.matters.match(line):
                    rule, tokens = self._parse(grammar, line)
                    if rule in _ONCE and rule in seen:
                        raise ValueError("this is stated a second time in one summary")
                    seen.add(rule)
                    getattr(self, rule)(*tokens)
        if self.record.time is None:
            raise cut_short(self.line, "this summary does not say when the tournament started")

    def _list(self, listed: re.Match[str]) -> None:
        prize = listed["prize"] or ""
        is_playing = listed["place"] is None or prize == "still playing"
        place = None if is_playing else int(listed["place"])
        if place == 0:
            raise ValueError("places begin at 1")
        entry = int(listed.groupdict().get("entry") or 1)
        self.standings.append(Standing(self.line, listed["name"], place, prize, entry))

    def _parse(self, grammar: _Grammar, line: str) -> tuple[str, list[str]]:
        if len(line) > limits.LINE_CHARACTERS:
            raise too_large(self.line, "line", limits.LINE_CHARACTERS)
        try:
            tree = grammar.lark.parse(line, start="line")
        except UnexpectedInput:
            raise ValueError(f"'{shortened(line, 80)}' is not understood") from None
        return str(tree.data), [str(token or "") for token in tree.children]

    @contextmanager
    def _blaming_the_line(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise bad_line(self.line, shortened(str(error), 200)) from None


def _lines(summary: Summary) -> Iterator[tuple[int, str]]:
    for line_number, raw in enumerate(summary.text.split("\n"), summary.line):
        line = _MAIL_CODES.sub(_decoded, raw) if "=" in raw else raw
        if line := " ".join(line.lstrip("> ").split()):
            yield line_number, line


def _decoded(codes: re.Match[str]) -> str:
    with suppress(UnicodeDecodeError):
        return bytes.fromhex(codes[0].replace("=", "")).decode("utf-8")
    return codes[0]


def number(count: str) -> int:
    return int(count.replace(",", "").replace(".", ""))


def with_prize(record: TournamentRecord, prize: Prize) -> TournamentRecord:
    return record._replace(
        prize=prize.cash,
        prize_currency=prize.currency or record.prize_currency,
        prize_in_kind=prize.in_kind,
    )

"""Where a live hand is played, for what and by whom, from what the user typed into a form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from math import gcd
from typing import NamedTuple, Self

from histools.core.cards import HIDDEN
from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES, UNKNOWN_STACK, Stakes
from histools.core.money import CHIPS, SYMBOLS, WHOLE, Money, parse_money
from histools.core.text import printable, shortened
from histools.practice.record import Record
from histools.practice.transcript import Evening, heading, refereed, transcript
from histools.rules.houses import HOUSES
from histools.rules.observation import Action, Setup
from histools.rules.table import Table

CURRENCIES = (CHIPS, *SYMBOLS)
_AMOUNTS = {"small": "small bet", "big": "big bet", "ante": "ante", "bring_in": "bring-in"}
# Well below the stack that stands for an unknown one.
_LARGEST = UNKNOWN_STACK // 1000


class Seating(NamedTuple):
    evening: Evening
    game: str
    stakes: Stakes
    currency: str
    # Clockwise, and the stacks that were counted just before the hand.
    names: tuple[str, ...]
    counts: tuple[Money | None, ...]
    # Whose down cards are asked for.
    you: int | None

    @classmethod
    def typed(cls, form: Mapping[str, str], rows: Sequence[tuple[str, str]]) -> Self:
        """``rows`` have a name and a stack for each seat, and are blank for an empty one."""
        seated = [(n, _tidied(name), stack) for n, (name, stack) in enumerate(rows) if name.strip()]
        try:
            day = date.fromisoformat(form["day"])
        except ValueError:
            raise HistoolsError("Give the day on which the hand was played.") from None
        if form["game"] not in GAME_NAMES or form["currency"] not in CURRENCIES:
            raise HistoolsError("Choose the game and the currency from their menus.")
        small, big, ante, bring_in = (amount(form[key], what) for key, what in _AMOUNTS.items())
        if not 0 < bring_in < small:
            raise HistoolsError("The bring-in is more than nothing, and less than the small bet.")
        seating = cls(
            Evening(_tidied(form["club"]), day.isoformat()),
            form["game"],
            Stakes(small, big, ante, bring_in),
            form["currency"],
            tuple(name for _, name, _ in seated),
            tuple(amount(text, f"stack of {n}") if text.strip() else None for _, n, text in seated),
            next((p for p, (row, _, _) in enumerate(seated) if str(row) == form.get("you")), None),
        )
        seating._check()
        return seating

    def undealt(self) -> Record:
        stacks = [UNKNOWN_STACK if count is None else count for count in self.counts]
        setup = Setup.of(self.game, self.stakes, HOUSES["live"], stacks)
        return with_smallest_chip(Record.undealt(setup, self.names, self.currency))

    @property
    def lines(self) -> list[str]:
        return heading(self.evening, self.undealt(), self.counts)

    def _check(self) -> None:
        """A trial hand is written and read, so that no real one is entered in vain."""
        Table(self.undealt().setup)
        if not self.evening.club:
            raise HistoolsError("Name the club or the place, which tells evenings apart.")
        trial = self._replace(counts=(None,) * len(self.names))
        table = Table((hand := trial.undealt()).setup)
        table.deal_from([HIDDEN] * table.setup.rules.cards_by(table.street) * len(self.names))
        table.open_with(0)
        table.apply(table.legal[0])
        while not table.is_over:
            table.apply(Action("fold"))
        found = refereed("\n".join([*trial.lines, "Hand 1", transcript(hand.as_at(table))]))
        if errors := [each.first_error for each in found if each.verdict != "legal"]:
            cause = errors[0].message.rstrip(".").partition(": ")[2] or errors[0].message
            raise HistoolsError(f"An evening cannot be written with these names: {cause}.")
        read = [(each.hand.table, *map(each.name, each.dealt_in)) for each in found]
        if read != [(self.evening.club, *self.names)]:
            raise HistoolsError("Write the club and the names without quotes, # or //.")


def with_smallest_chip(hand: Record) -> Record:
    """An odd chip is a whole one, unless the stakes or the stacks show that there are smaller."""
    setup = hand.setup
    amounts = (amount or 0 for amount in setup.stakes[:4])
    chip = gcd(WHOLE, hand.rake, *amounts, *setup.stacks)
    chip = 1 if hand.currency == CHIPS and chip < WHOLE else chip
    return hand._replace(setup=setup._replace(house=replace(setup.house, chip=chip)))


def amount(text: str, what: str) -> Money:
    """Nothing typed is nothing."""
    try:
        found = parse_money(text) if text.strip() else 0
    except ValueError:
        found = -1
    if not 0 <= found < _LARGEST:
        raise HistoolsError(f"The {what} cannot be '{shortened(text)}'. Write it as 5 or 0.25.")
    return found


def _tidied(text: str) -> str:
    return printable(" ".join(text.split()))

"""Settling a typed evening from its buy-ins, rebuys and final counts, whatever its hands say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, combinations, groupby
from operator import itemgetter
from pathlib import PurePath
from typing import Any, NamedTuple

import pandas as pd

from histools.core.findings import Finding
from histools.core.money import CHIPS, Money, decimal, pretty
from histools.core.text import listed
from histools.formats.live.heading import Chips
from histools.formats.live.script import Script
from histools.formats.sites import LIVE
from histools.query.filters import is_one_of
from histools.query.view import STUD_VERDICTS, View
from histools.study.money.evenings import typed_evenings

_COLUMNS = [
    *("date", "club", "file", "line", "player", "currency"),
    *("bought", "cashed_out", "net", "pays", "discrepancy", "why", "noted", "illegal"),
]
# Among more players, the search for groups that can settle apart takes too long.
_MOST_SEARCHED = 16
_TYPED = is_one_of("site", LIVE)
_NO_BUY_IN = "A buy-in"
_NO_FINAL_COUNT = "A final count, after any rebuy,"


class Payment(NamedTuple):
    payer: str
    payee: str
    amount: Money


@dataclass
class _Account:
    """One player's evening, in which they may leave and come back."""

    bought: Money = 0
    cashed_out: Money = 0
    # None while they are not in the game.
    stack: Money | None = None
    is_counted: bool = False
    lacks: str = ""

    def take(self, told: Chips) -> None:
        if told.kind == "leave":
            self.close()
        elif told.amount is None:
            self.lacks = self.lacks or "The amount of a rebuy"
        elif told.kind == "rebuy" or (told.amount and not self.stack):
            # Nothing is won without chips, so a count after none is of new ones.
            self.bought += told.amount
            self.stack, self.is_counted = (self.stack or 0) + told.amount, False
        else:
            self.stack, self.is_counted = told.amount, True

    def play(self) -> None:
        if self.stack is None:
            self.lacks = self.lacks or _NO_BUY_IN
        self.is_counted &= not self.stack

    def close(self) -> None:
        if self.stack is not None and not self.is_counted:
            self.lacks = self.lacks or _NO_FINAL_COUNT
        self.cashed_out += self.stack or 0
        self.stack = None


def has_evenings(view: View) -> bool:
    return view.has(_TYPED)


def settle(view: View) -> pd.DataFrame:
    """Oldest first. A filter chooses evenings and rows, but an evening is always settled whole."""
    typed = view.where(_TYPED)
    chosen, chooses = _keys(typed, [*STUD_VERDICTS, "skipped"]), view.chooser()
    illegal = _keys(View(view.database).where(_TYPED), ["illegal"])
    rows = [
        row
        | {"file": hands[0][0].file, "line": hands[0][0].line}
        | {"illegal": [own.hand.hand_id for reading, own in hands if reading.hand_key in illegal]}
        for hands in typed_evenings(view)
        if any(reading.hand_key in chosen for reading, _ in hands)
        for row in _rows([script for _, script in hands], hands[0][0].file)
        if chooses((LIVE, row["player"]))
    ]
    rows.sort(key=lambda row: (row["date"] or "", row["file"], row["line"]))
    return pd.DataFrame(rows, columns=_COLUMNS, dtype=object).astype({"line": int})


def _keys(view: View, verdicts: list[str]) -> set[int]:
    return set(chain.from_iterable(view.batches(lambda _, keys: keys.to_pylist(), verdicts)))


def dispute(illegal: Sequence[str]) -> str:
    """Chips that went to the wrong player add up all the same."""
    if not illegal:
        return ""
    hands = f"Hand{'s' * (len(illegal) > 1)} {listed(illegal)}"
    return f"{hands} broke a rule. The payments go by the counts, so put that right first."


def by_evening(rows: Iterable[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    return [list(own) for _, own in groupby(rows, itemgetter("file", "line"))]


def _rows(scripts: list[Script], file: str) -> Iterator[dict[str, Any]]:
    accounts, currency = _accounts(scripts), scripts[-1].heading.currency or CHIPS
    nets = {name: a.cashed_out - a.bought for name, a in accounts.items() if not a.lacks}
    why = _obstacle(scripts, accounts, file)
    discrepancy = None if why else sum(nets.values())
    if discrepancy:
        amount, side = pretty(abs(discrepancy), currency), "more" if discrepancy > 0 else "less"
        why = f"The chips do not add up: {amount} {side} was cashed out than was bought."
    due = [] if why else payments(nets)
    for name, account in accounts.items():
        yield {
            "date": scripts[0].evening[2] or None,
            "club": scripts[0].hand.table,
            "player": name,
            "currency": currency,
            "bought": _stated(account.bought if account.lacks in ("", _NO_FINAL_COUNT) else None),
            "cashed_out": _stated(None if account.lacks else account.cashed_out),
            "net": _stated(nets.get(name)),
            "pays": [{"to": p.payee, "amount": decimal(p.amount)} for p in due if p.payer == name],
            "discrepancy": _stated(discrepancy),
            "why": why or None,
            "noted": [debt for script in scripts for debt in script.debts],
        }


def _stated(amount: Money | None) -> Decimal | None:
    return None if amount is None else decimal(amount)


def _accounts(scripts: Iterable[Script]) -> dict[str, _Account]:
    accounts: defaultdict[str, _Account] = defaultdict(_Account)
    for script in scripts:
        for name, stack in script.standing.items():
            # For anyone in the game, this only repeats what followed the hand before.
            if accounts[name].stack is None:
                accounts[name].take(Chips("count", name, stack))
        for told in script.before:
            accounts[told.name].take(told)
        for seat in script.hand.seats:
            accounts[seat.name].play()
        for told in script.after:
            accounts[told.name].take(told)
    for account in accounts.values():
        account.close()
    return accounts


def _obstacle(scripts: list[Script], accounts: Mapping[str, _Account], file: str) -> str:
    """Why the chips cannot be added up, if they cannot."""
    if doubts := [doubt for script in scripts for doubt in script.doubts]:
        return " ".join(_doubted(doubt, PurePath(file).name) for doubt in doubts)
    lacking = defaultdict(list)
    for name, account in accounts.items():
        if account.lacks:
            lacking[account.lacks].append(name)
    return " ".join(f"{what} is missing for {listed(names)}." for what, names in lacking.items())


def _doubted(doubt: Finding, file: str) -> str:
    said = f"Line {doubt.line} may be about chips, and has a mistake in {file} at {doubt.message}"
    return said if said.endswith((".", "?")) else f"{said}."


def payments(nets: Mapping[str, Money]) -> list[Payment]:
    """For nets that add up to 0. Each group that can settle among itself saves a payment."""
    left = {name: net for name, net in nets.items() if net}
    due = []
    while left:
        group = {name: left.pop(name) for name in _smallest_group(left)}
        while any(group.values()):
            payer, payee = min(group, key=group.__getitem__), max(group, key=group.__getitem__)
            amount = min(-group[payer], group[payee])
            group[payer] += amount
            group[payee] -= amount
            due.append(Payment(payer, payee, amount))
    return due


def _smallest_group(nets: Mapping[str, Money]) -> tuple[str, ...]:
    largest = len(nets) // 2 if len(nets) <= _MOST_SEARCHED else 2
    groups = (group for size in range(2, largest + 1) for group in combinations(nets, size))
    return next((group for group in groups if not sum(nets[name] for name in group)), tuple(nets))

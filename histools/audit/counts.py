"""In a typed evening, a counted stack is held against the last count and the hands between."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from histools.audit.results import STACK_BREAK, AuditFinding, Part, Untested, signed
from histools.audit.timeline import Timeline
from histools.core.money import Money, pretty
from histools.core.text import counted, listed
from histools.formats.live.heading import Chips
from histools.formats.live.script import Script
from histools.query.view import View
from histools.stats.facts import Mask
from histools.store.notes import Name
from histools.study.money.evenings import typed_evenings

_MOST_NAMED = 10
_OTHER_CAUSES = (
    "A miscount, a mistyped amount or winner, or a hand, rebuy, tip or rake that was not typed."
)


class _Typed(NamedTuple):
    number: int
    row: int
    script: Script


@dataclass
class _Stack:
    amount: Money
    # The hands since it was counted.
    rows: list[int] = field(default_factory=list)


def check_counts(view: View, timeline: Timeline, chosen: Mask) -> tuple[Part, Mask]:
    """Also returns which hands are typed. Their stacks are evidence only where they are counts."""
    counts, is_typed = _Counts(timeline, chosen), np.zeros(len(chosen), bool)
    for evening in typed_evenings(view):
        rows = timeline.rows_of([reading.hand_key for reading, _ in evening]).tolist()
        hands = [
            _Typed(int(script.hand.hand_id or -1), row, script)
            for row, (reading, script) in zip(rows, evening, strict=True)
            if row >= 0 and reading.kind == "stud"
        ]
        is_typed[[hand.row for hand in hands]] = True
        counts.follow(hands)
    return counts.part(), is_typed


class _Counts:
    def __init__(self, timeline: Timeline, chosen: Mask) -> None:
        self._timeline, self._chosen = timeline, chosen
        self._stacks: dict[str, _Stack] = {}
        self._findings: list[AuditFinding] = []
        self._compared = 0
        # The hands with a result that no later count bears out, and those that ended the trail.
        self._unchecked: set[int] = set()
        self._gaps: list[int] = []
        self._uncounted: dict[str, None] = {}
        # The hands whose pot was worked out with no word of whether there is a rake.
        self._may_be_raked: set[int] = set()
        self._faulty = 0

    def follow(self, hands: list[_Typed]) -> None:
        self._stacks = {}
        for previous, hand in zip([None, *hands], hands, strict=False):
            if previous and hand.number - previous.number > 1:
                self._lose_track(hand.row)
            standing = [Chips("count", name, stack) for name, stack in hand.script.standing.items()]
            self._take([*standing, *hand.script.before], hand.row)
            self._play(hand.row)
            if self._timeline.value("computed", hand.row) and not hand.script.states_rake:
                self._may_be_raked.add(hand.row)
            self._take(hand.script.after, hand.row)
        for name in list(self._stacks):
            self._forget(name)

    def _play(self, row: int) -> None:
        timeline, seats = self._timeline, self._timeline.seats
        self._faulty += bool(self._chosen[row]) and timeline.value("verdict", row) != "legal"
        is_as_typed = timeline.value("verdict", row) == "illegal"
        places = timeline.seats_of(row)
        names = [timeline.players.names[player].player for player in seats.player[places].tolist()]
        if not (
            timeline.value("settled", row) or (is_as_typed and not timeline.value("computed", row))
        ):
            for name in names:
                self._leave_unchecked(name, [row])
            self._lose_track(row)
            return
        for name, net in zip(names, seats.net[places].tolist(), strict=True):
            if stack := self._stacks.get(name):
                stack.amount += net
                stack.rows.append(row)
            else:
                self._leave_unchecked(name, [row])
        short = [name for name, stack in self._stacks.items() if stack.amount < 0]
        for name in short:
            currency, stack = timeline.value("currency", row), self._stacks.pop(name)
            words = f"{name} has lost {pretty(-stack.amount, currency)} more than they had"
            self._report(row, {name: stack}, [words], is_sure=False)

    def _lose_track(self, row: int) -> None:
        self._gaps += [row] * bool(self._stacks)
        for name in list(self._stacks):
            self._forget(name)

    def _forget(self, name: str) -> None:
        if stack := self._stacks.pop(name, None):
            self._leave_unchecked(name, stack.rows)

    def _leave_unchecked(self, name: str, rows: list[int]) -> None:
        self._unchecked.update(rows)
        if any(self._chosen[row] for row in rows):
            self._uncounted[name] = None

    def _take(self, changes: list[Chips], row: int) -> None:
        currency, wrong, words, falls = self._timeline.value("currency", row), {}, [], False
        in_all = 0
        for kind, name, amount in changes:
            stack = self._stacks.get(name)
            if amount is None:
                self._forget(name)
            elif kind == "rebuy":
                if stack:
                    stack.amount += amount
            else:
                self._stacks[name] = _Stack(amount)
                self._compared += bool(stack and stack.rows and self._chosen[row])
                if stack and stack.rows and amount != stack.amount:
                    wrong[name], falls = stack, falls or amount < stack.amount
                    in_all += amount - stack.amount
                    change = signed(amount - stack.amount, currency)
                    words.append(
                        f"{name} is counted at {pretty(amount, currency)}, but the hands leave "
                        f"{pretty(stack.amount, currency)} ({change})"
                    )
        if len(wrong) > 1:
            words.append(_in_all(in_all, currency))
        if wrong:
            self._report(row, wrong, words, is_sure=falls)

    def _report(
        self, row: int, stacks: dict[str, _Stack], words: list[str], *, is_sure: bool
    ) -> None:
        """A rise alone may be a rebuy. A payout that was only worked out may have been raked."""
        if not self._chosen[row]:
            return
        timeline = self._timeline
        rows = list(dict.fromkeys(r for stack in stacks.values() for r in stack.rows))
        rows.sort(key=lambda r: int(timeline.hand_id(r)))
        first, last = timeline.hand_id(rows[0]), timeline.hand_id(rows[-1])
        span = f"hand {last}" if len(rows) == 1 else f"hands {first} to {last}"
        message = f"over {span}{_place(timeline, row)}, {'; '.join(words)}."
        if illegal := [timeline.hand_id(r) for r in rows if not timeline.value("settled", r)]:
            is_sure = False
            message += f" That may come of hand {listed(illegal[:10])}, which is illegal as typed."
        elif self._may_be_raked.intersection(rows):
            is_sure = False
            message += (
                " Some pots were worked out, and may have been raked, as the rake is said to vary."
            )
        site = timeline.value("site", row)
        players = [timeline.players.number(Name(site, name)) for name in stacks]
        self._findings.append(
            timeline.finding(
                STACK_BREAK,
                "error" if is_sure else "warning",
                rows,
                players,
                message,
                _OTHER_CAUSES,
            )
        )

    def part(self) -> Part:
        messages = []
        if self._faulty:
            messages.append(
                f"Illegal, unreadable or unfinished: {counted(self._faulty, 'typed hand')}. The "
                "audit does not count that as an error; the referee's findings say what is wrong."
            )
        if unchecked := sum(bool(self._chosen[row]) for row in self._unchecked):
            names = list(self._uncounted)
            who = listed(names) if 0 < len(names) <= _MOST_NAMED else "some players"
            messages.append(
                f"In {counted(unchecked, 'typed hand')}, the chips of {who} were not followed from "
                "one count to another. Count them at the start and at the end, as in "
                "'Stacks: Ann 120, Bob 80' or 'Cy leaves with 40'."
            )
        numbers = (self._timeline.value("hand_id", row) for row in self._gaps if self._chosen[row])
        if gaps := list(filter(None, numbers)):
            messages.append(
                f"Counted stacks could not be followed past hand {listed(gaps[:10])}: it is "
                "unreadable, its winner is not known, or the hand before it is missing."
            )
        untested = [Untested(STACK_BREAK, message) for message in messages]
        return Part(self._findings, untested, stacks_compared=self._compared)


def _in_all(change: Money, currency: str) -> str:
    if not change:
        return "these cancel out, as if chips had only changed hands"
    return f"in all, {pretty(abs(change), currency)} {'too much' if change > 0 else 'is missing'}"


def _place(timeline: Timeline, row: int) -> str:
    club, time = timeline.value("table_name", row), int(timeline.value("time", row))
    day = f" on {np.datetime64(time, 'ms').astype('datetime64[D]')}" if time >= 0 else ""
    return f"{f' at {club}' if club else ''}{day}"

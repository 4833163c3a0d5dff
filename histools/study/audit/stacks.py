"""Stacks carry from hand to hand, and a tournament's chips are conserved."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from histools.model import PLAUSIBLE_RAKE_PERCENT
from histools.money import WHOLE, Money, pretty
from histools.notes import Name
from histools.stats.facts import Ints, Mask
from histools.study.audit.links import LONGEST_PAUSE, Links
from histools.study.audit.results import STACK_BREAK, AuditFinding, Part, Untested
from histools.study.audit.timeline import NOT_STATED, SESSION_GAP, Timeline, groups_of
from histools.text import counted

_SELLS_CHIPS = re.compile(r"re-?buy|add-?on|re-?entry|recave|\bR ?[+&/] ?A\b|\(R\)", re.IGNORECASE)
# Chips are sold in round amounts.
_LOT = 100 * WHOLE
_MOST_PURCHASES = 8
# A missing stud hand costs everyone an ante, but for the few who sat out or won it back.
_MOVED_FOR_EACH_UNMOVED = 3

_WHY_NOT = {
    "unknown": "{} could not be followed: the hand before was illegal, or a stack or a result is "
    "not on record.",
    "top-up": "{} rose between hands of a cash game, as after a top-up that the history does not "
    "mention. A stack raised by fraud would look the same.",
    "rebuy": "{} rose by a round amount in a tournament that sells chips, as after a rebuy.",
    "missing": "{} changed as if a hand were missing from the history.",
    "seat": "{} differed where somebody had changed seats, or may have taken an anonymous one.",
}


class Carry(NamedTuple):
    """One player's stack between two hands, by its rows of ``Timeline.seats``."""

    before: int
    after: int
    player: int
    left: Money
    starts: Money

    @property
    def change(self) -> Money:
        return self.starts - self.left


def check_stacks(timeline: Timeline, links: Links, chosen: Mask) -> Part:
    """A break is reported with the later of its two hands."""
    return _Stacks(timeline, links, chosen).check()


class _Stacks:
    def __init__(self, timeline: Timeline, links: Links, chosen: Mask) -> None:
        self.timeline, self.seats, self.links, self.chosen = timeline, timeline.seats, links, chosen
        self.first_seat = np.searchsorted(self.seats.hand, np.arange(len(chosen) + 1, dtype="i4"))
        self.in_tournament: Mask = timeline["tournament"]
        self.not_checked: Counter[str] = Counter()

    def check(self) -> Part:
        seats, links = self.seats, self.links
        before, after = self._stayers()
        hand = seats.hand[after]
        is_known = seats.ends_known[before] & seats.starts_known[after]
        change = (seats.stack[after] - seats.stack[before] - seats.net[before]) * is_known
        is_compared = links.may_be_next[hand]
        self.not_checked["unknown"] = int((is_compared & ~is_known).sum())
        rises = np.flatnonzero(is_compared & (change > 0) & ~self.in_tournament[hand])
        self.not_checked["top-up"] = sum(
            not self._bought(self._carry(before[i], after[i])) for i in rises
        )

        findings = []
        is_odd = np.where(self.in_tournament[hand], change != 0, is_compared & (change < 0))
        odd_hands = np.unique(hand[is_odd])
        spans = (np.searchsorted(hand, odd_hands, side) for side in ("left", "right"))
        for row, start, end in zip(odd_hands.tolist(), *spans, strict=True):
            carries = [self._carry(before[i], after[i]) for i in range(start, end) if is_known[i]]
            findings += self._judge(row, carries)
        moves = list(self._moves())
        findings += [self._break([c], _MOVED) for c in moves if not self._is_explained(c)]
        return Part(
            findings,
            list(self._untested()),
            stacks_compared=int((is_compared & is_known).sum()) + len(moves),
        )

    def _stayers(self) -> tuple[Ints, Ints]:
        """The rows of those who sit in two hands running. An anonymous player is their seat."""
        seats = self.seats
        who = np.where(seats.anonymous, -1 - seats.seat.astype(np.int32), seats.player)
        order = np.argsort(who, kind="stable").astype(np.int32)
        hand = seats.hand[order]
        is_wanted = self.chosen & (self.links.is_next | self.links.is_close)
        stays = (np.diff(who[order]) == 0) & (np.diff(hand) == 1) & is_wanted[hand[1:]]
        before, after = order[:-1][stays], order[1:][stays]
        by_hand = np.argsort(after)
        return before[by_hand], after[by_hand]

    def _carry(self, before: int, after: int) -> Carry:
        seats = self.seats
        left = int(seats.stack[before] + seats.net[before])
        return Carry(before, after, int(seats.player[after]), left, int(seats.stack[after]))

    def _of(self, column: str, seat: int) -> int:
        return int(self.timeline.hands[column].iat[self.seats.hand[seat]])

    def _word(self, column: str, seat: int) -> str:
        return str(self.timeline.hands[column].iat[self.seats.hand[seat]])

    # One hand after another

    def _judge(self, hand: int, carries: list[Carry]) -> Iterator[AuditFinding]:
        odd = [carry for carry in carries if not self._is_explained(carry)]
        if not odd or self._is_new_game(hand, carries):
            return
        is_next, is_whole = self.links.is_next[hand], self._is_same_table(hand, carries)
        if not is_next and (self.links.skips[hand] or self._lacks_hand(hand, carries, is_whole)):
            if self.in_tournament[hand] and is_whole and self._makes_chips(carries, odd):
                yield self._break(odd, _NOT_CONSERVED)
            elif not self.links.skips[hand]:
                self.not_checked["missing"] += len(odd)
            return
        sure = [carry for carry in odd if self._is_same_player(carry, carries, is_whole)]
        self.not_checked["seat"] += len(odd) - len(sure)
        if sure:
            # Somebody who had no chips left can only have bought more.
            is_plain = any(c.left and not self.seats.anonymous[c.after] for c in sure)
            yield self._break(sure, _UNPROVEN if not is_next else _PROVEN if is_plain else _UNSURE)

    def _is_same_table(self, hand: int, carries: list[Carry]) -> bool:
        """Whether nobody came, and nobody went who had chips."""
        earlier = slice(*self.first_seat[hand - 1 : hand + 1])
        with_chips = np.count_nonzero(self.seats.stack[earlier] + self.seats.net[earlier])
        later = self.first_seat[hand + 1] - self.first_seat[hand]
        return bool(len(carries) == later and sum(c.left > 0 for c in carries) == with_chips)

    def _is_new_game(self, hand: int, carries: list[Carry]) -> bool:
        """Next week's tournament may go on with last week's name and numbers."""
        earlier, later = self.timeline["time"][hand - 1 : hand + 1]
        return abs(later - earlier) > SESSION_GAP and len({c.starts for c in carries}) == 1

    def _lacks_hand(self, hand: int, carries: list[Carry], is_whole: bool) -> bool:
        """Whether the stacks have moved as they would in a hand that is not on record."""
        seats, first = self.seats, carries[0]
        changes = [carry.change for carry in carries if carry.change]
        if len(changes) < 2 and is_whole:
            return False
        if (
            self._is_mixed[self._of("table", first.after)]
            or self._of("ante_cents", first.before) < 1
        ):
            # With blinds, most players can sit through a hand for nothing.
            return not is_whole or min(changes) < 0 < max(changes)
        # A history lacks the hands of a cash game that its owner sat out.
        may_rest = [
            seats.idle[c.before]
            or seats.idle[c.after]
            or (seats.owner[c.after] and not self.in_tournament[hand])
            for c in carries
            if not c.change
        ]
        return may_rest.count(False) * _MOVED_FOR_EACH_UNMOVED <= len(changes)

    @cached_property
    def _is_mixed(self) -> Mask:
        hands = self.timeline.hands
        has_others = hands["mixed"] | (hands["verdict"] == "")
        return np.bincount(hands["table"], has_others) > 0

    def _makes_chips(self, carries: list[Carry], odd: list[Carry]) -> bool:
        """Missing hands move chips between the players, but leave their sum."""
        if any(self._bought(carry) or not carry.left for carry in carries):
            return False
        made = sum(carry.change for carry in carries)
        return abs(made) > sum(map(self._leeway, carries)) and not self._may_be_sold(odd[0], made)

    def _is_same_player(self, carry: Carry, carries: list[Carry], is_whole: bool) -> bool:
        seats, is_cash = self.seats, not self._of("tournament", carry.after)
        if seats.anonymous[carry.after]:
            only_reseated = sorted(c.left for c in carries) == sorted(c.starts for c in carries)
            return is_whole and not (is_cash or only_reseated) and all(c.left for c in carries)
        # Whoever changes seats buys in anew. PHH may have no seats but the order of the players.
        has_moved = seats.seat[carry.before] != seats.seat[carry.after]
        return not (is_cash and has_moved and self._word("site", carry.after) != "phh")

    # One stack

    def _is_explained(self, carry: Carry) -> bool:
        if abs(carry.change) <= self._leeway(carry):
            return True
        if not self._of("tournament", carry.after):
            return carry.change > 0 or -carry.change <= self._unstated_rake(carry)
        if bought := self._bought(carry):
            stated = [chips for chips in bought if chips is not None][:_MOST_PURCHASES]
            # A purchase that is announced in a hand may count from the next.
            sums = {sum(some) for n in range(len(stated)) for some in combinations(stated, n + 1)}
            return carry.change in sums or (carry.change > 0 and None in bought)
        is_sold = self._may_be_sold(carry, carry.change)
        self.not_checked["rebuy"] += is_sold
        return is_sold

    def _may_be_sold(self, carry: Carry, chips: Money) -> bool:
        title = self._word("tournament_name", carry.after) + self._word("table_name", carry.after)
        return chips > 0 and not chips % _LOT and bool(_SELLS_CHIPS.search(title))

    def _leeway(self, carry: Carry) -> Money:
        """What the record cannot tell. A table's smallest chip is at most its ante."""
        if not carry.change:
            return 0
        seats, ante = self.seats, max(self._of("ante_cents", carry.before), 0)
        hand = seats.hand[carry.before]
        winners = seats.is_paid[slice(*self.first_seat[hand : hand + 2])].sum()
        is_typed = self._word("site", carry.after) == "phh"
        if is_typed and seats.is_paid[carry.before] and winners > 1:
            # PHH halves a pot exactly, which real chips cannot.
            return ante or self._of("bring_in_cents", carry.before)
        if seats.idle[carry.before] and carry.change == -ante:
            # They anted, and left before the deal.
            return ante
        if (
            is_typed
            and self._of("tournament", carry.after)
            and any(
                self._of(column, carry.after) > self._of(column, carry.before)
                for column in ("level", "big_bet_cents", "ante_cents")
            )
        ):
            # Between levels, the smallest chips are raced off.
            return max(self._of("ante_cents", carry.after) - 1, 0)
        return 0

    def _unstated_rake(self, carry: Carry) -> Money:
        if not (self._of("computed", carry.before) and self.seats.is_paid[carry.before]):
            return 0
        return self._of("pot_cents", carry.before) * PLAUSIBLE_RAKE_PERCENT // 100

    def _bought(self, carry: Carry) -> list[Money | None]:
        hands = self.seats.hand[[carry.before, carry.after]].tolist()
        return [chips for hand in hands for chips in self._purchases.get((hand, carry.player), ())]

    @cached_property
    def _purchases(self) -> dict[tuple[int, int], list[Money | None]]:
        timeline, found = self.timeline, defaultdict(list)
        rows = timeline.rows_of(timeline.purchases["hand_key"].to_numpy())
        for row, told in zip(rows.tolist(), timeline.purchases.to_pylist(), strict=True):
            name = Name(str(timeline.hands["site"].iat[row]), told["player"])
            found[row, timeline.players.number(name)].append(told["chips_cents"])
        return found

    # From table to table

    def _moves(self) -> Iterator[Carry]:
        """Those who are moved in a tournament, where their first hand at the new table is sure."""
        hands, seats, time = self.timeline.hands, self.seats, self.timeline["time"]
        is_named = ((hands["tournament_id"] != "") | (hands["tournament_name"] != "")).to_numpy()
        rows = np.flatnonzero((is_named & (time != NOT_STATED))[seats.hand] & ~seats.anonymous)
        event, table = (
            groups_of(hands, ["site", "tournament_id", "tournament_name"]),
            hands["table"],
        )
        hand = seats.hand[rows]
        rows = rows[np.lexsort([time[hand], seats.player[rows], event[hand]])]
        before, after = rows[:-1], rows[1:]
        old, new = seats.hand[before], seats.hand[after]
        moved = (seats.player[before] == seats.player[after]) & (event[old] == event[new])
        moved &= (table.to_numpy()[old] != table.to_numpy()[new]) & self.chosen[new]
        moved &= (time[new] > time[old]) & (time[new] - time[old] <= LONGEST_PAUSE)
        moved &= seats.ends_known[before] & seats.starts_known[after]
        # The owner's hands are all on record. Another's are if both tables' are.
        was_watched = np.roll(self.links.may_be_next, -1)[old] & self.links.may_be_next[new]
        for carry in map(
            self._carry, *(r[moved & (seats.owner[after] | was_watched)] for r in (before, after))
        ):
            # The knocked out may enter again, and a shootout's winners start afresh.
            if carry.left and self._of("big_bet_cents", carry.after) >= self._of(
                "big_bet_cents", carry.before
            ):
                yield carry

    # Words

    def _break(self, carries: list[Carry], kind: "_Kind") -> AuditFinding:
        timeline, first = self.timeline, carries[0]
        rows = self.seats.hand[[first.before, first.after]].tolist()
        earlier, later = map(timeline.hand_id, rows)
        currency = self._word("currency", first.after)
        stacks = "; ".join(
            f"{timeline.players.names[c.player].player} ended with {pretty(c.left, currency)} and "
            f"starts with {pretty(c.starts, currency)} ({pretty(c.change, currency, signed=True)})"
            for c in carries
        )
        message = f"from hand {earlier} to hand {later}, {stacks}. {kind.evidence}"
        severity = "error" if kind is _PROVEN else "warning"
        players = [carry.player for carry in carries]
        return timeline.finding(STACK_BREAK, severity, rows, players, message, kind.other_causes)

    def _untested(self) -> Iterator[Untested]:
        first_of_table = np.diff(self.timeline["table"], prepend=-1) != 0
        for lacks, why in (
            (first_of_table, "the first on record at a table"),
            (~first_of_table & ~self.links.may_be_next, "after a pause, a gap or an unclear order"),
        ):
            if count := int((lacks & self.chosen).sum()):
                message = f"No stacks were followed into {counted(count, 'hand')}: {why}."
                yield Untested(STACK_BREAK, message)
        for reason, wording in _WHY_NOT.items():
            if count := self.not_checked[reason]:
                yield Untested(STACK_BREAK, wording.format(counted(count, "stack")))


class _Kind(NamedTuple):
    evidence: str
    other_causes: str


_UNRECORDED = "chips bought, cashed out or paid as a fee without a record"
_PROVEN = _Kind(
    "The numbers show that no hand lies between.", f"A mistyped stack, or {_UNRECORDED}."
)
_UNSURE = _Kind(
    _PROVEN.evidence, "A rebuy or a new entry that is not on record, or another player in the seat."
)
_UNPROVEN = _Kind(
    "The other stacks do not look as if a hand were missing, but nothing proves it.",
    f"A missing hand, a player who left and bought in again, or {_UNRECORDED}.",
)
_NOT_CONSERVED = _Kind(
    "Hands may be missing, but the same players now hold another total.",
    f"A player who came and went in the missing hands, or {_UNRECORDED}.",
)
_MOVED = _Kind("They were moved to another table.", f"A missing hand, or {_UNRECORDED}.")

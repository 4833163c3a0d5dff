"""Stacks carry from hand to hand, and a tournament's chips are conserved."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from histools.audit.carries import Carries, Carry
from histools.audit.links import LONGEST_PAUSE, Links
from histools.audit.results import STACK_BREAK, AuditFinding, Part, Untested, signed
from histools.audit.timeline import NOT_STATED, TABLE_BREAKS_UP_AFTER, Timeline, groups_of
from histools.core.findings import Severity
from histools.core.money import pretty
from histools.core.text import counted
from histools.stats.facts import Ints, Mask

# A missing stud hand costs everyone an ante, but for the few who sat out or won it back.
_MOVED_FOR_EACH_UNMOVED = 3


class _Break(NamedTuple):
    severity: Severity
    evidence: str
    other_causes: str


class _Found(NamedTuple):
    carries: list[Carry]
    kind: _Break

    def is_undone_by(self, other: "_Found") -> bool:
        """As when one hand's stacks are mistyped, and the next hand's are right again."""
        changes, back = ({c.player: c.change for c in each.carries} for each in (self, other))
        is_next = other.carries[0].earlier == self.carries[0].later
        return is_next and changes == {player: -change for player, change in back.items()}


_UNRECORDED = "chips bought, cashed out or paid as a fee without a record"
_PROVEN = _Break(
    "error",
    "The numbers show that no hand lies between.",
    f"A mistyped stack or hand number, or {_UNRECORDED}.",
)
_UNSURE = _Break(
    "warning",
    _PROVEN.evidence,
    "A rebuy or a new entry that is not on record, or another player in the seat.",
)
_UNPROVEN = _Break(
    "warning",
    "The other stacks do not look as if a hand were missing, but nothing proves it.",
    f"A missing hand, a player who left and bought in again, or {_UNRECORDED}.",
)
_NOT_CONSERVED = _Break(
    "warning",
    "Hands may be missing, but the same players now hold another total.",
    f"A player who came and went in the missing hands, or {_UNRECORDED}.",
)
_MOVED = _Break(
    "warning", "They were moved to another table.", f"A missing hand, or {_UNRECORDED}."
)

_WHY_NOT = {
    "unknown": "{} could not be followed: the hand before was illegal, or a stack or a result is "
    "not on record.",
    "top-up": "{} rose between hands of a cash game, as after a top-up that the history does not "
    "mention. A stack raised by fraud would look the same.",
    "rebuy": "{} rose by a round amount in a tournament that sells chips, as after a rebuy.",
    "missing": "{} changed as if a hand were missing from the history.",
    "seat": "{} differed where somebody had changed seats, or may have taken an anonymous one.",
}


def check_stacks(timeline: Timeline, links: Links, chosen: Mask) -> Part:
    """A break is reported with the later of its two hands."""
    return _Stacks(timeline, links, chosen).check()


class _Stacks:
    def __init__(self, timeline: Timeline, links: Links, chosen: Mask) -> None:
        self.timeline, self.seats, self.links, self.chosen = timeline, timeline.seats, links, chosen
        self.carries, self.in_tournament = Carries(timeline), timeline["tournament"]
        hands = timeline.hands
        has_others = hands["mixed"] | (hands["verdict"] == "")
        self.is_mixed = hands["table"].isin(hands["table"][has_others]).to_numpy()
        self.not_checked: Counter[str] = Counter()

    def check(self) -> Part:
        seats, between = self.seats, self.carries.between
        before, after = self._stayers()
        hand = seats.hand[after]
        is_known = seats.ends_known[before] & seats.starts_known[after]
        change = (seats.stack[after] - seats.stack[before] - seats.net[before]) * is_known
        is_compared, in_tournament = self.links.may_be_next[hand], self.in_tournament[hand]
        self.not_checked["unknown"] = int((is_compared & ~is_known).sum())
        rises = is_compared & (change > 0) & ~in_tournament
        for carry in map(between, before[rises], after[rises]):
            self.not_checked["top-up"] += not self.carries.bought(carry)

        breaks: list[_Found] = []
        odd = np.unique(hand[np.where(in_tournament, change != 0, is_compared & (change < 0))])
        for start, end in zip(*np.searchsorted(hand, [odd, odd + 1]), strict=True):
            breaks += self._judge(
                [between(before[i], after[i]) for i in range(start, end) if is_known[i]]
            )
        moves = self._moves()
        breaks += [_Found([carry], _MOVED) for carry in self._unexplained(moves)]
        findings = list(self._findings(breaks))
        compared = int((is_compared & is_known).sum()) + len(moves)
        return Part(findings, list(self._untested()), stacks_compared=compared)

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

    def _moves(self) -> list[Carry]:
        """Those who are moved in a tournament, where their first hand at the new table is sure."""
        timeline, seats, may_be_next = self.timeline, self.seats, self.links.may_be_next
        hands, time, table = timeline.hands, timeline["time"], timeline["table"]
        is_named = ((hands["tournament_id"] != "") | (hands["tournament_name"] != "")).to_numpy()
        event = groups_of(hands, ["site", "tournament_id", "tournament_name"])
        rows = np.flatnonzero((is_named & (time != NOT_STATED))[seats.hand] & ~seats.anonymous)
        hand = seats.hand[rows]
        rows = rows[np.lexsort([time[hand], seats.player[rows], event[hand]])]
        before, after = rows[:-1], rows[1:]
        old, new = seats.hand[before], seats.hand[after]
        moved = (seats.player[before] == seats.player[after]) & (event[old] == event[new])
        moved &= (table[old] != table[new]) & self.chosen[new]
        moved &= (time[new] > time[old]) & (time[new] - time[old] <= LONGEST_PAUSE)
        moved &= seats.ends_known[before] & seats.starts_known[after]
        # The owner's hands are all on record. Another's are if both tables' are.
        moved &= seats.owner[after] | (np.roll(may_be_next, -1)[old] & may_be_next[new])
        # A shootout's winners start afresh, and the knocked out may enter again.
        moved &= timeline["level"][new] >= timeline["level"][old]
        carries = map(self.carries.between, before[moved], after[moved])
        return [carry for carry in carries if carry.left]

    def _unexplained(self, carries: list[Carry]) -> list[Carry]:
        odd = [carry for carry in carries if not self.carries.is_explained(carry)]
        unsold = [carry for carry in odd if not self.carries.may_be_sold(carry.change, carry)]
        self.not_checked["rebuy"] += len(odd) - len(unsold)
        return unsold

    def _judge(self, carries: list[Carry]) -> Iterator[_Found]:
        """Of everyone who stays from one hand to the next."""
        hand, odd = carries[0].later, self._unexplained(carries)
        if not odd or self._is_new_game(carries):
            return
        is_next, skips = self.links.is_next[hand], self.links.skips[hand]
        is_whole = self._is_whole_table(carries)
        if skips or (not is_next and self._lacks_hand(carries, is_whole)):
            if self.in_tournament[hand] and is_whole and self._makes_chips(carries):
                yield _Found(odd, _NOT_CONSERVED)
            elif not skips:
                self.not_checked["missing"] += len(odd)
            return
        sure = [carry for carry in odd if self._is_same_player(carry, carries, is_whole)]
        self.not_checked["seat"] += len(odd) - len(sure)
        # Somebody who had no chips left can only have bought more.
        is_plain = any(carry.left and not self.seats.anonymous[carry.after] for carry in sure)
        if sure:
            yield _Found(sure, _UNPROVEN if not is_next else _PROVEN if is_plain else _UNSURE)

    def _is_whole_table(self, carries: list[Carry]) -> bool:
        """Whether nobody came, and nobody went who had chips."""
        earlier, later = map(self.timeline.seats_of, (carries[0].earlier, carries[0].later))
        with_chips = np.count_nonzero(self.seats.stack[earlier] + self.seats.net[earlier])
        nobody_went = sum(carry.left > 0 for carry in carries) == with_chips
        return bool(nobody_went and len(carries) == later.stop - later.start)

    def _is_new_game(self, carries: list[Carry]) -> bool:
        """Next week's tournament may go on with last week's name and numbers."""
        earlier, later = self.timeline["time"][[carries[0].earlier, carries[0].later]]
        return (
            abs(later - earlier) > TABLE_BREAKS_UP_AFTER and len({c.starts for c in carries}) == 1
        )

    def _lacks_hand(self, carries: list[Carry], is_whole: bool) -> bool:
        """Whether the stacks have moved as they would in a hand that is not on record."""
        seats, hand = self.seats, carries[0].earlier
        changes = [carry.change for carry in carries if carry.change]
        if len(changes) < 2 and is_whole:
            return False
        if self.is_mixed[hand] or self.timeline.value("ante_cents", hand) <= 0:
            # With blinds, most players can sit through a hand for nothing.
            return not is_whole or min(changes) < 0 < max(changes)
        # A history lacks the hands of a cash game that its owner sat out.
        may_rest = [
            seats.idle[carry.before]
            or seats.idle[carry.after]
            or (seats.owner[carry.after] and not self.in_tournament[hand])
            for carry in carries
            if not carry.change
        ]
        return may_rest.count(False) * _MOVED_FOR_EACH_UNMOVED <= len(changes)

    def _makes_chips(self, carries: list[Carry]) -> bool:
        """Missing hands move chips between the players, but leave their sum."""
        if any(self.carries.bought(carry) or not carry.left for carry in carries):
            return False
        made, leeway = sum(c.change for c in carries), sum(map(self.carries.leeway, carries))
        return abs(made) > leeway and not self.carries.may_be_sold(made, carries[0])

    def _is_same_player(self, carry: Carry, carries: list[Carry], is_whole: bool) -> bool:
        seats, is_cash = self.seats, not self.in_tournament[carry.later]
        if seats.anonymous[carry.after]:
            only_reseated = sorted(c.left for c in carries) == sorted(c.starts for c in carries)
            return is_whole and not (is_cash or only_reseated) and all(c.left for c in carries)
        # Whoever changes seats buys in anew. PHH may have no seats but the order of the players.
        has_moved = seats.seat[carry.before] != seats.seat[carry.after]
        return not (is_cash and has_moved and self.timeline.value("site", carry.later) != "phh")

    def _findings(self, breaks: list[_Found]) -> Iterator[AuditFinding]:
        waiting = breaks[::-1]
        while waiting:
            found = waiting.pop()
            finding = self._finding(*found)
            if waiting and found.is_undone_by(waiting[-1]):
                back = self._finding(*waiting.pop())
                finding = finding._replace(
                    severity="error" if back.severity == "error" else finding.severity,
                    hand_ids=(*finding.hand_ids, back.hand_ids[-1]),
                    labels=(*finding.labels, back.labels[-1]),
                    message=f"{finding.message} By hand {back.hand_ids[-1]} the change is undone, "
                    f"so it may be only hand {back.hand_ids[0]} that is wrong.",
                )
            yield finding

    def _finding(self, carries: list[Carry], kind: _Break) -> AuditFinding:
        timeline, rows = self.timeline, [carries[0].earlier, carries[0].later]
        earlier, later = map(timeline.hand_id, rows)
        currency = timeline.value("currency", rows[0])
        stacks = "; ".join(
            f"{timeline.players.names[c.player].player} ended with {pretty(c.left, currency)} and "
            f"starts with {pretty(c.starts, currency)} ({signed(c.change, currency)})"
            for c in carries
        )
        message = f"from hand {earlier} to hand {later}, {stacks}. {kind.evidence}"
        players = [carry.player for carry in carries]
        return timeline.finding(
            STACK_BREAK, kind.severity, rows, players, message, kind.other_causes
        )

    def _untested(self) -> Iterator[Untested]:
        is_first = np.diff(self.timeline["table"], prepend=-1) != 0
        for lacks, why in (
            (is_first, "the first on record at a table"),
            (~is_first & ~self.links.may_be_next, "after a pause, a gap or an unclear order"),
        ):
            if count := int((lacks & self.chosen).sum()):
                message = f"No stacks were followed into {counted(count, 'hand')}: {why}."
                yield Untested(STACK_BREAK, message)
        for reason, wording in _WHY_NOT.items():
            if count := self.not_checked[reason]:
                yield Untested(STACK_BREAK, wording.format(counted(count, "stack")))

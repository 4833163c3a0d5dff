"""What a typed action puts in. An amount is filled in only where the rules fix it."""

from histools.core.events import Act, Ante, Street
from histools.core.model import UNKNOWN_STACK, Hand
from histools.core.money import Money, pretty
from histools.formats.assembly.wagers import Wagers
from histools.formats.live import literals
from histools.formats.live.clauses import Clause, Word
from histools.formats.live.slips import MistakeError
from histools.rules.games import FIRST_STREET, OPEN_PAIR_STREET
from histools.rules.houses import HOUSES
from histools.rules.round import Round

HOUSE = HOUSES["live"]
# The kinds of clause that are a turn in the betting.
BY_ONE = ("brings_in", "opens", "completes", "bets", "raises")
BY_SEVERAL = ("folds", "passes", "checks", "calls")
ACTS = (*BY_ONE, *BY_SEVERAL, "enters", "all_in")


class Betting:
    """``reckoned`` has the stacks that earlier hands come to, for an all-in without an amount."""

    def __init__(self, hand: Hand, reckoned: dict[str, Money]) -> None:
        self._hand, self._reckoned = hand, reckoned
        self.reckoned_for: list[str] = []
        self.wagers = Wagers(hand)
        self.live = list(range(len(hand.seats)))
        self.antes = [Ante(player, 0) for player in self.live]
        for player, seat in enumerate(hand.seats):
            self._post(Ante(player, min(hand.stakes.ante or 0, seat.stack)))
        # Who has acted on this street.
        self.actors: list[int] = []
        self.round = self._new_round()

    def _new_round(self) -> Round:
        street = self.wagers.street
        stacks = [self.wagers.left(player) for player in range(len(self._hand.seats))]
        # Whether a pair is showing, and so allows the big bet, is for the referee to say.
        open_pair = street == OPEN_PAIR_STREET
        return Round(street, self._hand.stakes, HOUSE, stacks, self.live, open_pair)

    def begin_street(self, number: int) -> None:
        self.wagers.follow(Street(number))
        self.actors, self.round = [], self._new_round()

    @property
    def can_go_on(self) -> bool:
        """Whether two players still have cards and chips."""
        return len(self.round.active) > 1

    @property
    def is_answered(self) -> bool:
        return bool(self.actors) and self.round.is_over()

    def ante(self, player: int, clause: Clause) -> None:
        if self.wagers.street > FIRST_STREET or self.actors:
            raise MistakeError(clause.start, "the antes come before the betting")
        typed, is_all_in = literals.amount_in(clause), bool(clause.one("ALL_IN"))
        amount = self.antes[player].amount if typed is None else typed
        if word := clause.one("FOR_ALL"):
            amount = self._ante_for_all(typed, word)
        self._post(Ante(player, amount, is_all_in))
        if is_all_in:
            self._is_all_in(player)
        self.round = self._new_round()

    def _ante_for_all(self, typed: Money | None, word: Word) -> Money:
        """The hand's ante becomes the one for the table, as the referee expects of such a hand."""
        hand = self._hand
        due = (hand.stakes.ante or 0) * len(self.live)
        if typed == hand.stakes.ante:
            if "table" not in word.text.lower():
                cause = "that could be for each. Give the whole, as in 'antes 4 for the table'."
                raise MistakeError(word.place, cause)
            due = typed or 0
        hand.stakes = hand.stakes._replace(ante=due)
        for player in self.live:
            self._post(Ante(player, 0))
        return due if typed is None else typed

    def _post(self, ante: Ante) -> None:
        self.wagers.follow(Ante(ante.player, ante.amount - self.antes[ante.player].amount))
        self.antes[ante.player] = ante

    def _is_all_in(self, player: int) -> None:
        seat = self._hand.seats[player]
        if seat.stack == UNKNOWN_STACK:
            seat.stack = self.wagers.put_in[player]

    def act(self, player: int, clause: Clause) -> Act:
        act, round_ = self._read(player, clause), self.round
        if not self.actors:
            round_.start_at(player)
        self.actors.append(player)
        added = self.wagers.follow(act)
        total = self.wagers.on_street[player]
        if act.all_in:
            self._is_all_in(player)
            round_.stacks[player] = added
        if act.verb == "fold":
            round_.fold(player)
            self.live = [other for other in self.live if other != player]
        elif act.verb == "bring-in":
            round_.post_bring_in(player, total, self._hand.stakes.bring_in)
        elif act.verb == "bet":
            round_.wager(player, total)
        else:
            round_.call(player, added)
        return act

    def _meaning(self, player: int, clause: Clause) -> str:
        """Some words stand for one action or another, by what has gone before."""
        wagers = self.wagers
        if clause.kind == "opens":
            return "bets" if wagers.street > FIRST_STREET or wagers.high else "brings_in"
        if clause.kind == "enters":
            if wagers.street == FIRST_STREET and not wagers.high:
                return "brings_in"
            return "completes" if (literals.amount_in(clause) or 0) > wagers.high else "calls"
        if clause.kind == "passes":
            if wagers.on_street[player] >= wagers.high:
                cause = "with no bet to answer, a pass has two meanings. Write 'checks' or 'folds'."
                raise MistakeError(clause.start, cause)
            return "folds"
        return clause.kind

    def _read(self, player: int, clause: Clause) -> Act:
        kind, wagers = self._meaning(player, clause), self.wagers
        if kind in ("folds", "checks"):
            return Act(player, "fold" if kind == "folds" else "check")
        wager, high = wagers.on_street[player], wagers.high
        total, all_in = self._total(player, clause._replace(kind=kind)), bool(clause.one("ALL_IN"))
        is_unopened = wagers.street == FIRST_STREET and not high
        is_forced = is_unopened and total <= (self._hand.stakes.bring_in or 0)
        if kind == "brings_in" or (kind == "all_in" and is_forced):
            return Act(player, "bring-in", total, all_in)
        if kind == "calls" or (kind == "all_in" and total <= high):
            return Act(player, "call", total - wager, all_in)
        by = (
            literals.amount_in(clause, "by") or literals.amount_in(clause)
            if clause.one("to")
            else None
        )
        raises = None if clause.kind == "opens" else {"bets": False, "raises": True}.get(kind)
        return Act(player, "bet", total, all_in, by, raises)

    def _total(self, player: int, clause: Clause) -> Money:
        """The player's wager on this street, once this is done."""
        kind, wagers = clause.kind, self.wagers
        wager, high = wagers.on_street[player], wagers.high
        typed, to, by = (literals.amount_in(clause, name) for name in ("AMOUNT", "to", "by"))
        all_in = clause.one("ALL_IN")
        if to is not None or by is not None:
            return high + (by or 0) if to is None else to
        if typed is None and clause.one("BIG") and kind != "calls":
            return high + self._hand.stakes.big
        if typed is None and all_in and kind != "brings_in":
            return wager + self._left(player, clause)
        if typed is None:
            return min(self._usual(clause), wager + max(wagers.left(player), 0))
        if all_in:
            return wager + typed
        # People say what a call or a raise adds, or what it comes to.
        if kind == "calls":
            return high if typed == high else wager + typed
        is_increase = kind == "raises" and (typed <= high or high + typed == self._next_bet())
        return high + typed if is_increase else typed

    def _next_bet(self) -> Money:
        return self.round.targets(("level",))[0]

    def _usual(self, clause: Clause) -> Money:
        stakes, high, round_ = self._hand.stakes, self.wagers.high, self.round
        if clause.kind == "calls":
            if not high:
                raise MistakeError(clause.start, "there is no bet to call. Is one missing?")
            return max(high, round_.ceiling if stakes.bring_in else 0)
        if clause.kind == "brings_in":
            if stakes.bring_in is None:
                cause = "the heading lacks the bring-in. Add a line such as 'Bring-in: 2'."
                raise MistakeError(clause.start, cause)
            return stakes.bring_in
        # After an all-in for less, houses may count the next bet from different places.
        is_disputed = round_.high != round_.level and len({*round_.targets()}) > len(round_.sizes)
        if is_disputed or stakes.no_limit:
            cause = "the limits do not fix this amount. Give it, as in 'raises to 20'."
            raise MistakeError(clause.start, cause)
        return self._next_bet()

    def _left(self, player: int, clause: Clause) -> Money:
        hand, wagers = self._hand, self.wagers
        seat = hand.seats[player]
        if seat.stack != UNKNOWN_STACK:
            return max(wagers.left(player), 0)
        why = f"what {seat.name} has left is not known"
        if seat.name in self._reckoned:
            left = self._reckoned[seat.name] - wagers.put_in[player]
            most = wagers.high - wagers.on_street[player]
            most += 0 if clause.kind == "calls" else hand.stakes.big
            if left > 0 and (left <= most or hand.stakes.no_limit):
                self.reckoned_for.append(seat.name)
                return left
            why = f"the hands so far leave {seat.name} {pretty(left, hand.currency)} here"
        raise MistakeError(clause.start, f"{why}. Give the amount, as in 'all in for 3'.")

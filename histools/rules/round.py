"""One betting round: what each player may do, and what an action changes.

Asking is apart from doing. ``wager`` applies whatever it is given, so that the replay can go on
after an illegal action.
"""

from copy import copy

from histools.core.model import Stakes
from histools.core.money import Money
from histools.rules.houses import House
from histools.rules.turn_order import clockwise

_NO_CAP = 10**9


class Round:
    def __init__(
        self,
        street: int,
        stakes: Stakes,
        house: House,
        stacks: list[Money],
        live: list[int],
        open_pair: bool = False,
        dealt_in: int = 0,
    ) -> None:
        self._house = house
        self._no_limit = stakes.no_limit
        self.stacks = stacks
        self.wagers = [0] * len(stacks)
        # The players who have cards and chips, and those of them still to act, in turn.
        self.active = [player for player in live if stacks[player] > 0]
        self.waiting: list[int] = []
        # The sizes that a bet may have, smallest first.
        self.sizes: tuple[Money, ...] = (
            (stakes.small, stakes.big) if open_pair else (stakes.bet_on(street),)
        )
        self.high: Money = 0
        self.bring_in: Money = 0
        self.bettor: int | None = None
        # Full bets so far, and the wager at which the last one stood.
        self.bets = 0
        self.level: Money = 0
        # Where short all-ins add up to half a bet, houses count from either place.
        self.other_levels: tuple[Money, ...] = ()
        # Whether the last bet was a first step of under half a bet above the bring-in.
        self.short_step = False
        # The wager at each player's last action since the last full bet.
        self._answered: dict[int, Money] = {}
        # After a bring-in that may be short of the table's, the most that a call can be.
        self.ceiling: Money = 0
        self._most_bets = _NO_CAP if stakes.no_limit else house.cap or _NO_CAP
        if house.uncapped_heads_up != "never":
            players = dealt_in if house.uncapped_heads_up == "last-two" else len(live)
            if players == 2:
                self._most_bets = _NO_CAP

    def copy(self, stacks: list[Money]) -> "Round":
        """One that goes on by itself, taking its bets from these stacks."""
        other = copy(self)
        other.stacks, other.wagers = stacks, self.wagers[:]
        other.active, other.waiting = self.active[:], self.waiting[:]
        other._answered = self._answered.copy()
        return other

    def start_at(self, player: int) -> None:
        self.waiting = clockwise(self.active, player) if len(self.active) > 1 else []

    def is_over(self) -> bool:
        """Whether nobody has to act. The last player with chips need only answer a bet."""
        waiting = self.waiting
        return not waiting or (len(self.active) == 1 and self.wagers[waiting[0]] >= self.high)

    def owed(self, player: int) -> Money:
        return min(self.high - self.wagers[player], self.stacks[player])

    def calls(self, player: int) -> tuple[Money, Money]:
        """The least and the most that a call may add. They differ after a short bring-in."""
        owed = self.owed(player)
        if self.high >= self.ceiling:
            return owed, owed
        wager, stack = self.wagers[player], self.stacks[player]
        most = min(self.ceiling - wager, stack)
        # Nobody owes more than an opponent could match.
        least = max(owed, min(self._most_matched(player) - wager, most))
        return (least if self.bring_in == self.ceiling else owed), most

    def is_capped(self) -> bool:
        return self.bets >= self._most_bets

    def is_reopened(self, player: int) -> bool:
        answered = self._answered.get(player)
        return answered is None or 2 * (self.high - answered) >= self.sizes[0]

    def may_raise(self, player: int) -> bool:
        """Whether the player has a real choice to bet or raise."""
        if (
            len(self.active) < 2
            or self.bets >= self._most_bets
            or self.stacks[player] + self.wagers[player] <= self.high
        ):
            return False
        return player not in self._answered or self.is_reopened(player)

    def targets(self, rules: tuple[str, ...] | None = None) -> list[Money]:
        """The wagers that a full bet or raise may reach; in no-limit, the least one."""
        if self._no_limit:
            return [self.high + self.sizes[0] if self.bets else self.sizes[0]]
        levels = [self.level, *self.other_levels]
        if self.short_step:
            by_rule = {"level": levels, "bring-in": [self.bring_in]}
            levels = [level for rule in rules or self._house.short_step for level in by_rule[rule]]
        totals = (level + size for level in levels for size in self.sizes)
        return [total for total in totals if total > self.high] or [self.high + self.sizes[0]]

    def allows(self, player: int, total: Money, rules: tuple[str, ...] | None = None) -> bool:
        """Whether a bet or raise may have this size."""
        if total == self.level + self.sizes[0] and not (self.short_step or self._no_limit):
            return total > self.high
        targets = self.targets(rules)
        if total <= self.high:
            return False
        all_in = total == self.wagers[player] + self.stacks[player] or (
            self._house.covering_bets and total == self._most_matched(player)
        )
        if self._no_limit:
            return all_in or total >= targets[0]
        return total in targets or (all_in and total < max(targets))

    def post_bring_in(self, player: int, amount: Money, full: Money | None) -> None:
        """``full`` is the table's bring-in, if that is known."""
        if amount >= self.sizes[0]:
            self.wager(player, amount)
            return
        self._put(player, amount)
        self.high = self.bring_in = amount
        self._reopen_after(player)
        if self.stacks[player] <= 0:
            self.bring_in = max(amount, full or 0)
            self.ceiling = self.sizes[0] if full is None else self.bring_in

    def fold(self, player: int) -> None:
        if player in self.waiting:
            self.waiting.remove(player)
        if player in self.active:
            self.active.remove(player)
        is_heads_up = len(self.active) == 2
        if is_heads_up and self._house.uncapped_heads_up == "before-cap" and not self.is_capped():
            self._most_bets = _NO_CAP

    def call(self, player: int, added: Money) -> None:
        """A call, or a check if nothing is added."""
        if player in self.waiting:
            self.waiting.remove(player)
        if added:
            self._put(player, added)
            if self.high < self.ceiling:
                self.high = max(self.high, min(self.wagers[player], self.ceiling))
                if self.stacks[player] > 0:
                    # The first full call settles what the bring-in is.
                    self.bring_in = self.ceiling = self.high
        self._answered[player] = self.high

    def wager(self, player: int, total: Money) -> None:
        """A completion, bet or raise that brings the player's wager to ``total``."""
        size = self.sizes[0]
        step = total - self.high
        all_in = total - self.wagers[player] >= self.stacks[player]
        if not all_in or total - self.level in self.sizes:
            is_full = True
        else:
            is_full = step >= size if self._no_limit else 2 * step >= size
        self.short_step = self.bettor is None and 0 < self.bring_in < total and 2 * step < size
        if is_full:
            if self._no_limit:
                self.sizes = (max(size, step),)
            elif len(self.sizes) > 1 and self._is_big(total):
                self.sizes = self.sizes[1:]
            self.bets += 1
            self.level = total
            self.other_levels = ()
            self._answered = {}
        elif not self._no_limit and 2 * (total - self.level) >= size:
            self.other_levels += (total,)
            if self.bettor is None:
                self._answered = {}
        self._put(player, total - self.wagers[player])
        if total > self.high:
            self.high = total
        self._answered[player] = self.high
        self.bettor = player
        self.ceiling = 0
        self._reopen_after(player)

    def _reopen_after(self, player: int) -> None:
        """Everyone else with chips must now act, from this player's left."""
        self.waiting = waiting = clockwise(self.active, player)
        if waiting and waiting[0] == player:
            del waiting[0]

    def _most_matched(self, player: int) -> Money:
        rivals = (self.stacks[p] + self.wagers[p] for p in self.active if p != player)
        return max(rivals, default=0)

    def _is_big(self, total: Money) -> bool:
        return any(total - level == self.sizes[1] for level in (self.level, *self.other_levels))

    def _put(self, player: int, added: Money) -> None:
        self.wagers[player] += added
        self.stacks[player] -= added
        if self.stacks[player] <= 0 and player in self.active:
            self.active.remove(player)

"""One street's betting as its players meet it: who opens, and the actions to choose among."""

from collections.abc import Mapping
from copy import copy

from histools.core.cards import HIDDEN, Cards
from histools.core.money import Money
from histools.rules.games import FIRST_STREET
from histools.rules.observation import AGGRESSIVE, Action, Kind, Move, Setup
from histools.rules.round import Round
from histools.rules.turn_order import (
    best_boards,
    board_value,
    clockwise,
    has_open_pair,
    worst_card,
    worst_door,
)

_FOLD, _CHECK = Action("fold"), Action("check")


class Choices:
    """``boards`` are of those who are still in. Bets are taken from ``stacks`` in place."""

    def __init__(
        self, setup: Setup, street: int, stacks: list[Money], boards: Mapping[int, Cards]
    ) -> None:
        self._setup, self.street = setup, street
        game, house, live = setup.rules, setup.house, list(boards)
        known = {player: board for player, board in boards.items() if HIDDEN not in board}
        paired = has_open_pair(game, house, street, known.values(), len(live))
        dealt_in = len(setup.stacks) - len(setup.sat_out)
        self._round = Round(street, setup.stakes, house, stacks, live, paired, dealt_in)
        active = self._round.active
        leaders = self._leaders(known)
        # A board that is not known might be the one that leads, unless the deck's worst is showing.
        if street > FIRST_STREET or (worst_card(game),) not in known.values():
            leaders = [*leaders, *(player for player in live if player not in known)]
        # A bring-in that falls to a player with no chips passes on, and may be refused.
        self._may_pass = any(leader not in active for leader in leaders)
        # Who may act first, until somebody does. The house's usual choice is listed first.
        self.openers: tuple[int, ...] = ()
        if len(active) > 1:
            self.openers = tuple(dict.fromkeys(clockwise(active, p)[0] for p in leaders))
            if len(known) == len(live) or len(self.openers) == 1:
                self.open_with(self.openers[0])

    def _leaders(self, boards: Mapping[int, Cards]) -> list[int]:
        game = self._setup.rules
        if not boards:
            return []
        if self.street == FIRST_STREET:
            return [worst_door(game, boards)]
        values = {player: board_value(game, board) for player, board in boards.items()}
        return best_boards(game, self._setup.house, boards, values)

    def copy(self, stacks: list[Money]) -> "Choices":
        """One that goes on by itself, taking its bets from these stacks."""
        other = copy(self)
        other._round = self._round.copy(stacks)
        return other

    def open_with(self, player: int) -> None:
        self._round.start_at(player)

    @property
    def to_act(self) -> int | None:
        return None if self._round.is_over() else self._round.waiting[0]

    @property
    def is_over(self) -> bool:
        return not self.openers and self._round.is_over()

    @property
    def bets(self) -> int:
        return self._round.bets

    @property
    def behind(self) -> int:
        return max(len(self._round.waiting) - 1, 0)

    def legal(self, player: int) -> tuple[Action, ...]:
        """The real choices, as ``Observation.legal`` lists them."""
        round_ = self._round
        wager, stack = round_.wagers[player], round_.stacks[player]
        if self._is_forced:
            passive = min(self._setup.stakes.bring_in or 0, stack)
            actions = [_FOLD] * self._may_pass + [Action("bring-in", passive)] * (passive > 0)
        else:
            passive = self._calls(player)[0]
            actions = [_FOLD, Action("call", passive)] if passive else [_CHECK]
        if round_.may_raise(player):
            sizes = {min(target - wager, stack) for target in round_.targets()}
            if self._setup.stakes.no_limit:
                sizes.add(stack)
            actions += [Action(self._aggressive, size) for size in sorted(sizes) if size > passive]
        return tuple(actions)

    def allows(self, player: int, action: Action) -> bool:
        """More is allowed than is listed: a needless fold, or a size that the house also takes."""
        round_, (kind, added) = self._round, action
        if kind in AGGRESSIVE:
            return (
                kind == self._aggressive
                and added <= round_.stacks[player]
                and round_.may_raise(player)
                and round_.allows(player, round_.wagers[player] + added)
            )
        if self._is_forced:
            return action in self.legal(player)
        if kind == "call" and added:
            least, most = self._calls(player)
            return least <= added <= most
        return action == _FOLD or (action == _CHECK and not round_.owed(player))

    def take(self, player: int, action: Action) -> Move:
        """Apply whatever is given, so that a history can be followed through its faults."""
        round_, (kind, added) = self._round, action
        wager = round_.wagers[player] + added
        move = Move(self.street, player, kind, added, wager, self.bets, self.behind)
        if kind == "fold":
            round_.fold(player)
        elif kind == "bring-in":
            round_.post_bring_in(player, added, self._setup.stakes.bring_in)
        elif kind in AGGRESSIVE:
            round_.wager(player, wager)
        else:
            round_.call(player, added)
        self.openers = ()
        return move

    @property
    def _is_forced(self) -> bool:
        return self.street == FIRST_STREET and not self._round.high

    @property
    def _aggressive(self) -> Kind:
        if self.street == FIRST_STREET:
            return "raise" if self._round.bets else "complete"
        return "bet" if self._round.bettor is None else "raise"

    def _calls(self, player: int) -> tuple[Money, Money]:
        least, most = self._round.calls(player)
        is_short = self._setup.house.short_bring_in[0] == "short"
        return self._round.owed(player) if is_short else least, most

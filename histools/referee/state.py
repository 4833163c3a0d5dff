"""The state of a hand in play, and what an earlier fault has left in doubt."""

from operator import sub

from histools.core.cards import Card
from histools.core.events import Act, Ante, Award, Muck, Show
from histools.core.findings import Finding
from histools.core.model import Stakes
from histools.core.money import Money
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET, LAST_BOARD_STREET
from histools.rules.houses import HOUSES
from histools.rules.round import Round
from histools.rules.turn_order import leads_for_low

# Stands until the first street. Nobody is in it, so it is over and never changes.
_NO_ROUND = Round(FIRST_STREET, Stakes(), HOUSES["classic"], [], [])


class HandState:
    """After a fault, play goes on as the history has it, without reporting its consequences."""

    def __init__(self, replay: Replay, dealt: dict[int, dict[int, int]]) -> None:
        self.replay = replay
        self.hand = hand = replay.hand
        self.dealt = dealt
        self.starting_stacks = [seat.stack for seat in hand.seats]
        self.stacks = list(map(sub, self.starting_stacks, replay.antes))
        self.pot = sum(replay.antes)
        self.live = replay.live = replay.dealt_in[:]
        if hand.sat_out:
            self.live[:] = [player for player in self.live if player not in hand.sat_out]
        self.starters = len(self.live)
        self.rows = replay.step_rows
        replay.last_street = [FIRST_STREET] * len(hand.seats)
        self.street = FIRST_STREET - 1
        self.round = _NO_ROUND
        # Who acted first on this street.
        self.opener: int | None = None
        self.boards: dict[int, list[Card]] = {}
        self.values: dict[int, int] = {}
        self.leaders: list[int] = []
        # One fault of each kind is reported for each round.
        self.order_sound = True
        self.amounts_sound = True
        self.raises_sound = True
        self._misplaced_step = 0
        # Players whose presence is in doubt after a fault, and who raise no further ones.
        self.doubted: set[int] = set()
        # Once an amount is wrong, nobody's stack is certain from then on.
        self.stacks_sound = replay.money_sound
        self.fold_lines: dict[int, int] = {}
        self.numbers = [seat.number for seat in hand.seats]

    def amount_fault(self, finding: Finding | None) -> None:
        if finding is None:
            return
        # Two actions in the wrong order are also the wrong sizes for their places.
        misplaced = not self.order_sound and len(self.rows) <= self._misplaced_step + 1
        if self.amounts_sound and not (misplaced and finding.code.startswith("bet-size")):
            self.replay.add(finding)
        if finding.severity == "error":
            self.doubt_amounts()

    def doubt_amounts(self) -> None:
        self.amounts_sound = self.stacks_sound = self.replay.money_sound = False

    def order_fault(self, code: str, line: int, message: str) -> None:
        # Turns depend on who is all-in, which wrong amounts leave in doubt.
        in_doubt = not self.stacks_sound and code.startswith("turn-order") and self._has_all_in()
        if self.order_sound and not in_doubt:
            self.replay.report(code, line, message)
            self._misplaced_step = len(self.rows)
        self.order_sound = False

    def _has_all_in(self) -> bool:
        stated = (e.all_in for _, e in self.hand.events if isinstance(e, Act | Ante))
        return any(stated) or any(self.stacks[player] <= 0 for player in self.live)

    def put_in(self) -> list[Money]:
        return list(map(sub, self.starting_stacks, self.stacks))

    def is_in_mid_deal(self) -> bool:
        """Whether the history stops, as it may, before all have this street's cards."""
        if not self.hand.may_stop_early or self.street + 1 in self.dealt:
            return False
        is_shared = self.street > LAST_BOARD_STREET and self.replay.community is not None
        acts = sum(type(event) is Act for _, event in self.hand.events)
        is_unplayed = all(row[1] < self.street for row in self.rows) and len(self.rows) == acts
        is_unshown = not any(type(event) is Show for _, event in self.hand.events[-1:])
        is_dealt = is_shared or all(player in self.dealt[self.street] for player in self.live)
        return is_unplayed and is_unshown and not is_dealt

    def trails(self, player: int, bettor: int) -> bool | None:
        """Whether the player's board is worse than the bettor's, if both are known."""
        if bettor not in self.values or player not in self.values:
            return None
        return self.values[player] < self.values[bettor] and not leads_for_low(
            self.replay.game, self.boards[player], self.boards[bettor]
        )

    def next_action(self, player: int) -> int | None:
        """The line of the player's next action that is yet to be replayed."""
        acts = [(line, event) for line, event in self.hand.events if type(event) is Act]
        return next((n for n, act in acts[len(self.rows) :] if act.player == player), None)

    def is_dealt_after(self, player: int, street: int) -> bool:
        return any(later > street and player in dealt for later, dealt in self.dealt.items())

    def plays_on(self, player: int) -> bool:
        """Whether the rest of the history treats the player as still in the hand."""
        ending = (event for _, event in self.hand.events if isinstance(event, Show | Muck | Award))
        return (
            self.next_action(player) is not None
            or self.is_dealt_after(player, self.street)
            or any(event.player == player for event in ending)
        )

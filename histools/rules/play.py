"""The second pass over a hand: who is in, whose turn it is, and what each action does."""

from histools.cards import DECK, HIDDEN, NAMES, Card, spell
from histools.findings import Finding, Severity, has_error
from histools.model import Act, Ante, Award, Muck, Show, Stakes, Street
from histools.money import Money
from histools.rules import sizing
from histools.rules.betting import Round
from histools.rules.dealing import community_card
from histools.rules.games import LAST_BOARD_STREET
from histools.rules.houses import HOUSES
from histools.rules.opening import best_boards, clockwise, is_paired, worst_door
from histools.rules.result import Replay
from histools.text import listed

# Stands until the first street. Nobody is in it, so it is over and never changes.
_NO_ROUND = Round(0, Stakes(), HOUSES["classic"], [], [])


class Play:
    """Follows the streets and actions, and goes on after a fault as the history has it."""

    def __init__(self, replay: Replay, dealt: list[dict[int, int]]) -> None:
        self.replay = replay
        self.hand = hand = replay.hand
        self.dealt = dealt
        self.stacks = [seat.stack - a for seat, a in zip(hand.seats, replay.antes, strict=True)]
        self.pot = sum(replay.antes)
        self.live = replay.live = replay.dealt_in[:]
        self._rows = replay.step_rows
        replay.last_street = [0] * len(hand.seats)
        self.street = -1
        self.round = _NO_ROUND
        # Who acted first on this street.
        self.opener: int | None = None
        self.boards: dict[int, list[Card]] = {}
        self.values: dict[int, int] = {}
        self._leaders: list[int] = []
        # One fault of each kind is reported for each round.
        self.order_sound = True
        self._amounts_sound = True
        self._raises_sound = True
        self._misplaced_step = 0
        # Players whose presence is in doubt after a fault, and who raise no further ones.
        self._doubted: set[int] = set()
        # Once an amount is wrong, nobody's stack is certain from then on.
        self._stacks_sound = replay.money_sound
        self._fold_lines: dict[int, int] = {}
        self._numbers = [seat.number for seat in hand.seats]

    # Streets

    def begin_street(self, line: int, event: Street) -> None:
        replay, live = self.replay, self.live
        if self.round.waiting:
            self.end_round(line)
        self.street = street = event.number
        if list(self.dealt[street]) != live:
            self._check_who_is_dealt(line)
        if len(live) < 2 and street and not self._doubted:
            name = replay.game.streets[street]
            replay.report("cards/wrong-streets", line, f"{name} street is dealt to a finished hand")
            self._doubted.update(replay.dealt_in)
        if street > LAST_BOARD_STREET or event.community is not None:
            self._check_community(line, event.community)
        last_street = replay.last_street
        for player in live:
            last_street[player] = street

        self._rank_boards()
        open_pair = (
            street == 1
            and replay.game.open_pair
            and replay.house.open_pair
            and (len(self.boards) < len(live) or any(map(is_paired, self.boards.values())))
        )
        self.round = Round(
            street,
            self.hand.stakes,
            replay.house,
            self.stacks,
            live,
            open_pair,
            len(replay.dealt_in),
        )
        leader = self._leaders[0] if self._leaders else 0
        replay.leaders.append(leader if len(self.boards) == len(live) else None)
        self.round.start_at(leader)
        if len(self.round.active) < 2 <= len(live) and replay.all_in_street is None:
            replay.all_in_street = max(street - 1, 0)
        self.opener = None
        self.order_sound = self._amounts_sound = self._raises_sound = True

    def end_round(self, line: int) -> None:
        round_ = self.round
        if round_.is_over() or len(self.live) < 2:
            return
        missing = [player for player in round_.waiting if player not in self._doubted]
        # Nobody need answer a bet that should not have been made.
        excused = not (self._amounts_sound and self._raises_sound) and has_error(
            self.replay.findings
        )
        if missing and not excused:
            names = listed(map(self.replay.name, missing))
            street = self.replay.game.streets[self.street]
            message = f"{street} street ends with {names} still to act"
            self._order_fault("turn-order/missing-action", line, message)
        self.order_sound = False
        for player in round_.waiting:
            self._doubted.add(player)
            if len(self.live) > 1 and not self._plays_on(player):
                self.live.remove(player)
            if round_.owed(player):
                self.replay.money_sound = self._stacks_sound = False
        round_.waiting = []

    def _rank_boards(self) -> None:
        """Rank the boards that are known, and find whom they ask to act first."""
        replay, street = self.replay, self.street
        size = street + 1 if street < LAST_BOARD_STREET else LAST_BOARD_STREET + 1
        dealt, rank = replay.boards, replay.game.rankings[0]
        boards = self.boards = {}
        values = self.values = {}
        for player in self.live if replay.cards_sound else ():
            board = dealt[player][:size]
            if len(board) == size and HIDDEN not in board:
                boards[player] = board
                if street:
                    values[player] = rank(board)
        if not boards:
            self._leaders = []
        elif street:
            self._leaders = best_boards(replay.game, replay.house, boards, values)
        else:
            self._leaders = [worst_door(replay.game, boards)]

    def _check_who_is_dealt(self, line: int) -> None:
        replay, dealt = self.replay, self.dealt[self.street]
        street = replay.game.streets[self.street]
        for player, deal_line in dealt.items():
            if player in self.live:
                continue
            if (later := self._next_action(player)) is not None:
                self._readmit(later, player)
            elif player not in self._doubted:
                message = f"{replay.name(player)} is dealt {street} street, but is out of the hand"
                replay.report("cards/wrong-count", deal_line, message)
                self._doubted.add(player)
        if self.hand.records_boards and self.street <= LAST_BOARD_STREET:
            missing = [p for p in self.live if p not in dealt and p not in self._doubted]
            if missing and len(self.live) > 1:
                message = f"{listed(map(replay.name, missing))} should be dealt {street} street"
                replay.report("cards/wrong-count", line, message)
                self._doubted.update(missing)
                for player in missing:
                    if len(self.live) > 1 and not self._plays_on(player):
                        self.live.remove(player)
                        replay.money_sound = False

    def _check_community(self, line: int, card: Card | None) -> None:
        replay, live = self.replay, self.live
        dealt = replay.game.cards_by(0) * len(replay.dealt_in) + sum(replay.last_street)
        required, permitted = community_card(dealt, len(live))
        if card is None and not required:
            return
        left = f"{len(DECK) - dealt} cards are left for {len(live)} players"
        if card is None:
            replay.report("cards/community", line, f"no community card is dealt, but only {left}")
        elif not (permitted and self.street > LAST_BOARD_STREET):
            replay.report("cards/community", line, f"{NAMES[card]} is dealt for all, but {left}")
        elif dealt_to := self.dealt[self.street]:
            message = "a player is dealt a last card as well as the community card"
            replay.report("cards/community", min(dealt_to.values()), message)

    # Actions

    def act(self, line: int, act: Act) -> None:
        player, verb, round_ = act.player, act.verb, self.round
        if self.opener is None:
            self._check_opener(line, act)
        elif not round_.waiting or round_.waiting[0] != player:
            self._check_turn(line, act)

        stack, wager, bettor = self.stacks[player], round_.wagers[player], round_.bettor
        to_call = round_.high - wager
        if to_call > stack:
            to_call = stack
        bets, behind, live = round_.bets, len(round_.waiting) - 1, len(self.live)
        can_raise = round_.may_raise(player)
        forced = not (round_.high or self.street)
        if forced and verb != "bring-in" and verb != "bet":
            self._check_skipped_bring_in(line, act)
        trails = None
        if bettor is not None:
            if bettor in self.values and player in self.values:
                trails = self.values[player] < self.values[bettor]
            bettor = self._numbers[bettor]

        if verb == "fold":
            action, added = "fold", 0
            if not (to_call or forced):
                self._note_needless_fold(line, player)
            round_.fold(player)
            if live > 1 and player in self.live:
                self.live.remove(player)
                self._fold_lines[player] = line
        else:
            if verb == "call" or verb == "check":
                is_plain = act.amount == to_call and not round_.ceiling
                added = to_call if is_plain else self._check_call(line, act)
                action = "call" if added else "check"
                round_.call(player, added)
            else:
                added = (act.amount or 0) - wager
                action = self._wager(line, act, forced, can_raise)
            if (added > stack or act.all_in) and self._stacks_sound:
                self._amount_fault(sizing.check_stack(self.replay, line, act, stack, added))

        self._rows.append(
            (
                line, self.street, self._numbers[player], action, added, wager + added, to_call,
                self.pot, stack, bets, bettor, live, behind, forced, can_raise, trails,
            )
        )  # fmt: skip
        self.pot += added

    def _note_needless_fold(self, line: int, player: int) -> None:
        if self.order_sound:
            message = f"{self.replay.name(player)} folds with nothing to call"
            self.replay.report("turn-order/needless-fold", line, message, "note")

    def _check_call(self, line: int, act: Act) -> Money:
        """For a call that is not simply what is owed. Returns what it adds."""
        round_, player, added = self.round, act.player, act.amount
        if added is None:
            return round_.calls(player)[1]
        # Matching the bet with chips that are not there is a fault of the stack, not the size.
        matches = added == round_.high - round_.wagers[player] and not round_.ceiling
        if not matches and (self._stacks_sound or not act.all_in):
            self._amount_fault(sizing.check_call(self.replay, round_, line, player, added))
        return added

    def _wager(self, line: int, act: Act, forced: bool, can_raise: bool) -> str:
        """Apply a bring-in, bet or raise, and say which it was."""
        round_, replay, player, total = self.round, self.replay, act.player, act.amount or 0
        stakes = self.hand.stakes
        if act.verb == "bring-in" and forced:
            self._amount_fault(
                sizing.check_bring_in(replay, line, player, self.stacks[player], total)
            )
            # A bring-in of the whole small bet is a choice, unless the table allows no less.
            chosen = total >= stakes.small and stakes.bring_in != stakes.small
            round_.post_bring_in(player, total, stakes.bring_in)
            return "complete" if chosen else "bring-in"
        if act.verb == "bring-in":
            message = f"{replay.name(player)} brings in, but the betting has already begun"
            self._amount_fault(Finding("bring-in/misplaced", "error", line, message))
        elif self._stacks_sound or not act.all_in:
            self._amount_fault(sizing.check_bet(replay, round_, line, act, self.street))
        if not can_raise and self._raises_sound and self._amounts_sound and self.order_sound:
            fault = sizing.check_right_to_raise(replay, round_, line, player)
            if fault:
                replay.add(fault)
                self._raises_sound = False
        if self.street:
            action = "bet" if round_.bettor is None else "raise"
        else:
            action = "raise" if round_.bets else "complete"
        round_.wager(player, total)
        return action

    def _amount_fault(self, finding: Finding | None) -> None:
        if finding is None:
            return
        # Two actions in the wrong order are also the wrong sizes for their places.
        misplaced = not self.order_sound and len(self._rows) <= self._misplaced_step + 1
        if self._amounts_sound and not (misplaced and finding.code.startswith("bet-size")):
            self.replay.add(finding)
        if finding.severity == "error":
            self._amounts_sound = self._stacks_sound = self.replay.money_sound = False

    # Turns

    def _check_opener(self, line: int, act: Act) -> None:
        replay, round_ = self.replay, self.round
        self.opener = player = act.player
        if round_.waiting and round_.waiting[0] == player and replay.leaders[-1] is not None:
            return
        leaders, active = self._leaders, round_.active
        if len(active) < 2 or player not in active:
            self._check_turn(line, act)
            return
        if len(self.boards) == len(self.live):
            if player not in leaders:
                rightful = [clockwise(active, leader)[0] for leader in leaders]
                if player not in rightful:
                    self._wrong_opener(line, player, rightful[0])
                    return
        elif self._is_outranked(player):
            self._wrong_opener(line, player, leaders[0])
            return
        elif replay.cards_sound:
            code = "turn-order/unverified" if self.street else "bring-in/unverified"
            what = "who opens and the open pair" if self.street else "who brings in"
            replay.note_once(code, line, f"up-cards are missing, so {what} cannot be checked")
        if round_.waiting[0] != player:
            round_.start_at(player)

    def _is_outranked(self, player: int) -> bool:
        """Whether a known board proves the opener wrong, though other boards are hidden."""
        nobody_all_in = len(self.round.active) == len(self.live)
        if player not in self.boards or player in self._leaders or not nobody_all_in:
            return False
        return self.street == 0 or self.values[player] < self.values[self._leaders[0]]

    def _wrong_opener(self, line: int, player: int, rightful: int) -> None:
        replay, boards, leader = self.replay, self.boards, self._leaders[0]
        self.round.start_at(player)
        if self._doubted & {player, rightful, leader}:
            return
        severity: Severity = "error"
        if self.street == 0:
            code, does = "bring-in/wrong-player", "brings in"
            reason = f"the {'highest' if replay.game.lowball else 'lowest'} card"
        else:
            code, does, reason = "turn-order/wrong-opener", "opens", "the best board"
            if self.values[player] == self.values[leader]:
                reason = "an equal board and wins the tie"
            with_chips = {p: self.values[p] for p in self.round.active if p in self.values}
            if leader != rightful and with_chips[player] == max(with_chips.values()):
                severity = "warning"
        message = (
            f"{replay.name(player)} {does} with {spell(boards[player])}, "
            f"but {replay.name(leader)} shows {reason}, {spell(boards[leader])}"
        )
        if leader != rightful:
            message += f", and is all-in, so the turn passes clockwise to {replay.name(rightful)}"
        if severity == "error":
            self._order_fault(code, line, message)
        elif self._stacks_sound:
            replay.report(code, line, message, severity)

    def _check_skipped_bring_in(self, line: int, act: Act) -> None:
        """The first street is without a bet so far, and this action is none."""
        round_ = self.round
        all_in = len(round_.active) + len(self._fold_lines) < len(self.replay.dealt_in)
        known = len(self.boards) == len(self.replay.dealt_in)
        passed_on = self._leaders[0] not in round_.active if known else all_in
        if len(round_.active) < 2 or (act.verb == "fold" and passed_on and all_in):
            return
        message = f"{self.replay.name(act.player)} {act.verb}s, but nobody has brought in"
        self._order_fault("bring-in/missing", line, message)
        # Later calls answer a bring-in that the history lacks.
        self._amounts_sound = self._stacks_sound = self.replay.money_sound = False

    def _check_turn(self, line: int, act: Act) -> None:
        """Somebody acts who is not next."""
        replay, round_, player = self.replay, self.round, act.player
        name = replay.name(player)
        if player not in self.live:
            self._readmit(line, player)
        elif self.stacks[player] <= 0:
            if self._stacks_sound and act.verb in ("fold", "check"):
                self._order_fault("stack/exceeded", line, f"{name} {act.verb}s, but is all-in")
            elif self._stacks_sound:
                message = f"{name} acts, but is already all-in"
                self._amount_fault(Finding("stack/exceeded", "error", line, message))
        elif round_.waiting:
            due = round_.waiting[0]
            if due not in self._doubted and player not in self._doubted:
                message = f"{name} acts, but it is {replay.name(due)}'s turn"
                self._order_fault("turn-order/out-of-turn", line, message)
        elif len(round_.active) == 1 and act.verb == "check" and len(self.live) > 1:
            message = f"{name} checks, though every opponent is all-in"
            replay.report("turn-order/round-over", line, message, "warning")
        elif player not in self._doubted:
            message = f"{name} acts, but the round is already complete"
            self._order_fault("turn-order/round-over", line, message)
            if act.amount:
                self._amounts_sound = self._stacks_sound = replay.money_sound = False

    def _readmit(self, line: int, player: int) -> None:
        """A player acts after folding. If they play on, the hand is followed as if they had not."""
        if player not in self._doubted:
            folded = self._fold_lines.get(player)
            message = f"{self.replay.name(player)} acts after folding on line {folded}"
            self.replay.report("turn-order/after-fold", line, message)
        self._doubted.add(player)
        self.order_sound = self._amounts_sound = False
        self._stacks_sound = self.replay.money_sound = False
        if any(player in dealt for dealt in self.dealt[self.replay.last_street[player] + 1 :]):
            self.live.append(player)
            self.live.sort()

    def _order_fault(self, code: str, line: int, message: str) -> None:
        # Turns depend on who is all-in, which wrong amounts leave in doubt.
        in_doubt = not self._stacks_sound and code.startswith("turn-order") and self._has_all_in()
        if self.order_sound and not in_doubt:
            self.replay.report(code, line, message)
            self._misplaced_step = len(self._rows)
        self.order_sound = False

    def _has_all_in(self) -> bool:
        stated = (e.all_in for _, e in self.hand.events if isinstance(e, Act | Ante))
        return any(stated) or any(self.stacks[player] <= 0 for player in self.live)

    def _next_action(self, player: int) -> int | None:
        """The line of the player's next action that is yet to be replayed."""
        acts = [(line, event) for line, event in self.hand.events if type(event) is Act]
        return next((n for n, act in acts[len(self._rows) :] if act.player == player), None)

    def _plays_on(self, player: int) -> bool:
        """Whether the rest of the history treats the player as still in the hand."""
        ending = (event for _, event in self.hand.events if isinstance(event, Show | Muck | Award))
        return (
            self._next_action(player) is not None
            or any(player in dealt for dealt in self.dealt[self.street + 1 :])
            or any(event.player == player for event in ending)
        )

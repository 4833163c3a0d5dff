"""Taking one action: check it, apply it, and record the step."""

from histools.core.events import Act
from histools.core.findings import Finding
from histools.core.money import Money
from histools.referee import sizes, turns
from histools.referee.state import HandState
from histools.rules.games import FIRST_STREET


def take_action(state: HandState, line: int, act: Act) -> None:
    player, verb, round_ = act.player, act.verb, state.round
    if state.opener is None:
        turns.check_opener(state, line, act)
    elif not round_.waiting or round_.waiting[0] != player:
        turns.check_turn(state, line, act)

    stack, wager, bettor = state.stacks[player], round_.wagers[player], round_.bettor
    to_call = round_.high - wager
    if to_call > stack:
        to_call = stack
    bets, behind, live = round_.bets, len(round_.waiting) - 1, len(state.live)
    can_raise = round_.may_raise(player)
    forced = state.street == FIRST_STREET and not round_.high
    if forced and verb != "bring-in" and verb != "bet":
        turns.check_skipped_bring_in(state, line, act)
    trails = None
    if bettor is not None:
        trails = state.trails(player, bettor) if state.values else None
        bettor = state.numbers[bettor]

    if verb == "fold":
        action, added = "fold", 0
        if not (to_call or forced):
            _note_needless_fold(state, line, player)
        round_.fold(player)
        if live > 1 and player in state.live:
            state.live.remove(player)
            state.fold_lines[player] = line
    else:
        if verb == "call" or verb == "check":
            is_plain = act.amount == to_call and not round_.ceiling
            added = to_call if is_plain else _check_call(state, line, act)
            action = "call" if added else "check"
            round_.call(player, added)
        else:
            added = (act.amount or 0) - wager
            action = _wager(state, line, act, forced, can_raise)
        if added < 0:
            message = f"{state.replay.name(player)} puts in less than nothing"
            state.amount_fault(Finding("amount/negative", "error", line, message))
        if (added > stack or act.all_in) and state.stacks_sound:
            state.amount_fault(sizes.check_stack(state.replay, line, act, stack, added))

    state.rows.append(
        (
            line, state.street, state.numbers[player], action, added, wager + added, to_call,
            state.pot, stack, bets, bettor, live, behind, forced, can_raise, trails,
        )
    )  # fmt: skip
    state.pot += added


def _note_needless_fold(state: HandState, line: int, player: int) -> None:
    if state.order_sound:
        message = f"{state.replay.name(player)} folds with nothing to call"
        state.replay.report("turn-order/needless-fold", line, message, "note")


def _check_verb(state: HandState, line: int, act: Act) -> None:
    """Either word passes after less than a full bet, and so on all of the first street."""
    high, name = state.round.high, state.replay.name(act.player)
    if act.raises and not high:
        message = f"{name} is said to raise, but nobody has bet"
    elif not act.raises and high >= state.round.sizes[0]:
        message = f"{name} is said to bet, but faces a bet of {state.replay.money(high)}"
    else:
        return
    state.replay.report("record/summary-differs", line, message, "warning")


def _check_call(state: HandState, line: int, act: Act) -> Money:
    """For a call that is not simply what is owed. Returns what it adds."""
    round_, player, added = state.round, act.player, act.amount
    if added is None:
        return round_.calls(player)[1]
    # Matching the bet with chips that are not there is a fault of the stack, not the size.
    matches = added == round_.high - round_.wagers[player] and not round_.ceiling
    if not matches and (state.stacks_sound or not act.all_in):
        state.amount_fault(sizes.check_call(state.replay, round_, line, player, added))
    return added


def _wager(state: HandState, line: int, act: Act, forced: bool, can_raise: bool) -> str:
    """Apply a bring-in, bet or raise, and say which it was."""
    round_, replay, player, total = state.round, state.replay, act.player, act.amount or 0
    stakes = state.hand.stakes
    if len(state.live) < 2 and not state.doubted:
        message = f"{replay.name(player)} bets, but everyone else has folded"
        state.order_fault("turn-order/round-over", line, message)
    if act.verb == "bring-in" and forced:
        state.amount_fault(sizes.check_bring_in(replay, line, player, state.stacks[player], total))
        # A bring-in of the whole small bet is a choice, unless the table allows no less.
        chosen = total >= stakes.small and stakes.bring_in != stakes.small
        round_.post_bring_in(player, total, stakes.bring_in)
        return "complete" if chosen else "bring-in"
    if act.verb == "bring-in":
        message = f"{replay.name(player)} brings in, but the betting has already begun"
        state.amount_fault(Finding("bring-in/misplaced", "error", line, message))
    elif state.stacks_sound or not act.all_in:
        state.amount_fault(sizes.check_bet(replay, round_, line, act, state.street))
    if not can_raise and state.raises_sound and state.amounts_sound and state.order_sound:
        fault = sizes.check_right_to_raise(replay, round_, line, player)
        if fault:
            replay.add(fault)
            state.raises_sound = False
    if state.street > FIRST_STREET:
        action = "bet" if round_.bettor is None else "raise"
        if act.raises is not None and state.order_sound and state.amounts_sound:
            _check_verb(state, line, act)
    else:
        action = "raise" if round_.bets else "complete"
    round_.wager(player, total)
    return action

"""Checks of whose turn it is."""

from histools.core.cards import spell
from histools.core.events import Act
from histools.core.findings import Finding, Severity
from histools.referee.state import HandState
from histools.rules.games import FIRST_STREET
from histools.rules.turn_order import clockwise


def check_opener(state: HandState, line: int, act: Act) -> None:
    replay, round_ = state.replay, state.round
    state.opener = player = act.player
    if round_.waiting and round_.waiting[0] == player and replay.leaders[-1] is not None:
        return
    leaders, active = state.leaders, round_.active
    if len(active) < 2 or player not in active:
        check_turn(state, line, act)
        return
    if len(state.boards) == len(state.live):
        if player not in leaders:
            rightful = [clockwise(active, leader)[0] for leader in leaders]
            if player not in rightful:
                _wrong_opener(state, line, player, rightful[0])
                return
    elif _is_outranked(state, player):
        _wrong_opener(state, line, player, leaders[0])
        return
    elif replay.cards_sound:
        is_first = state.street == FIRST_STREET
        code = "bring-in/unverified" if is_first else "turn-order/unverified"
        what = "who brings in" if is_first else "who opens and the open pair"
        replay.report_once(code, line, f"up-cards are missing, so {what} cannot be checked")
    if round_.waiting[0] != player:
        round_.start_at(player)


def _is_outranked(state: HandState, player: int) -> bool:
    """Whether a known board proves the opener wrong, though other boards are hidden."""
    nobody_all_in = len(state.round.active) == len(state.live)
    if player not in state.boards or player in state.leaders or not nobody_all_in:
        return False
    return state.street == FIRST_STREET or state.values[player] < state.values[state.leaders[0]]


def _wrong_opener(state: HandState, line: int, player: int, rightful: int) -> None:
    replay, boards, leader = state.replay, state.boards, state.leaders[0]
    state.round.start_at(player)
    if state.doubted & {player, rightful, leader}:
        return
    severity: Severity = "error"
    if state.street == FIRST_STREET:
        code, does = "bring-in/wrong-player", "brings in"
        reason = f"the {'highest' if replay.game.lowball else 'lowest'} card"
    else:
        code, does, reason = "turn-order/wrong-opener", "opens", "the best board"
        if state.values[player] == state.values[leader]:
            reason = "an equal board and wins the tie"
        with_chips = {p: state.values[p] for p in state.round.active if p in state.values}
        if leader != rightful and with_chips[player] == max(with_chips.values()):
            severity = "warning"
    message = (
        f"{replay.name(player)} {does} with {spell(boards[player])}, "
        f"but {replay.name(leader)} shows {reason}, {spell(boards[leader])}"
    )
    if leader != rightful:
        message += f", and is all-in, so the turn passes clockwise to {replay.name(rightful)}"
    if severity == "error":
        state.order_fault(code, line, message)
    elif state.stacks_sound:
        replay.report(code, line, message, severity)


def check_skipped_bring_in(state: HandState, line: int, act: Act) -> None:
    """The first street is without a bet so far, and this action is none."""
    round_ = state.round
    all_in = len(round_.active) + len(state.fold_lines) < state.starters
    known = len(state.boards) == state.starters
    passed_on = state.leaders[0] not in round_.active if known else all_in
    if len(round_.active) < 2 or (act.verb == "fold" and passed_on and all_in):
        return
    message = f"{state.replay.name(act.player)} {act.verb}s, but nobody has brought in"
    state.order_fault("bring-in/missing", line, message)
    # Later calls answer a bring-in that the history lacks.
    state.doubt_amounts()


def check_turn(state: HandState, line: int, act: Act) -> None:
    """Somebody acts who is not next."""
    replay, round_, player = state.replay, state.round, act.player
    name = replay.name(player)
    if player not in state.live:
        readmit(state, line, player)
    elif state.stacks[player] <= 0:
        if state.stacks_sound and act.verb in ("fold", "check"):
            state.order_fault("stack/exceeded", line, f"{name} {act.verb}s, but is all-in")
        elif state.stacks_sound:
            message = f"{name} acts, but is already all-in"
            state.amount_fault(Finding("stack/exceeded", "error", line, message))
    elif round_.waiting:
        due = round_.waiting[0]
        if due not in state.doubted and player not in state.doubted:
            message = f"{name} acts, but it is {replay.name(due)}'s turn"
            state.order_fault("turn-order/out-of-turn", line, message)
    elif len(round_.active) == 1 and act.verb == "check" and len(state.live) > 1:
        message = f"{name} checks, though every opponent is all-in"
        replay.report("turn-order/round-over", line, message, "warning")
    elif player not in state.doubted:
        message = f"{name} acts, but the round is already complete"
        state.order_fault("turn-order/round-over", line, message)
        if act.amount:
            state.doubt_amounts()


def readmit(state: HandState, line: int, player: int) -> None:
    """A player acts after folding. If they play on, the hand is followed as if they had not."""
    if player not in state.doubted:
        folded = state.fold_lines.get(player)
        message = f"{state.replay.name(player)} acts after folding on line {folded}"
        state.replay.report("turn-order/after-fold", line, message)
    state.doubted.add(player)
    state.order_sound = False
    state.doubt_amounts()
    if state.is_dealt_after(player, state.replay.last_street[player]):
        state.live.append(player)
        state.live.sort()

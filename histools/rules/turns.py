"""Checks of whose turn it is."""

from histools.cards import spell
from histools.findings import Finding, Severity
from histools.model import Act
from histools.rules.opening import clockwise
from histools.rules.table import Table


def check_opener(table: Table, line: int, act: Act) -> None:
    replay, round_ = table.replay, table.round
    table.opener = player = act.player
    if round_.waiting and round_.waiting[0] == player and replay.leaders[-1] is not None:
        return
    leaders, active = table.leaders, round_.active
    if len(active) < 2 or player not in active:
        check_turn(table, line, act)
        return
    if len(table.boards) == len(table.live):
        if player not in leaders:
            rightful = [clockwise(active, leader)[0] for leader in leaders]
            if player not in rightful:
                _wrong_opener(table, line, player, rightful[0])
                return
    elif _is_outranked(table, player):
        _wrong_opener(table, line, player, leaders[0])
        return
    elif replay.cards_sound:
        code = "turn-order/unverified" if table.street else "bring-in/unverified"
        what = "who opens and the open pair" if table.street else "who brings in"
        replay.note_once(code, line, f"up-cards are missing, so {what} cannot be checked")
    if round_.waiting[0] != player:
        round_.start_at(player)


def _is_outranked(table: Table, player: int) -> bool:
    """Whether a known board proves the opener wrong, though other boards are hidden."""
    nobody_all_in = len(table.round.active) == len(table.live)
    if player not in table.boards or player in table.leaders or not nobody_all_in:
        return False
    return table.street == 0 or table.values[player] < table.values[table.leaders[0]]


def _wrong_opener(table: Table, line: int, player: int, rightful: int) -> None:
    replay, boards, leader = table.replay, table.boards, table.leaders[0]
    table.round.start_at(player)
    if table.doubted & {player, rightful, leader}:
        return
    severity: Severity = "error"
    if table.street == 0:
        code, does = "bring-in/wrong-player", "brings in"
        reason = f"the {'highest' if replay.game.lowball else 'lowest'} card"
    else:
        code, does, reason = "turn-order/wrong-opener", "opens", "the best board"
        if table.values[player] == table.values[leader]:
            reason = "an equal board and wins the tie"
        with_chips = {p: table.values[p] for p in table.round.active if p in table.values}
        if leader != rightful and with_chips[player] == max(with_chips.values()):
            severity = "warning"
    message = (
        f"{replay.name(player)} {does} with {spell(boards[player])}, "
        f"but {replay.name(leader)} shows {reason}, {spell(boards[leader])}"
    )
    if leader != rightful:
        message += f", and is all-in, so the turn passes clockwise to {replay.name(rightful)}"
    if severity == "error":
        table.order_fault(code, line, message)
    elif table.stacks_sound:
        replay.report(code, line, message, severity)


def check_skipped_bring_in(table: Table, line: int, act: Act) -> None:
    """The first street is without a bet so far, and this action is none."""
    round_ = table.round
    all_in = len(round_.active) + len(table.fold_lines) < len(table.replay.dealt_in)
    known = len(table.boards) == len(table.replay.dealt_in)
    passed_on = table.leaders[0] not in round_.active if known else all_in
    if len(round_.active) < 2 or (act.verb == "fold" and passed_on and all_in):
        return
    message = f"{table.replay.name(act.player)} {act.verb}s, but nobody has brought in"
    table.order_fault("bring-in/missing", line, message)
    # Later calls answer a bring-in that the history lacks.
    table.doubt_amounts()


def check_turn(table: Table, line: int, act: Act) -> None:
    """Somebody acts who is not next."""
    replay, round_, player = table.replay, table.round, act.player
    name = replay.name(player)
    if player not in table.live:
        readmit(table, line, player)
    elif table.stacks[player] <= 0:
        if table.stacks_sound and act.verb in ("fold", "check"):
            table.order_fault("stack/exceeded", line, f"{name} {act.verb}s, but is all-in")
        elif table.stacks_sound:
            message = f"{name} acts, but is already all-in"
            table.amount_fault(Finding("stack/exceeded", "error", line, message))
    elif round_.waiting:
        due = round_.waiting[0]
        if due not in table.doubted and player not in table.doubted:
            message = f"{name} acts, but it is {replay.name(due)}'s turn"
            table.order_fault("turn-order/out-of-turn", line, message)
    elif len(round_.active) == 1 and act.verb == "check" and len(table.live) > 1:
        message = f"{name} checks, though every opponent is all-in"
        replay.report("turn-order/round-over", line, message, "warning")
    elif player not in table.doubted:
        message = f"{name} acts, but the round is already complete"
        table.order_fault("turn-order/round-over", line, message)
        if act.amount:
            table.doubt_amounts()


def readmit(table: Table, line: int, player: int) -> None:
    """A player acts after folding. If they play on, the hand is followed as if they had not."""
    if player not in table.doubted:
        folded = table.fold_lines.get(player)
        message = f"{table.replay.name(player)} acts after folding on line {folded}"
        table.replay.report("turn-order/after-fold", line, message)
    table.doubted.add(player)
    table.order_sound = False
    table.doubt_amounts()
    if any(player in dealt for dealt in table.dealt[table.replay.last_street[player] + 1 :]):
        table.live.append(player)
        table.live.sort()

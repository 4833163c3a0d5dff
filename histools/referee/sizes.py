"""Checks of how much an action puts in. Each returns its finding, if there is one."""

from histools.core.events import Act
from histools.core.findings import Finding, Severity
from histools.core.money import Money
from histools.core.text import counted, listed
from histools.referee.result import Replay
from histools.rules.games import OPEN_PAIR_STREET
from histools.rules.round import Round


def check_call(
    replay: Replay, round_: Round, line: int, player: int, added: Money
) -> Finding | None:
    least, most = round_.calls(player)
    owed = round_.owed(player)
    if least <= added <= most or (added == owed and "short" in replay.house.short_bring_in):
        return None
    name = replay.name(player)
    if not added:
        message = f"{name} checks facing a bet, with {replay.money(least)} to call"
        return Finding("bet-size/check-facing-bet", "error", line, message)
    severity = replay.house.severity("short_bring_in") if added == owed else "error"
    due = f"owes {replay.money(most)}" if most else "there is nothing to call"
    if least < most:
        due = f"owes the full bring-in, at most {replay.money(most)}"
    message = f"{name} calls {replay.money(added)}, but {due}"
    return Finding("bet-size/wrong-call", severity, line, message)


def check_bring_in(
    replay: Replay, line: int, player: int, stack: Money, amount: Money
) -> Finding | None:
    stakes = replay.hand.stakes
    if stakes.bring_in is None:
        if 0 < amount <= stakes.small:
            return None
        due = f"it must be above nothing and at most the small bet, {replay.money(stakes.small)}"
    elif amount in (min(stakes.bring_in, stack), stakes.bring_in, stakes.small):
        return None
    else:
        due = f"the bring-in is {replay.money(stakes.bring_in)}"
    message = f"{replay.name(player)} brings in for {replay.money(amount)}, but {due}"
    return _unless_inferred(replay, Finding("bring-in/wrong-amount", "error", line, message))


def check_bet(replay: Replay, round_: Round, line: int, act: Act, street: int) -> Finding | None:
    player, total = act.player, act.amount or 0
    if not round_.allows(player, total):
        return _wrong_bet(replay, round_, line, player, total, street)
    if act.by is not None and act.by != total - round_.high:
        message = (
            f"{replay.name(player)} raises by {replay.money(act.by)} to {replay.money(total)}, "
            f"but the bet stood at {replay.money(round_.high)}"
        )
        return Finding("bet-size/wrong-bet", "error", line, message)
    return None


def check_right_to_raise(replay: Replay, round_: Round, line: int, player: int) -> Finding | None:
    name, house = replay.name(player), replay.house
    if round_.is_capped():
        message = (
            f"{name} raises after {counted(round_.bets, 'bet')}, "
            f"but {house.name} caps a round at {house.cap}"
        )
        finding = Finding("raise-cap/exceeded", house.severity("cap"), line, message)
    elif not round_.is_reopened(player):
        message = (
            f"{name} has already acted and faces only a short all-in, so may call "
            f"{replay.money(round_.owed(player))} or fold, but not raise"
        )
        finding = Finding("raise-cap/not-reopened", house.severity("short_raise"), line, message)
    else:
        return None
    return _unless_inferred(replay, finding)


def check_stack(replay: Replay, line: int, act: Act, stack: Money, added: Money) -> Finding | None:
    puts_in = f"{replay.name(act.player)} puts in {replay.money(added)}"
    if added > stack:
        message = f"{puts_in}, but has only {replay.money(max(stack, 0))}"
        return Finding("stack/exceeded", "error", line, message)
    if act.all_in and added < stack:
        message = f"{puts_in} all-in, but has {replay.money(stack - added)} left"
        return Finding("stack/false-all-in", "error", line, message)
    return None


def _wrong_bet(
    replay: Replay, round_: Round, line: int, player: int, total: Money, street: int
) -> Finding:
    house, stakes = replay.house, replay.hand.stakes
    severity: Severity = "error"
    if round_.allows(player, total, ("level", "bring-in")):
        severity = house.severity("short_step")
    elif round_.bettor is not None and total == round_.high + round_.sizes[0]:
        severity = house.severity("short_raise")
    verb = "raises to" if round_.high else "bets"
    due = listed(map(replay.money, sorted(set(round_.targets()))), "or")
    if stakes.no_limit:
        due = f"at least {due}"
    message = (
        f"{replay.name(player)} {verb} {replay.money(total)}, but on "
        f"{replay.game.street_name(street)} street "
        f"{'the raise is to' if round_.high else 'the bet is'} {due}"
    )
    if street == OPEN_PAIR_STREET and not stakes.no_limit:
        if round_.sizes == (stakes.big,):
            message += ", since the big bet has been used"
        elif total == round_.level + stakes.big:
            if not replay.game.open_pair:
                message += "; only Stud high allows the big bet on an open pair"
            elif not house.open_pair:
                message += f"; {house.name} does not allow the big bet on an open pair"
            else:
                message += "; no pair shows"
    finding = Finding("bet-size/wrong-bet", severity, line, message)
    return finding if total <= round_.high else _unless_inferred(replay, finding)


def _unless_inferred(replay: Replay, finding: Finding) -> Finding:
    """An inference never makes a hand illegal."""
    if not replay.hand.stakes.inferred:
        return finding
    message = f"{finding.message} (the stakes are not stated, and were inferred from the bets)"
    return finding._replace(severity="warning", message=message)

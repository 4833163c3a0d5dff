"""Everyone dealt in antes, and alike, unless the house has one player ante for all."""

from statistics import multimode

from histools.core.events import Ante
from histools.core.money import Money
from histools.referee.result import Replay


def check_antes(replay: Replay, posted: list[tuple[int, Ante]], deal_line: int) -> None:
    """Fill in ``replay.antes``. ``deal_line`` is where the first street begins."""
    seats = replay.hand.seats
    antes = replay.antes = [0] * len(seats)
    due = _table_ante(replay, posted)
    one_for_all = _is_one_for_all(replay, posted)
    for line, ante in posted:
        player, amount = ante.player, ante.amount
        if amount != due or antes[player] or amount >= seats[player].stack or ante.all_in:
            stack = seats[player].stack
            paid = f"{replay.name(player)} antes {replay.money(amount)}"
            if antes[player]:
                _fault(replay, "ante/wrong-amount", line, f"{paid} for a second time")
            elif amount != min(due, stack) and amount != due:
                _fault(
                    replay, "ante/wrong-amount", line, f"{paid}; the ante is {replay.money(due)}"
                )
            elif amount > stack:
                _fault(replay, "stack/exceeded", line, f"{paid} from {replay.money(stack)}")
            elif ante.all_in and amount < stack:
                left = replay.money(stack - amount)
                replay.report("stack/false-all-in", line, f"{paid} all-in, but has {left} left")
        antes[player] += amount
    if one_for_all or replay.hand.dead_antes:
        replay.dead_antes = len({antes[player] for player in replay.dealt_in}) > 1
    if due < 0:
        line = posted[0][0] if posted else deal_line
        _fault(replay, "amount/negative", line, "the ante is less than nothing")
    elif len(posted) > 1 and "each" not in replay.house.antes:
        message = f"a second ante is paid, but {replay.house.name} has one player ante for all"
        _fault(replay, "ante/wrong-amount", posted[1][0], message)
    elif not posted and replay.hand.stakes.ante is None:
        _fault(replay, "ante/missing", deal_line, "nobody antes")
    elif due and 0 in antes and not one_for_all:
        for player in replay.dealt_in:
            if not antes[player]:
                message = f"{seats[player].name} is dealt in without anteing {replay.money(due)}"
                _fault(replay, "ante/missing", deal_line, message)


def report_late_ante(replay: Replay, line: int, ante: Ante) -> None:
    _fault(replay, "ante/wrong-amount", line, f"{replay.name(ante.player)} antes after the deal")


def _is_one_for_all(replay: Replay, posted: list[tuple[int, Ante]]) -> bool:
    """Such an ante is dead money: one that had to be matched would go straight back."""
    allowed = "one-for-all" in replay.house.antes and replay.hand.dead_antes is not False
    return allowed and len(posted) == 1


def _table_ante(replay: Replay, posted: list[tuple[int, Ante]]) -> Money:
    """The stated ante, or else what most of those who could afford more have paid."""
    stated = replay.hand.stakes.ante
    if stated is not None:
        return stated
    amounts = {ante.amount for _, ante in posted}
    if len(amounts) < 2:
        return max(amounts, default=0)
    seats = replay.hand.seats
    full = [ante.amount for _, ante in posted if ante.amount < seats[ante.player].stack]
    return max(multimode(full) or amounts)


def _fault(replay: Replay, code: str, line: int, message: str) -> None:
    replay.money_sound = False
    replay.report(code, line, message)

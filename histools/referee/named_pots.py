"""The pot or the half that a payout names, held against what its winner wins. Only warns."""

from histools.core.events import Award, Half
from histools.core.money import Money
from histools.referee.payout import Ending
from histools.referee.result import Replay
from histools.referee.shares import possible_chips
from histools.rules.pots import Pot


def check_awards(replay: Replay, ending: Ending) -> None:
    """A payout that names its pot or its half must name one that the player wins."""
    named = []
    for line, award in ending.transfers:
        if type(award) is Award and (award.half or award.side_pot is not None) and award.amount:
            if not check_part(replay, ending, line, award.player, award.half, award.side_pot):
                return
            named.append((line, award))
    if len(named) > 1:
        _check_named_amounts(replay, named)


def _pots_named(replay: Replay, side_pot: bool | None) -> tuple[list[Pot], str]:
    if side_pot is None:
        return replay.pots, "a pot"
    return (replay.pots[1:], "a side pot") if side_pot else (replay.pots[:1], "the main pot")


def check_part(
    replay: Replay,
    ending: Ending,
    line: int,
    player: int,
    half: Half | None,
    side_pot: bool | None = None,
) -> bool:
    """False, with a warning, if the player wins no such part."""
    pots, name = _pots_named(replay, side_pot)
    if any(_may_win(pot, player, half, ending) for pot in pots):
        return True
    part = f"the {half} half of {name}" if half else name
    message = f"{replay.name(player)} is paid {part}, but wins no such thing"
    replay.report("payout/summary-differs", line, message, "warning")
    return False


def _may_win(pot: Pot, player: int, half: Half | None, ending: Ending) -> bool:
    if not pot.winners:
        return player in pot.eligible
    parts = pot.winners
    # Some sites pay a pot in halves even if nobody contests it.
    if half and sum(rival in ending.shown for rival in pot.eligible) > 1:
        parts = parts[:1] if half == "high" else parts[1:]
    return any(player in part for part in parts)


def _check_named_amounts(replay: Replay, named: list[tuple[int, Award]]) -> None:
    """Who wins several pots, or both halves, is still paid no more of each than it holds."""
    parts: list[tuple[str, Money, list[tuple[int, Award]]]] = []
    for side_pot in (False, True):
        pots, name = _pots_named(replay, side_pot)
        awards = [(line, award) for line, award in named if award.side_pot is side_pot]
        parts.append((name, sum(pot.amount for pot in pots), awards))
    if all(len(pot.winners) == 2 for pot in replay.pots):
        chip = next(possible_chips(replay))
        # An uncalled bet may be halved too, and each pot may have an odd chip.
        most = (replay.pot + sum(replay.returned)) // 2 + chip * len(replay.pots)
        for half in ("high", "low"):
            parts.append((f"the {half} half", most, [(n, a) for n, a in named if a.half == half]))
    for name, most, awards in parts:
        if (paid := sum(award.amount for _, award in awards)) > most:
            message = f"{replay.money(paid)} is paid from {name}, which does not hold so much"
            replay.report("payout/summary-differs", awards[-1][0], message, "warning")
            return

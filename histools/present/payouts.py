"""Who got how much from which pot and half, and on which line the history says so."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from histools.core.events import Award, StatedPot
from histools.core.money import Money
from histools.referee.result import Replay
from histools.referee.shares import possible_chips, shares_due
from histools.rules import ranking
from histools.rules.pots import Pot, after_rake, with_amounts

HALVES = ("high", "low")


class Payout(NamedTuple):
    # The place in ``Replay.pots``, and in the game's rankings.
    pot: int
    part: int
    player: int
    # After rake.
    amount: Money
    is_tie: bool
    line: int
    # False where the history gives one sum for several pots, and not where the rake came from.
    is_exact: bool = True


def awards(replay: Replay) -> list[tuple[int, Award]]:
    return [(line, event) for line, event in replay.hand.events if isinstance(event, Award)]


def payouts_due(replay: Replay, line: int) -> list[Payout]:
    """By the cards, the last side pot first. A pot whose winners are not known has none."""
    chip = next(possible_chips(replay))
    pots = [_with_both_halves(replay, pot) for pot in replay.pots]
    stated = _stated_pots(replay)
    pots = with_amounts(pots, stated) if stated else after_rake(pots, replay.rake, chip)
    is_exact = bool(stated) or len(pots) == 1 or not replay.rake
    shares = sorted(shares_due(replay, pots, chip), key=lambda share: -share.pot)
    return [
        Payout(pot, part, player, amount, len(paid) > 1, line, is_exact)
        for pot, part, paid in shares
        for player, amount in paid.items()
    ]


def payouts_made(replay: Replay, line: int) -> list[Payout] | None:
    """The same in the history's own amounts. None unless it pays the winners by the cards."""
    due = payouts_due(replay, line)
    is_at_fault = any(
        f.severity == "error" and f.code.startswith(("payout", "amount")) for f in replay.findings
    )
    winners = {payout.player for payout in due}
    paid = {player for player, won in enumerate(replay.won) if won}
    is_decided = replay.money_sound and all(pot.winners for pot in replay.pots)
    if is_at_fault or not is_decided or paid - winners:
        return None
    made = (p for player in winners for p in _as_stated(replay, player, due, line))
    return sorted(made, key=lambda payout: (-payout.pot, payout.part, payout.line, payout.player))


def _with_both_halves(replay: Replay, pot: Pot) -> Pot:
    """The referee names one winner once all rivals muck, though the hand may have a low too."""
    rankings = replay.game.rankings
    if len(pot.eligible) > 1 and len(pot.winners) == 1 < len(rankings):
        cards = replay.full_hand(pot.winners[0][0])
        if cards and rankings[1](cards) != ranking.NO_LOW:
            return pot._replace(winners=pot.winners * 2)
    return pot


def _stated_pots(replay: Replay) -> list[Money]:
    """Each pot after rake, if the history tells."""
    stated = (event.pots for _, event in replay.hand.events if isinstance(event, StatedPot))
    pots = next(stated, ())
    fits = len(pots) == len(replay.pots) and sum(pots) == replay.pot - replay.rake
    return list(pots) if fits else []


def _as_stated(replay: Replay, player: int, due: list[Payout], line: int) -> Iterator[Payout]:
    """A site pays a player for each half, for each pot, or once for all."""
    own = [payout for payout in due if payout.player == player]
    stated = [(at, award) for at, award in awards(replay) if award.player == player]
    by_pot = [list(parts) for _, parts in groupby(own, key=lambda payout: payout.pot)]
    groups = [[payout] for payout in own] if len(stated) == len(own) else by_pot
    if len(stated) != len(groups) or sum(a.amount for _, a in stated) != replay.won[player]:
        groups, stated = (
            [own],
            [(stated[0][0] if stated else line, Award(player, replay.won[player]))],
        )
    for group in groups:
        at, award = nearest = min(stated, key=lambda item: _misfit(item[1], group))
        stated.remove(nearest)
        total, left = sum(payout.amount for payout in group), award.amount
        is_one_pot = group[0].pot == group[-1].pot
        for payout in group:
            amount = left if payout is group[-1] else payout.amount * award.amount // (total or 1)
            is_exact = is_one_pot or payout.is_exact
            yield payout._replace(amount=amount, line=at, is_exact=is_exact)
            left -= amount


def _misfit(award: Award, group: list[Payout]) -> tuple[int, Money]:
    first = group[0]
    wrong_half = len(group) == 1 and award.half not in (None, HALVES[first.part])
    wrong_pot = award.side_pot not in (None, first.pot > 0)
    return wrong_half + wrong_pot, abs(award.amount - sum(payout.amount for payout in group))

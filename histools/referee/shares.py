"""How much each winner is due, down to the odd chip."""

from collections.abc import Iterator
from fractions import Fraction
from math import gcd

from histools.core.money import CHIPS, PLAY, WHOLE, Money
from histools.core.text import listed
from histools.referee.payout import Ending, cut_short
from histools.referee.phrases import winners_in_words
from histools.referee.result import Replay
from histools.rules import ranking
from histools.rules.pots import Pot, Share, after_rake, share_out, with_amounts


def pay_by_the_cards(replay: Replay, ending: Ending) -> None:
    """For a history that states no payouts. A pot without a known winner stays with its players."""
    chip = next(possible_chips(replay))
    pots = [pot if pot.winners else pot._replace(winners=(pot.eligible,)) for pot in replay.pots]
    for player, amount in enumerate(_due(replay, after_rake(pots, replay.rake, chip), chip)):
        replay.won[player] += amount
    message = "no payouts are stated, so they were worked out from the cards"
    if pots == replay.pots:
        replay.report("payout/computed", ending.line, message, "note")
    else:
        message = "no payouts are stated and no winner is known, so the nets assume an even split"
        replay.report("payout/computed", ending.line, message, "warning")


def check_shares(replay: Replay, ending: Ending) -> None:
    house, won = replay.house, replay.won
    pots = _pots_after_rake(replay, ending)
    chips = list(possible_chips(replay))
    for chip in chips:
        if any(_fits(replay, pots, chip, odd_to) for odd_to in house.odd_chip):
            if chip != chips[0]:
                message = f"the split is right only if the smallest chip is {replay.money(chip)}"
                replay.report("payout/odd-chip", ending.line, message, "note")
            return

    chip = chips[0]
    due = _due(replay, pots or after_rake(replay.pots, replay.rake, chip), chip)
    unpaid = [player for player, amount in enumerate(due) if amount > chip and not won[player]]
    if unpaid and replay.hand.may_continue and replay.rake_inferred:
        raise cut_short(ending)
    player = max(range(len(won)), key=lambda p: won[p] - due[p] if won[p] else -replay.pot)
    line = ending.paid.get(player, ending.line)
    message = (
        f"{replay.name(player)} is paid {replay.money(won[player])} "
        f"but is due {replay.money(due[player])}"
    )
    if any(_fits(replay, pots, chip, odd_to) for odd_to in ("high", "low")):
        message += f": the odd chip belongs to the {house.odd_chip[0]} half"
        replay.report("payout/odd-chip", line, message, house.severity("odd_chip"))
    elif any(_fits(replay, pots, chip, odd_to, "one") for odd_to in ("high", "low")):
        by = "one to each hand" if house.odd_chip_tie == "any" else f"by {house.odd_chip_tie}"
        replay.report("payout/odd-chip", line, f"{message}: odd chips go {by}")
    else:
        main, *sides = (winners_in_words(replay, pot) for pot in replay.pots)
        message += f": {main}" + "".join(f"; in side pot {n}, {s}" for n, s in enumerate(sides, 1))
        replay.report("payout/wrong-winner" if unpaid else "payout/wrong-share", line, message)


def shares_due(
    replay: Replay, pots: list[Pot], chip: Money, odd_to: str | None = None
) -> Iterator[Share]:
    return share_out(replay.game, replay.house, pots, chip, replay.full_hand, odd_to)


def _due(replay: Replay, pots: list[Pot], chip: Money) -> list[Money]:
    due = [0] * len(replay.won)
    for share in shares_due(replay, pots, chip):
        for player, amount in share.paid.items():
            due[player] += amount
    return due


def _pots_after_rake(replay: Replay, ending: Ending) -> list[Pot] | None:
    """None if the rake may have come from any of them."""
    gross = [pot.amount for pot in replay.pots]
    total = ending.total
    if total and total.pots:
        if total.pots_are_raked:
            right = sum(total.pots) == sum(gross) - replay.rake and len(total.pots) == len(gross)
            right = right and all(map(int.__le__, total.pots, gross))
        else:
            right = list(total.pots) == gross
        if not right:
            message = (
                f"the pots are stated as {listed(map(replay.money, total.pots))}, but the bets "
                f"make {listed(map(replay.money, gross))} before rake"
            )
            replay.report("payout/wrong-pot", ending.line, message)
        elif total.pots_are_raked:
            return with_amounts(replay.pots, total.pots)
    if len(gross) == 1:
        return [Pot(gross[0] - replay.rake, *replay.pots[0][1:])]
    return None if replay.rake else replay.pots


def possible_chips(replay: Replay) -> Iterator[Money]:
    """The smallest chip; in a live game that does not name it, then the largest it could be."""
    if replay.house.chip is not None:
        yield replay.house.chip
        return
    counts_chips = replay.hand.currency in (CHIPS, PLAY)
    common = 1
    if counts_chips or replay.house.live:
        common = gcd(replay.rake, *replay.won, *replay.antes, *(s.added for s in replay.steps))
    least = WHOLE if counts_chips and common % WHOLE == 0 else 1
    yield least
    if replay.house.live and common > least:
        yield common


def _fits(
    replay: Replay, pots: list[Pot] | None, chip: Money, odd_to: str, tie: str | None = None
) -> bool:
    """Whether every payout lies between the least and the most that the rules could give."""
    if pots is None:
        return _fits_any_rake(replay, chip)
    tie = tie or replay.house.odd_chip_tie
    least, most = [0] * len(replay.won), [0] * len(replay.won)
    for _, part, parts in shares_due(replay, pots, chip, odd_to):
        smallest, largest = min(parts.values()), max(parts.values())
        if tie == "one":
            largest = sum(parts.values()) - smallest * (len(parts) - 1)
        is_high = replay.game.rankings[part] is ranking.high
        by_rule = tie == "seat" or (tie == "suit" and is_high)
        for player, amount in parts.items():
            least[player] += amount if by_rule else smallest
            most[player] += amount if by_rule else largest
    return all(low <= won <= high for low, won, high in zip(least, replay.won, most, strict=True))


def _fits_any_rake(replay: Replay, chip: Money) -> bool:
    """Each payout is its share less some of the rake, and equal shares are paid equally."""
    slack = 2 * chip * len(replay.pots)
    paid_for: dict[tuple[Fraction, ...], Money] = {}
    for player, won in enumerate(replay.won):
        shares = tuple(_share_of(pot, player) for pot in replay.pots)
        full = sum(share * pot.amount for share, pot in zip(shares, replay.pots, strict=True))
        if not full - replay.rake * max(shares) - slack <= won <= full + slack:
            return False
        if abs(paid_for.setdefault(shares, won) - won) > slack:
            return False
    return True


def _share_of(pot: Pot, player: int) -> Fraction:
    parts = (Fraction(1, len(part) * len(pot.winners)) for part in pot.winners if player in part)
    return sum(parts, Fraction())

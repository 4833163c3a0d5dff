"""Who wins each pot, and whether they are the ones who were paid."""

from histools.core.text import listed
from histools.referee.payout import Ending
from histools.referee.phrases import holding, winners_in_words
from histools.referee.result import Replay
from histools.referee.shares import check_shares
from histools.rules.pots import Pot, build_pots, find_winners


def decide_pots(replay: Replay, ending: Ending) -> None:
    """Fill in ``replay.pots``, with their winners wherever the cards tell."""
    dead = sum(replay.antes) if replay.dead_antes else 0
    for pot in build_pots(replay.at_stake, replay.live, dead):
        if pot.winners:
            replay.pots.append(pot)
            continue
        rivals = _contenders(replay, ending, pot) if len(pot.eligible) > 1 else pot.eligible
        if len(rivals) == 1:
            replay.pots.append(Pot(pot.amount, pot.eligible, (rivals,)))
            continue
        hands = {player: cards for player in rivals if (cards := replay.full_hand(player))}
        if rivals and len(hands) == len(rivals) and replay.cards_sound:
            pot = Pot(pot.amount, pot.eligible, find_winners(replay.game, hands, replay.value))
        else:
            hidden = [replay.name(player) for player in rivals if player not in hands]
            why = f"the cards of {listed(hidden)} are not all known" if hidden else "all muck"
            if not replay.cards_sound:
                why = "of the fault in the cards"
            message = f"the winner cannot be verified, because {why}"
            replay.report_once("payout/unverified", ending.line, message)
        replay.pots.append(pot)


def _contenders(replay: Replay, ending: Ending, pot: Pot) -> tuple[int, ...]:
    """Who competes for a pot: not those who muck, or lose without a word."""
    somebody_shows = not ending.shown.keys().isdisjoint(pot.eligible)
    return tuple(
        player
        for player in pot.eligible
        if (player in ending.shown and (player not in ending.mucked or replay.full_hand(player)))
        or (
            player not in ending.mucked
            and (not somebody_shows or player in ending.paid or replay.full_hand(player))
        )
    )


def check_winners(replay: Replay, ending: Ending, *, amounts_agree: bool) -> None:
    pots, won = replay.pots, replay.won
    if len(pots) == 1 and len(ending.paid) == 1:
        # The common case, in which there is nothing to divide.
        sole = (*ending.paid,)
        if pots[0].winners in ((sole,), (sole, sole)) and not (ending.total and ending.total.pots):
            if amounts_agree and ending.shown:
                _check_shown(replay, ending)
            return
    # With amounts in doubt, so are the side pots, and any player left in might be owed one.
    if not replay.money_sound and len(pots) > 1:
        pots = [Pot(replay.pot, tuple(replay.live))]
    sure = {player for pot in pots for part in pot.winners for player in part}
    possible = sure.union(*(_unbeaten(replay, ending, pot) for pot in pots if not pot.winners))
    for player, line in ending.paid.items():
        is_paid = won[player] if replay.money_sound else replay.net(player) > 0
        if is_paid and player not in possible:
            _report_wrong_winner(replay, ending, line, player, pots)
            return
    if not amounts_agree:
        return
    _check_shown(replay, ending)
    if all(pot.winners for pot in pots):
        check_shares(replay, ending)
    else:
        _check_limits(replay, ending)


def _unbeaten(replay: Replay, ending: Ending, pot: Pot) -> set[int]:
    """Who may have won a pot whose winner is in doubt. A hand that a known one beats has not."""
    known = {p: cards for p in _contenders(replay, ending, pot) if (cards := replay.full_hand(p))}
    if not (known and replay.cards_sound and replay.money_sound):
        return set(pot.eligible)
    best = find_winners(replay.game, known, replay.value)
    return (set(pot.eligible) - known.keys()).union(*best)


def _report_wrong_winner(
    replay: Replay, ending: Ending, line: int, player: int, pots: list[Pot]
) -> None:
    paid = f"{replay.name(player)} is paid {replay.money(replay.won[player])}"
    if player not in replay.live:
        message = f"{paid} after folding" if player in replay.dealt_in else f"{paid} without cards"
    elif player in ending.mucked and player not in ending.shown:
        message = f"{paid} after mucking"
    else:
        pot = next(pot for pot in reversed(pots) if player in pot.eligible)
        better = winners_in_words(replay, pot) or "a rival's known cards beat that"
        message = f"{paid}{holding(replay, player)}, but {better}"
    replay.report("payout/wrong-winner", line, message)


def _check_shown(replay: Replay, ending: Ending) -> None:
    for player, line in ending.paid.items():
        if player in ending.shown or not replay.won[player]:
            continue
        # Only a pot that a rival showed for calls for cards.
        uncontested = sum(
            pot.amount
            for pot in replay.pots
            if player in pot.eligible and ending.shown.keys().isdisjoint(pot.eligible)
        )
        if replay.won[player] > uncontested:
            message = f"{replay.name(player)} is paid without showing, though a rival shows"
            severity = (
                replay.house.severity("showdown") if replay.house.side_pots_first else "warning"
            )
            replay.report("showdown-order/not-shown", line, message, severity)


def _check_limits(replay: Replay, ending: Ending) -> None:
    """Without the cards, still nobody takes more than the pots that they play for."""
    for player, line in ending.paid.items():
        most = sum(pot.amount for pot in replay.pots if player in pot.eligible)
        if replay.won[player] > most:
            message = (
                f"{replay.name(player)} is paid {replay.money(replay.won[player])}, "
                f"but plays for only {replay.money(most)}"
            )
            replay.report("payout/wrong-share", line, message)
            return

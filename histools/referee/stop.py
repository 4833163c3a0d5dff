"""A hand that may stop early, and does: where it stands, with nothing paid."""

from histools.core.events import Award, Event, Recap
from histools.referee.payout import Ending
from histools.referee.result import Replay
from histools.referee.state import HandState
from histools.rules.pots import build_pots


def stops_in_play(state: HandState, ending: Ending) -> bool:
    """Hands that are turned over while bets can still be made are a fault, and no mere stop."""
    replay, round_ = state.replay, state.round
    if len(replay.live) < 2:
        return False
    has_streets_left = state.street < replay.game.last_street
    if round_.is_over() and len(round_.active) < 2:
        return has_streets_left
    return not ending.turns and (has_streets_left or not round_.is_over())


def stops_at_showdown(replay: Replay, ending: Ending) -> bool:
    is_undecided = not (ending.paid or all(pot.winners for pot in replay.pots))
    return is_undecided and replay.cards_sound


def stop_in_play(state: HandState, ending: Ending) -> None:
    replay, round_ = state.replay, state.round
    street = replay.game.street_name(state.street)
    if state.is_in_mid_deal():
        where = f"while {street} street is dealt"
    elif round_.is_over():
        where = f"after {street} street"
    elif state.opener is None and replay.leaders[-1] is None:
        where = f"on {street} street"
    else:
        player = round_.waiting[0]
        replay.turn = state.street, player, len(round_.waiting) - 1
        where = f"on {street} street, with {replay.name(player)} to act"
    replay.put_in = state.put_in()
    replay.pots = build_pots(replay.at_stake, replay.live, sum(replay.antes) * replay.dead_antes)
    leave_unfinished(replay, where, ending.line)


def leave_unfinished(replay: Replay, where: str, line: int) -> None:
    hand = replay.hand
    replay.unfinished, replay.rake = True, 0
    replay.won, replay.returned = replay.put_in[:], [0] * len(replay.put_in)
    message = f"the hand is unfinished: it stops {where}"
    is_paid = any(_is_payout(event) for _, event in hand.events)
    if is_paid:
        message += ", so that its payout cannot be checked"
    # PHH provides for a hand that stops, but whoever types an evening may have left a line out.
    is_doubtful = is_paid or hand.form != "phh"
    replay.report("record/unfinished", line, message, "warning" if is_doubtful else "note")


def _is_payout(event: Event) -> bool:
    return type(event) is Award or (type(event) is Recap and bool(event.won or event.halves))

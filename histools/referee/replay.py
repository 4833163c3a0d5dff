"""Replay a hand against a house's rules. Nothing here raises: every fault is a finding."""

from histools.core.events import Act, Ante, Located, Opens, Street, TableRecap
from histools.core.findings import (
    Finding,
    UnreadableError,
    Verdict,
    has_error,
    weighty_unknown_line,
)
from histools.core.model import Hand
from histools.core.text import listed
from histools.referee import payout, restated, shares, stop, winners
from histools.referee.actions import take_action
from histools.referee.antes import check_antes, report_late_ante
from histools.referee.claims import check_claims
from histools.referee.deal import Dealing
from histools.referee.named_pots import check_awards
from histools.referee.payout import Ending
from histools.referee.result import Replay
from histools.referee.showdown import check_show_order
from histools.referee.state import HandState
from histools.referee.streets import begin_street, end_round
from histools.rules.games import GAMES
from histools.rules.houses import HOUSES, House

# Goes up whenever a change to the readers or the rules could change a stored row.
RULES_VERSION = 3


def replay(hand: Hand, house: House | None = None) -> Replay:
    """Judge a hand by the given house's rules, or else by its own site's."""
    house = house or HOUSES.get(hand.site) or HOUSES["classic"]
    game = GAMES[hand.game or "stud"]
    if not hand.readable:
        verdict: Verdict = "skipped" if hand.skipped else "unreadable"
        return Replay(hand, house, game, hand.findings, verdict)
    result = Replay(hand, house, game, hand.findings[:])
    try:
        _run(result)
    except UnreadableError as error:
        return Replay(
            hand, house, game, [weighty_unknown_line(hand.findings) or error.finding], "unreadable"
        )
    if hand.findings and (damage := _blame_unknown_lines(result)):
        return Replay(hand, house, game, [damage], "unreadable")
    if result.findings:
        result.findings.sort(key=lambda finding: finding.line)
        if has_error(result.findings):
            result.verdict = "illegal"
        elif result.unfinished:
            result.verdict = "unfinished"
    return result


def _run(result: Replay) -> None:
    hand = result.hand
    dealing = Dealing(result)
    events = dealing.run()
    if hand.may_stop_early and not (dealing.dealt or events):
        stop.leave_unfinished(result, "before the deal", hand.line)
        return
    result.dealt_in = dealing.players()
    check_antes(result, dealing.antes, events[0][0])
    state, ending = HandState(result, dealing.dealt), Ending(result, dealing.recaps)
    asides = _play(state, ending, events)
    if hand.may_stop_early and stop.stops_in_play(state, ending):
        stop.stop_in_play(state, ending)
    else:
        _settle(result, state, ending)
    if not result.unfinished:
        _check_statements(result, ending, asides)


def _play(state: HandState, ending: Ending, events: list[Located]) -> list[restated.Aside]:
    """Returns the remarks on the play, which can be checked only once it is over."""
    asides = []
    turns, transfers = ending.turns, ending.transfers
    for line, event in events:
        if type(event) is Act:
            if turns or transfers:
                restated.check_not_over(state, ending, line)
            take_action(state, line, event)
        elif type(event) is Street:
            if transfers:
                restated.check_not_over(state, ending, line, dealing=True)
            begin_street(state, line, event)
            turns.clear()
        elif type(event) is Ante:
            state.stacks[event.player] -= event.amount
            report_late_ante(state.replay, line, event)
        elif type(event) is Opens or type(event) is TableRecap:
            asides.append(restated.Aside(line, event, state.street, len(state.rows), state.pot))
        else:
            ending.take(line, event, state.street)
    return asides


def _check_statements(result: Replay, ending: Ending, asides: list[restated.Aside]) -> None:
    payout.check_signs(result, ending)
    if ending.claims and result.cards_sound:
        check_claims(result, ending.claims)
    # After an error, what the history repeats would differ for that error's sake.
    if not (result.findings and has_error(result.findings)):
        restated.check_recaps(result, ending)
        restated.check_shows_and_mucks(result, ending)
        check_awards(result, ending)
        for aside in asides:
            restated.check_aside(result, ending, aside)


def _settle(result: Replay, state: HandState, ending: Ending) -> None:
    hand, game = result.hand, result.game
    early = len(result.live) > 1 and state.street < game.last_street
    unfinished = early or (len(result.live) > 1 and not state.round.is_over())
    if not ending.paid and (unfinished or (hand.records_payouts and ending.total is None)):
        message = "the history stops before the hand is over"
        if not state.round.is_over():
            message += f", with {result.name(state.round.waiting[0])} to act"
        if not has_error(result.findings):
            raise UnreadableError("syntax/cut-short", ending.line, message)
    if unfinished:
        lines = (ending.returned, ending.turns, ending.paid)
        end = min((line for by_player in lines for line in by_player.values()), default=ending.line)
        end_round(state, max(end, result.steps[-1].line) if result.steps else end)
    if len(result.live) > 1 and state.street < game.last_street:
        if state.order_sound:
            names = listed(map(result.name, result.live))
            street = game.street_name(state.street)
            message = f"the hand ends on {street} street with {names} still in"
            result.report("cards/wrong-streets", end, message)
        result.cards_sound = False

    result.put_in = state.put_in()
    payout.return_uncalled(result, ending)
    in_turn = hand.records_show_order and result.all_in_street is None and len(result.live) > 1
    if in_turn and state.opener is not None and state.order_sound and result.money_sound:
        check_show_order(result, ending.turns, state.opener, state.round.bettor)
    amounts_agree = payout.check_totals(result, ending)
    winners.decide_pots(result, ending)
    if hand.may_stop_early and stop.stops_at_showdown(result, ending):
        result.put_in = state.put_in()
        stop.leave_unfinished(result, "at a showdown that its cards do not decide", ending.line)
    elif not hand.records_payouts:
        shares.pay_by_the_cards(result, ending)
    else:
        winners.check_winners(result, ending, amounts_agree=amounts_agree)


def _blame_unknown_lines(result: Replay) -> Finding | None:
    """A fault that a line which was not understood could explain is damage, not cheating."""
    hand = result.hand
    if not has_error(result.findings):
        return None
    if weighty := weighty_unknown_line(hand.findings):
        return weighty
    names = tuple(seat.name for seat in hand.seats)
    gaps = [
        finding.line
        for finding in result.findings
        if finding.severity == "error" and finding.code.startswith(("turn-order", "bring-in"))
    ]
    for note in hand.findings:
        if note.code == "syntax/unknown-line" and any(note.line < gap for gap in gaps):
            between = [n for n, _ in hand.events if note.line < n < min(gaps)]
            if not between or hand.quote(note.line).startswith(names):
                message = "this line is not understood, and an action is missing after it"
                return Finding("syntax/bad-line", "error", note.line, message)
    return None

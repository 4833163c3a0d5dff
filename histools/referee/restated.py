"""Whatever a history says twice must agree. These checks decide nothing, and only warn."""

from collections.abc import Sequence
from typing import NamedTuple

from histools.core.cards import HIDDEN, NAMES, spell
from histools.core.events import Opens, Outcome, Recap, Show, TableRecap
from histools.core.findings import has_error
from histools.core.model import unmatched
from histools.core.money import Money
from histools.referee.named_pots import check_part
from histools.referee.payout import Ending
from histools.referee.result import Replay
from histools.referee.state import HandState
from histools.rules.games import FIRST_STREET, OPEN_PAIR_STREET
from histools.rules.pots import Pot
from histools.rules.ranking import NO_LOW
from histools.rules.turn_order import shows_pair


class Aside(NamedTuple):
    """A remark on the play, with the street, the number of actions and the pot when it is made."""

    line: int
    event: Opens | TableRecap
    street: int
    steps: int
    pot: Money


def check_not_over(state: HandState, ending: Ending, line: int, *, dealing: bool = False) -> None:
    """Play goes on here, though chips have been handed out or a hand has been turned over."""
    ends = [*ending.paid.values()]
    if not dealing:
        # An ante that nobody could match may go back before the deal.
        deal = min(state.dealt[FIRST_STREET].values(), default=0)
        ends += [n for n in ending.returned.values() if n > deal]
        ends += [n for player, n in ending.turns.items() if player in state.live]
    if ends and not has_error(state.replay.findings):
        message = f"the play goes on, though line {min(ends)} comes only when it is over"
        state.replay.report_once("record/out-of-order", line, message, "warning")


def check_shows_and_mucks(replay: Replay, ending: Ending) -> None:
    for player in ending.shown:
        if player not in replay.live:
            _check_folded_show(replay, ending, player)
    for player, line in ending.mucked.items():
        # Who has shown for one pot, or before the last card, may still give up the rest.
        shown_for_good = len(replay.pots) == 1 and replay.all_in_street is None
        shows = player in ending.shown and (ending.shown[player] > line or shown_for_good)
        if player not in replay.live or (
            shows and len(replay.live) > 1 and replay.full_hand(player)
        ):
            message = f"{replay.name(player)} mucks, but {_fate(replay, ending, player)}"
            replay.report("record/summary-differs", line, message, "warning")


def _check_folded_show(replay: Replay, ending: Ending, player: int) -> None:
    held = replay.game.cards_by(replay.last_street[player])
    for line, event in replay.hand.events:
        if type(event) is Show and event.player == player and len(event.cards) > held:
            name, fate = replay.name(player), _fate(replay, ending, player)
            message = f"{name} shows {len(event.cards)} cards, but {fate}"
            replay.report("cards/wrong-count", line, message)


def check_recaps(replay: Replay, ending: Ending) -> None:
    seats = replay.hand.seats
    for line, recap in ending.recaps:
        player = recap.player
        if recap.seat is not None and recap.seat != seats[player].number:
            said, truth = f"in seat {recap.seat}", f"the hand has seat {seats[player].number}"
            _differs(replay, "record", line, player, said, truth)
        if recap.folded_on is not None and (
            recap.folded_on != replay.last_street[player] or player in replay.live
        ):
            is_street = FIRST_STREET <= recap.folded_on <= replay.game.last_street
            street = replay.game.street_name(recap.folded_on) if is_street else "another"
            said = f"folding on {street} street"
            _differs(replay, "record", line, player, said, _fate(replay, ending, player))
        if recap.outcomes or recap.halves:
            _check_outcomes(replay, ending, line, recap)
        if recap.wagered is not None:
            wagers = replay.put_in[player] + replay.returned[player] - replay.antes[player]
            if recap.wagered != (wagers > 0):
                said = "betting" if recap.wagered else "not betting"
                _differs(replay, "record", line, player, said, f"they bet {replay.money(wagers)}")
        if not (recap.won is recap.put_in is recap.net is recap.stack is None):
            _check_amounts(replay, line, recap)


def _check_outcomes(replay: Replay, ending: Ending, line: int, recap: Recap) -> None:
    player = recap.player
    for outcome in recap.outcomes:
        if not _came_to(replay, ending, player, outcome):
            said = f"as one who {outcome}"
            _differs(replay, "record", line, player, said, _fate(replay, ending, player))
            return
    for half in recap.halves:
        check_part(replay, ending, line, player, half)


def _check_amounts(replay: Replay, line: int, recap: Recap) -> None:
    player, won = recap.player, replay.won[recap.player]
    if recap.won is not None and recap.won != won:
        said, truth = f"winning {replay.money(recap.won)}", f"the hand pays {replay.money(won)}"
        _differs(replay, "payout", line, player, said, truth)
    elif not (recap.put_in is recap.net is recap.stack is None):
        net = replay.net(player)
        for stated, true, words in (
            (recap.put_in, replay.put_in[player], "putting in"),
            (recap.net, net, "netting"),
            (recap.stack, replay.hand.seats[player].stack + net, "ending with"),
        ):
            if stated is not None and stated != true:
                said = f"{words} {replay.money(stated)}"
                _differs(replay, "payout", line, player, said, f"it comes to {replay.money(true)}")
                return


def _came_to(replay: Replay, ending: Ending, player: int, outcome: Outcome) -> bool:
    if outcome == "folded":
        return player not in replay.live
    if outcome == "showed":
        return player in ending.shown
    if outcome == "won":
        return player in ending.paid
    if outcome == "mucked":
        return player in replay.live and player not in ending.shown
    if outcome == "lost":
        return player in replay.live and not replay.won[player]
    return (player in replay.dealt_in) == (outcome == "was dealt in")


def _fate(replay: Replay, ending: Ending, player: int) -> str:
    if player not in replay.dealt_in:
        return "they are not dealt in"
    if player not in replay.live:
        return f"they fold on {replay.game.street_name(replay.last_street[player])} street"
    shows = "show" if player in ending.shown else "do not show"
    return f"they stay in, {shows}, and are paid {replay.money(replay.won[player])}"


def _differs(replay: Replay, family: str, line: int, player: int, said: str, truth: str) -> None:
    message = f"the summary has {replay.name(player)} {said}, but {truth}"
    replay.report(f"{family}/summary-differs", line, message, "warning")


def check_aside(replay: Replay, ending: Ending, aside: Aside) -> None:
    if isinstance(aside.event, Opens):
        _check_opener(replay, aside, aside.event)
    else:
        _check_table(replay, ending, aside, aside.event)


def _check_opener(replay: Replay, aside: Aside, opens: Opens) -> None:
    player, name, board = opens.player, replay.name(opens.player), replay.boards[opens.player]
    if opens.highest not in (None, replay.game.lowball) and aside.street == FIRST_STREET:
        said = "highest" if opens.highest else "lowest"
        message = f"{name} is named for the {said} card, which does not bring in at this game"
        replay.report("record/summary-differs", aside.line, message, "warning")
    if opens.card is not None and board and board[0] not in (opens.card, HIDDEN):
        message = f"{name} shows {NAMES[opens.card]} here, but was dealt {NAMES[board[0]]}"
        replay.report("cards/summary-differs", aside.line, message, "warning")
    step = replay.step(aside.steps)
    if step is None or step.street != aside.street or step.seat == replay.hand.seats[player].number:
        return
    # The turn passes on from a player who is all-in.
    if _put_in_by(replay, aside)[player] < replay.hand.seats[player].stack:
        message = f"{name} is named as the first to act, but seat {step.seat} acts first"
        replay.report("record/summary-differs", aside.line, message, "warning")


def _check_table(replay: Replay, ending: Ending, aside: Aside, recap: TableRecap) -> None:
    def differs(family: str, message: str) -> None:
        replay.report(f"{family}/summary-differs", aside.line, message, "warning")

    said = recap.pot_so_far
    if said is not None and not _is_pot(replay, aside, said, recap.rounding):
        pot = replay.money(aside.pot)
        differs("payout", f"the pot is {replay.money(said)} here, but {pot} has gone in")
    if recap.players is not None:
        _check_counts(replay, aside, recap)
    if recap.board and recap.board != (replay.community,):
        dealt = "none" if replay.community is None else NAMES[replay.community]
        differs(
            "cards", f"the community card is [{spell(recap.board)}] here, but {dealt} was dealt"
        )
    if recap.no_low and all(lows := [_shown_lows(replay, ending, pot) for pot in replay.pots]):
        differs("cards", f"no low is said to qualify, but {replay.name(lows[0][0])} has one")
    if recap.open_pair:
        reached = (p for p in replay.dealt_in if replay.last_street[p] >= OPEN_PAIR_STREET)
        boards = (replay.boards[p][:2] for p in reached)
        if not any(len(board) < 2 or HIDDEN in board or shows_pair(board) for board in boards):
            differs("cards", "an open pair is announced, but no board shows one")


def _shown_lows(replay: Replay, ending: Ending, pot: Pot) -> Sequence[int]:
    if len(pot.winners) == 2:
        return pot.winners[1]
    # A hand that was shown alone has not been ranked.
    hands = {player: replay.full_hand(player) for player in pot.eligible if player in ending.shown}
    return [
        player
        for player, cards in hands.items()
        for low in replay.game.rankings[1:]
        if cards and replay.value(cards, low) != NO_LOW
    ]


def _check_counts(replay: Replay, aside: Aside, recap: TableRecap) -> None:
    put_in, seats = _put_in_by(replay, aside), replay.hand.seats
    live = [player for player in replay.dealt_in if replay.last_street[player] >= aside.street]
    all_in = sum(put_in[player] >= seats[player].stack for player in live)
    # Whose last chips were not all matched has got some back.
    may_be_all_in = (None, all_in, all_in - any(replay.returned))
    if recap.players != len(live) or recap.all_in not in may_be_all_in:
        message = f"this miscounts the players: {len(live)} are in, and {all_in} of them all-in"
        replay.report("record/summary-differs", aside.line, message, "warning")


def _is_pot(replay: Replay, aside: Aside, amount: Money, rounding: Money) -> bool:
    """With or without a bet that nobody has matched."""
    gap = aside.pot - amount
    return abs(gap) <= rounding or abs(gap - unmatched(_put_in_by(replay, aside))[1]) <= rounding


def _put_in_by(replay: Replay, aside: Aside) -> list[Money]:
    put_in = dict(zip((seat.number for seat in replay.hand.seats), replay.antes, strict=True))
    for step in replay.steps[: aside.steps]:
        put_in[step.seat] += step.added
    return list(put_in.values())

"""Whatever a history says twice must agree. These checks decide nothing, and only warn."""

from typing import NamedTuple

from histools.cards import HIDDEN, NAMES, spell
from histools.model import Award, Opens, Outcome, Recap, TableRecap, unmatched
from histools.money import Money
from histools.referee.payout import Ending
from histools.referee.result import Replay
from histools.rules.opening import shows_pair
from histools.rules.pots import Pot


class Aside(NamedTuple):
    """A remark on the play, with the street, the number of actions and the pot when it is made."""

    line: int
    event: Opens | TableRecap
    street: int
    steps: int
    pot: Money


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
            street = dict(enumerate(replay.game.streets)).get(recap.folded_on, "another")
            said = f"folding on {street} street"
            _differs(replay, "record", line, player, said, _fate(replay, ending, player))
        for outcome in recap.outcomes:
            if not _came_to(replay, ending, player, outcome):
                said = f"as one who {outcome}"
                _differs(replay, "record", line, player, said, _fate(replay, ending, player))
                break
        if recap.wagered is not None:
            wagers = replay.put_in[player] + replay.returned[player] - replay.antes[player]
            if recap.wagered != (wagers > 0):
                said = "betting" if recap.wagered else "not betting"
                _differs(replay, "record", line, player, said, f"they bet {replay.money(wagers)}")
        if not (recap.won is recap.put_in is recap.net is recap.stack is None):
            _check_amounts(replay, line, recap)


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
    return player in replay.live and not replay.won[player]


def _fate(replay: Replay, ending: Ending, player: int) -> str:
    if player not in replay.dealt_in:
        return "they are not dealt in"
    if player not in replay.live:
        return f"they fold on {replay.game.streets[replay.last_street[player]]} street"
    shows = "show" if player in ending.shown else "do not show"
    return f"they stay in, {shows}, and are paid {replay.money(replay.won[player])}"


def _differs(replay: Replay, family: str, line: int, player: int, said: str, truth: str) -> None:
    message = f"the summary has {replay.name(player)} {said}, but {truth}"
    replay.report(f"{family}/summary-differs", line, message, "warning")


def check_awards(replay: Replay, ending: Ending) -> None:
    """A payout that names its pot or its half must name one that the player wins."""
    for line, award in ending.transfers:
        if type(award) is Award and (award.half or award.side_pot is not None) and award.amount:
            pots = {None: replay.pots, False: replay.pots[:1], True: replay.pots[1:]}
            if not any(_may_win(pot, award, ending) for pot in pots[award.side_pot]):
                pot = {None: "a pot", False: "the main pot", True: "a side pot"}[award.side_pot]
                part = f"the {award.half} half of {pot}" if award.half else pot
                message = f"{replay.name(award.player)} is paid {part}, but wins no such thing"
                replay.report("payout/summary-differs", line, message, "warning")


def _may_win(pot: Pot, award: Award, ending: Ending) -> bool:
    if not pot.winners:
        return award.player in pot.eligible
    parts = pot.winners
    # Some sites pay a pot in halves even if nobody contests it.
    if award.half and sum(player in ending.shown for player in pot.eligible) > 1:
        parts = parts[:1] if award.half == "high" else parts[1:]
    return any(award.player in part for part in parts)


def check_asides(replay: Replay, asides: list[Aside]) -> None:
    for aside in asides:
        if type(aside.event) is Opens:
            _check_opener(replay, aside, aside.event)
        elif type(aside.event) is TableRecap:
            _check_table(replay, aside, aside.event)


def _check_opener(replay: Replay, aside: Aside, opens: Opens) -> None:
    player, name, board = opens.player, replay.name(opens.player), replay.boards[opens.player]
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


def _check_table(replay: Replay, aside: Aside, recap: TableRecap) -> None:
    def differs(family: str, message: str) -> None:
        replay.report(f"{family}/summary-differs", aside.line, message, "warning")

    said = recap.pot_so_far
    if said is not None and not _is_pot(replay, aside, said):
        pot = replay.money(aside.pot)
        differs("payout", f"the pot is {replay.money(said)} here, but {pot} has gone in")
    if recap.board and recap.board != (replay.community,):
        dealt = "none" if replay.community is None else NAMES[replay.community]
        differs(
            "cards", f"the community card is [{spell(recap.board)}] here, but {dealt} was dealt"
        )
    if recap.no_low and all(len(pot.winners) == 2 for pot in replay.pots):
        name = replay.name(replay.pots[0].winners[1][0])
        differs("cards", f"no low is said to qualify, but {name} has one")
    if recap.open_pair:
        boards = (replay.boards[p][:2] for p in replay.dealt_in if replay.last_street[p])
        if not any(len(board) < 2 or HIDDEN in board or shows_pair(board) for board in boards):
            differs("cards", "an open pair is announced, but no board shows one")


def _is_pot(replay: Replay, aside: Aside, amount: Money) -> bool:
    """With or without a bet that nobody has matched."""
    return amount == aside.pot or amount == aside.pot - unmatched(_put_in_by(replay, aside))[1]


def _put_in_by(replay: Replay, aside: Aside) -> list[Money]:
    put_in = dict(zip((seat.number for seat in replay.hand.seats), replay.antes, strict=True))
    for step in replay.steps[: aside.steps]:
        put_in[step.seat] += step.added
    return list(put_in.values())

"""Beginning and ending a street: who is dealt to, and whose board leads."""

from histools.core.cards import DECK, HIDDEN, NAMES, Card
from histools.core.events import Street
from histools.core.findings import has_error
from histools.core.text import listed
from histools.referee import turns
from histools.referee.state import HandState
from histools.rules.games import (
    FIRST_STREET,
    LAST_BOARD_STREET,
    OPEN_PAIR_STREET,
    community_card,
    up_cards_by,
)
from histools.rules.round import Round
from histools.rules.turn_order import best_boards, board_value, has_open_pair, worst_door


def begin_street(state: HandState, line: int, event: Street) -> None:
    replay, live = state.replay, state.live
    if state.round.waiting:
        end_round(state, line)
    state.street = street = event.number
    if list(state.dealt[street]) != live:
        _check_who_is_dealt(state, line)
    if len(live) < 2 and street > FIRST_STREET and not state.doubted:
        name = replay.game.street_name(street)
        replay.report("cards/wrong-streets", line, f"{name} street is dealt to a finished hand")
        state.doubted.update(replay.dealt_in)
    if street > LAST_BOARD_STREET or event.community is not None:
        _check_community(state, line, event.community)
    last_street = replay.last_street
    for player in live:
        last_street[player] = street

    _rank_boards(state)
    open_pair = street == OPEN_PAIR_STREET and has_open_pair(
        replay.game, replay.house, street, state.boards.values(), len(live)
    )
    state.round = Round(
        street,
        state.hand.stakes,
        replay.house,
        state.stacks,
        live,
        open_pair,
        state.starters,
    )
    leader = state.leaders[0] if state.leaders else 0
    replay.leaders.append(leader if len(state.boards) == len(live) else None)
    state.round.start_at(leader)
    if len(state.round.active) < 2 <= len(live) and replay.all_in_street is None:
        replay.all_in_street = max(street - 1, FIRST_STREET)
    state.opener = None
    state.order_sound = state.amounts_sound = state.raises_sound = True


def end_round(state: HandState, line: int) -> None:
    round_ = state.round
    if round_.is_over() or len(state.live) < 2:
        return
    missing = [player for player in round_.waiting if player not in state.doubted]
    # Nobody need answer a bet that should not have been made.
    excused = not (state.amounts_sound and state.raises_sound) and has_error(state.replay.findings)
    if missing and not excused:
        names = listed(map(state.replay.name, missing))
        street = state.replay.game.street_name(state.street)
        message = f"{street} street ends with {names} still to act"
        state.order_fault("turn-order/missing-action", line, message)
    state.order_sound = False
    for player in round_.waiting:
        state.doubted.add(player)
        if len(state.live) > 1 and not state.plays_on(player):
            state.live.remove(player)
        if round_.owed(player):
            state.replay.money_sound = state.stacks_sound = False
    round_.waiting = []


def _rank_boards(state: HandState) -> None:
    """Rank the boards that are known, and find whom they ask to act first."""
    replay, street = state.replay, state.street
    size = up_cards_by(street)
    dealt, game = replay.boards, replay.game
    boards = state.boards = {}
    values = state.values = {}
    for player in state.live if replay.cards_sound else []:
        board = dealt[player][:size]
        if len(board) == size and HIDDEN not in board:
            boards[player] = board
            if street > FIRST_STREET:
                values[player] = board_value(game, board)
    if not boards:
        state.leaders = []
    elif street > FIRST_STREET:
        state.leaders = best_boards(replay.game, replay.house, boards, values)
    else:
        state.leaders = [worst_door(replay.game, boards)]


def _check_who_is_dealt(state: HandState, line: int) -> None:
    replay, dealt = state.replay, state.dealt[state.street]
    street = replay.game.street_name(state.street)
    for player, deal_line in dealt.items():
        if player in state.live:
            continue
        if (later := state.next_action(player)) is not None:
            turns.readmit(state, later, player)
        elif player not in state.doubted:
            message = f"{replay.name(player)} is dealt {street} street, but is out of the hand"
            replay.report("cards/wrong-count", deal_line, message)
            state.doubted.add(player)
    if state.is_in_mid_deal():
        return
    if not state.hand.records_boards or state.street > LAST_BOARD_STREET:
        _check_unlisted_cards(state, line)
    else:
        missing = [p for p in state.live if p not in dealt and p not in state.doubted]
        if missing and len(state.live) > 1:
            message = f"{listed(map(replay.name, missing))} should be dealt {street} street"
            replay.report("cards/wrong-count", line, message)
            state.doubted.update(missing)
            for player in missing:
                if len(state.live) > 1 and not state.plays_on(player):
                    state.live.remove(player)
                    replay.money_sound = False


def _check_unlisted_cards(state: HandState, line: int) -> None:
    """Where a history need not list everyone's card, it still treats like players alike."""
    replay, dealt = state.replay, state.dealt[state.street]
    is_last = state.street > LAST_BOARD_STREET
    if len(state.live) < 2 or (is_last and replay.community is not None):
        return
    if not state.hand.records_boards:
        listed_for = set().union(*state.dealt.values())
    else:
        listed_for = replay.holes_dealt if dealt.keys() <= replay.holes_dealt else set(state.live)
    for player in state.live:
        if player in listed_for and player not in dealt and player not in state.doubted:
            street = replay.game.street_name(state.street)
            message = f"the history lacks {replay.name(player)}'s card on {street} street"
            replay.report("cards/wrong-count", line, message, "warning")


def _check_community(state: HandState, line: int, card: Card | None) -> None:
    replay, live = state.replay, state.live
    later_cards = sum(replay.last_street) - FIRST_STREET * len(replay.last_street)
    dealt = replay.game.cards_by(FIRST_STREET) * state.starters + later_cards
    required, permitted = community_card(dealt, len(live))
    if card is None and not required:
        return
    left = f"{len(DECK) - dealt} cards are left for {len(live)} players"
    if card is None:
        replay.report("cards/community", line, f"no community card is dealt, but only {left}")
    elif not (permitted and state.street > LAST_BOARD_STREET):
        replay.report("cards/community", line, f"{NAMES[card]} is dealt for all, but {left}")
    elif dealt_to := state.dealt[state.street]:
        message = "a player is dealt a last card as well as the community card"
        replay.report("cards/community", min(dealt_to.values()), message)

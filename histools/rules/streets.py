"""Beginning and ending a street: who is dealt to, and whose board leads."""

from histools.cards import DECK, HIDDEN, NAMES, Card
from histools.findings import has_error
from histools.model import Street
from histools.rules import turns
from histools.rules.betting import Round
from histools.rules.dealing import community_card
from histools.rules.games import LAST_BOARD_STREET
from histools.rules.opening import best_boards, board_value, is_paired, worst_door
from histools.rules.table import Table
from histools.text import listed


def begin_street(table: Table, line: int, event: Street) -> None:
    replay, live = table.replay, table.live
    if table.round.waiting:
        end_round(table, line)
    table.street = street = event.number
    if list(table.dealt[street]) != live:
        _check_who_is_dealt(table, line)
    if len(live) < 2 and street and not table.doubted:
        name = replay.game.streets[street]
        replay.report("cards/wrong-streets", line, f"{name} street is dealt to a finished hand")
        table.doubted.update(replay.dealt_in)
    if street > LAST_BOARD_STREET or event.community is not None:
        _check_community(table, line, event.community)
    last_street = replay.last_street
    for player in live:
        last_street[player] = street

    _rank_boards(table)
    open_pair = (
        street == 1
        and replay.game.open_pair
        and replay.house.open_pair
        and (len(table.boards) < len(live) or any(map(is_paired, table.boards.values())))
    )
    table.round = Round(
        street,
        table.hand.stakes,
        replay.house,
        table.stacks,
        live,
        open_pair,
        len(replay.dealt_in),
    )
    leader = table.leaders[0] if table.leaders else 0
    replay.leaders.append(leader if len(table.boards) == len(live) else None)
    table.round.start_at(leader)
    if len(table.round.active) < 2 <= len(live) and replay.all_in_street is None:
        replay.all_in_street = max(street - 1, 0)
    table.opener = None
    table.order_sound = table.amounts_sound = table.raises_sound = True


def end_round(table: Table, line: int) -> None:
    round_ = table.round
    if round_.is_over() or len(table.live) < 2:
        return
    missing = [player for player in round_.waiting if player not in table.doubted]
    # Nobody need answer a bet that should not have been made.
    excused = not (table.amounts_sound and table.raises_sound) and has_error(table.replay.findings)
    if missing and not excused:
        names = listed(map(table.replay.name, missing))
        street = table.replay.game.streets[table.street]
        message = f"{street} street ends with {names} still to act"
        table.order_fault("turn-order/missing-action", line, message)
    table.order_sound = False
    for player in round_.waiting:
        table.doubted.add(player)
        if len(table.live) > 1 and not table.plays_on(player):
            table.live.remove(player)
        if round_.owed(player):
            table.replay.money_sound = table.stacks_sound = False
    round_.waiting = []


def _rank_boards(table: Table) -> None:
    """Rank the boards that are known, and find whom they ask to act first."""
    replay, street = table.replay, table.street
    size = street + 1 if street < LAST_BOARD_STREET else LAST_BOARD_STREET + 1
    dealt, game = replay.boards, replay.game
    boards = table.boards = {}
    values = table.values = {}
    for player in table.live if replay.cards_sound else ():
        board = dealt[player][:size]
        if len(board) == size and HIDDEN not in board:
            boards[player] = board
            if street:
                values[player] = board_value(game, board)
    if not boards:
        table.leaders = []
    elif street:
        table.leaders = best_boards(replay.game, replay.house, boards, values)
    else:
        table.leaders = [worst_door(replay.game, boards)]


def _check_who_is_dealt(table: Table, line: int) -> None:
    replay, dealt = table.replay, table.dealt[table.street]
    street = replay.game.streets[table.street]
    for player, deal_line in dealt.items():
        if player in table.live:
            continue
        if (later := table.next_action(player)) is not None:
            turns.readmit(table, later, player)
        elif player not in table.doubted:
            message = f"{replay.name(player)} is dealt {street} street, but is out of the hand"
            replay.report("cards/wrong-count", deal_line, message)
            table.doubted.add(player)
    if table.hand.records_boards and table.street <= LAST_BOARD_STREET:
        missing = [p for p in table.live if p not in dealt and p not in table.doubted]
        if missing and len(table.live) > 1:
            message = f"{listed(map(replay.name, missing))} should be dealt {street} street"
            replay.report("cards/wrong-count", line, message)
            table.doubted.update(missing)
            for player in missing:
                if len(table.live) > 1 and not table.plays_on(player):
                    table.live.remove(player)
                    replay.money_sound = False


def _check_community(table: Table, line: int, card: Card | None) -> None:
    replay, live = table.replay, table.live
    dealt = replay.game.cards_by(0) * len(replay.dealt_in) + sum(replay.last_street)
    required, permitted = community_card(dealt, len(live))
    if card is None and not required:
        return
    left = f"{len(DECK) - dealt} cards are left for {len(live)} players"
    if card is None:
        replay.report("cards/community", line, f"no community card is dealt, but only {left}")
    elif not (permitted and table.street > LAST_BOARD_STREET):
        replay.report("cards/community", line, f"{NAMES[card]} is dealt for all, but {left}")
    elif dealt_to := table.dealt[table.street]:
        message = "a player is dealt a last card as well as the community card"
        replay.report("cards/community", min(dealt_to.values()), message)

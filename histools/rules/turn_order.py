"""Who acts or shows first, and at what limit. Players are indexes in seat order."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence

from histools.core.cards import DECK, LOW_RANKS, RANK_COUNTER, Card, ace_low_rank
from histools.core.money import Money
from histools.rules import ranking
from histools.rules.games import OPEN_PAIR_STREET, Game
from histools.rules.houses import House

Boards = Mapping[int, Sequence[Card]]

_LOW_BIT = [1 << ace_low_rank(card) if ace_low_rank(card) < LOW_RANKS else 0 for card in DECK]


def clockwise(players: list[int], start: int) -> list[int]:
    """The players, given in seat order, from ``start`` or else from the next one to its left."""
    position = bisect_left(players, start)
    return players[position:] + players[:position]


def board_value(game: Game, board: Sequence[Card]) -> int:
    """Suits count for nothing on a board, which leaves under 2,400 values to remember a game."""
    ranks = 0
    for card in board:
        ranks += RANK_COUNTER[card]
    value = game.board_values.get(ranks)
    if value is None:
        value = game.board_values[ranks] = game.rankings[0](board)
    return value


def worst_door(game: Game, boards: Boards) -> int:
    """Who must bring in."""
    owners = {game.card_order[board[0]]: player for player, board in boards.items()}
    return owners[max(owners) if game.lowball else min(owners)]


def worst_card(game: Game) -> Card:
    return (max if game.lowball else min)(DECK, key=game.card_order.__getitem__)


def best_boards(game: Game, house: House, boards: Boards, values: dict[int, int]) -> list[int]:
    """Who may open, given each board's value: one player, unless the house breaks ties two ways."""
    best, tied = -1, []
    for player, value in values.items():
        if value > best:
            best, tied = value, [player]
        elif value == best:
            tied.append(player)
    if len(tied) == 1:
        return tied
    by_suit = max(tied, key=lambda player: max(game.card_order[c] for c in boards[player]))
    by_rule = {
        "seat": tied[0],
        "suit": by_suit,
        "suit-in-stud": by_suit if game.rankings == (ranking.high,) else tied[0],
    }
    return [by_rule[rule] for rule in house.tied_boards]


def leads_for_low(game: Game, board: list[Card], other: list[Card]) -> bool:
    """In a split game, whether a board shows a real low draw, and a better one than the other.

    More different low cards are better, and then lower ones.
    """
    if len(game.rankings) < 2:
        return False
    own, theirs = _low_ranks(board), _low_ranks(other)
    count, their_count = own.bit_count(), theirs.bit_count()
    return count >= 2 and (count > their_count or (count == their_count and own < theirs))


def _low_ranks(board: list[Card]) -> int:
    ranks = 0
    for card in board:
        ranks |= _LOW_BIT[card]
    return ranks


def has_open_pair(
    game: Game, house: House, street: int, boards: Collection[Sequence[Card]], live: int
) -> bool:
    """Whether the big bet may be used early. A board that is not known might hold a pair."""
    if street != OPEN_PAIR_STREET or not (game.open_pair and house.open_pair):
        return False
    return len(boards) < live or any(map(shows_pair, boards))


def shows_pair(board: Sequence[Card]) -> bool:
    """Whether the first two up-cards are of one rank."""
    return board[0] >> 2 == board[1] >> 2


def show_order(live: list[int], first: int, put_in: Sequence[Money]) -> list[int]:
    """Clockwise from ``first``, with the newest side pot's players before those all-in for less."""
    return sorted(clockwise(live, first), key=put_in.__getitem__, reverse=True)

"""Who acts first on a street. Players are indexes in seat order."""

from collections.abc import Mapping, Sequence

from histools.cards import Card
from histools.rules import ranking
from histools.rules.games import Game
from histools.rules.houses import House


def clockwise(players: list[int], start: int) -> list[int]:
    """The players, given in seat order, from ``start`` or else from the next one to its left."""
    for position, player in enumerate(players):
        if player >= start:
            return players[position:] + players[:position]
    return players[:]


def worst_door(game: Game, doors: Mapping[int, Card]) -> int:
    """Who must bring in."""
    worst = max if game.lowball else min
    return worst(doors, key=lambda player: game.card_order(doors[player]))


def best_boards(
    game: Game, house: House, boards: Mapping[int, Sequence[Card]], values: Mapping[int, int]
) -> list[int]:
    """Who may open, given each board's value: one player, unless the house breaks ties two ways."""
    best = max(values.values())
    tied = [player for player, value in values.items() if value == best]
    if len(tied) == 1:
        return tied
    by_suit = max(tied, key=lambda player: max(map(game.card_order, boards[player])))
    by_rule = {
        "seat": tied[0],
        "suit": by_suit,
        "suit-in-stud": by_suit if game.rankings == (ranking.high,) else tied[0],
    }
    return [by_rule[rule] for rule in house.tied_boards]


def is_paired(board: Sequence[Card]) -> bool:
    return len({card >> 2 for card in board}) < len(board)

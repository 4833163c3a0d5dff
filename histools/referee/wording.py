"""Who holds what, in words."""

from histools.referee.result import Replay
from histools.rules import ranking
from histools.rules.pots import Pot
from histools.text import listed


def holding(replay: Replay, player: int, part: int = 0) -> str:
    cards = replay.full_hand(player)
    return f" with {ranking.describe(cards, replay.game.rankings[part])}" if cards else ""


def winners_in_words(replay: Replay, pot: Pot) -> str:
    return ", and ".join(
        f"{listed(map(replay.name, players))} {'wins' if len(players) == 1 else 'tie'}"
        + holding(replay, players[0], part)
        for part, players in enumerate(pot.winners)
    )

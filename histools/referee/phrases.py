"""Players by name, and who holds what in words."""

from histools.core.errors import HistoolsError
from histools.core.text import listed, shortened, suggestion
from histools.referee.result import Replay
from histools.rules import ranking
from histools.rules.pots import Pot


def player_named(replay: Replay, name: str) -> int:
    players = {replay.name(player): player for player in replay.dealt_in}
    if name not in players:
        raise HistoolsError(
            f"This hand's players are {listed(map(shortened, players))}, not '{name}'."
            + suggestion(name, players)
        )
    return players[name]


def holding(replay: Replay, player: int, part: int = 0) -> str:
    cards = replay.full_hand(player)
    return f" with {ranking.describe(cards, replay.game.rankings[part])}" if cards else ""


def winners_in_words(replay: Replay, pot: Pot) -> str:
    return ", and ".join(
        f"{listed(map(replay.name, players))} {'wins' if len(players) == 1 else 'tie'}"
        + holding(replay, players[0], part)
        for part, players in enumerate(pot.winners)
    )

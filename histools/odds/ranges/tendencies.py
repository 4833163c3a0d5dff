"""What a player has done in a hand, and how often they do that."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.core.text import counted
from histools.rules.games import FIRST_STREET
from histools.rules.observation import AGGRESSIVE, Move

# Times done and chances, by the name of a rate in the standard set.
Counts = Mapping[str, tuple[int, int]]

# The rates that are used, each with a guess for a field of which nothing is known.
RATES = {
    "vpip": 0.30,
    "raise_3rd": 0.15,
    "limp": 0.20,
    "reraise_3rd": 0.07,
    "three_bet": 0.07,
    "steal": 0.35,
    "fold_to_steal": 0.60,
}
# Three are left to act. ``behind`` leaves out the bring-in, who acts only if somebody completes.
_MOST_BEHIND_A_STEAL = 2
# With so many chances, a player's own rate and the field's count equally.
_LEANING = 20
_LEAST_RATE = 0.02
_BY_STRENGTH = ("check", "call", "bet", "raise")


class Tendencies(NamedTuple):
    """Of one opponent and of the whole field, in one game."""

    own: Counts
    field: Counts

    def rate(self, name: str) -> float:
        """The player's rate, leaning on the field's, which leans on a guess."""
        rate = RATES[name]
        for counts in (self.field, self.own):
            done, chances = counts.get(name, (0, 0))
            rate = (done + _LEANING * rate) / (chances + _LEANING)
        return rate


class Play(NamedTuple):
    """A way into the pot on third street."""

    did: str
    # How often the player does this, and how often something stronger in its place.
    rate: float
    stronger: float
    # How many chances of their own that rests on.
    chances: int

    @property
    def words(self) -> str:
        grounds = f"going by {counted(self.chances, 'chance')}" if self.chances else "if typical"
        return f"{self.did} (about {self.rate:.0%} of the time, {grounds})"


def third_street_play(player: int, moves: Sequence[Move], tendencies: Tendencies) -> Play | None:
    """The player's last raise, or else their first call. None if they have chosen neither."""
    entries = [m for m in moves if m.street == FIRST_STREET and m.kind in ("call", *AGGRESSIVE)]
    own = [place for place, move in enumerate(entries) if move.player == player]
    if not own:
        return None
    place = max((p for p in own if entries[p].kind != "call"), default=own[0])
    move, rate = entries[place], tendencies.rate
    brought_in = [move.player for move in moves if move.kind == "bring-in"]

    def play(did: str, name: str, how_often: float | None = None, stronger: float = 0) -> Play:
        how_often = max(rate(name) if how_often is None else how_often, _LEAST_RATE)
        return Play(did, how_often, stronger, tendencies.own.get(name, (0, 0))[1])

    first_in = entries[0]
    stolen = first_in.kind == "complete" and is_steal_spot(not brought_in, 0, first_in.behind)
    if move.kind == "complete":
        if stolen and not place:
            return play("completed in a steal position", "steal")
        return play("completed", "raise_3rd")
    if move.kind == "raise":
        return play("raised", "reraise_3rd") if move.bets < 2 else play("re-raised", "three_bet")
    if all(earlier.kind == "call" for earlier in entries[:place]):
        return play("limped", "limp", stronger=rate("raise_3rd"))
    raises = rate("reraise_3rd")
    if stolen and place == 1 and player in brought_in:
        return play("called a steal", "fold_to_steal", 1 - rate("fold_to_steal") - raises, raises)
    return play("called a bet", "vpip", rate("vpip") - raises, raises)


def is_steal_spot(forced: Any, entered: Any, behind: Any) -> NDArray[np.bool_]:
    """Whether to complete would be a steal: late, and first in after the bring-in.

    ``entered`` counts the voluntary actions so far. It is for one decision, or for arrays of them.
    """
    return np.asarray(np.logical_not(forced) & (entered == 0) & (behind <= _MOST_BEHIND_A_STEAL))


def later_actions(player: int, moves: Sequence[Move]) -> dict[int, str]:
    """The player's strongest action on each street after third."""
    strongest: dict[int, str] = {}
    for move in moves:
        if move.player == player and move.street > FIRST_STREET and move.kind in _BY_STRENGTH:
            so_far = strongest.get(move.street, move.kind)
            strongest[move.street] = max(so_far, move.kind, key=_BY_STRENGTH.index)
    return strongest

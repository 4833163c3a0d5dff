"""Calls and folds that are mistakes whatever is hidden or to come."""

from collections.abc import Sequence
from typing import NamedTuple

from histools.core.cards import HIDDEN, spell
from histools.core.model import MAIN_GAMES
from histools.core.money import pretty
from histools.core.text import listed, shortened
from histools.odds import proofs
from histools.odds.outlook import Outlook, total
from histools.odds.prices import pots_in_reach
from histools.rules.games import FIRST_STREET, LAST_STREET
from histools.rules.observation import Kind, Observation

DEAD_CALL, FOLDED_LOCK = "dead-call", "folded-lock"
_SAMPLES, _GLANCE = 2_000, 200
_FIFTH_STREET = FIRST_STREET + 2


class Certainty(NamedTuple):
    kind: str
    # What a call wins against any cards, less the call, in big bets.
    value_of_a_call: float
    why: str


def certain_mistake(
    seen: Observation, action: Kind, names: Sequence[str], currency: str
) -> Certainty | None:
    """A proof supposes a showdown against everyone who is still in. ``names`` are by player."""
    stakes, folds = seen.setup.stakes, action == "fold"
    is_open_to_proof = seen.setup.game in MAIN_GAMES and seen.street >= _FIFTH_STREET
    if action not in ("call", "fold") or not (is_open_to_proof and stakes.big):
        return None
    pots = pots_in_reach(seen)
    # The last pot has the fewest opponents: a share of any pot is a share of that one too.
    contested = [pot for pot in pots if len(pot.eligible) > 1]
    rivals = [p for pot in contested[-1:] for p in pot.eligible if p != seen.player]
    if not proofs.is_provable(seen, rivals):
        return None
    # One deal that goes the other way settles most decisions, far sooner than a search.
    shares = Outlook(seen, {}, _GLANCE).shares(contested[-1:])
    boards = listed(
        f"{shortened(names[rival])} showing {spell(c for c in seen.boards[rival] if c != HIDDEN)}"
        for rival in rivals
    )
    against = f"against {boards}, whatever was hidden{' or to come' * (seen.street < LAST_STREET)}"
    if folds and shares.all() and proofs.always_shares(seen, rivals):
        value = Outlook(seen, {}, _SAMPLES).equity(pots).equity * total(pots) - seen.to_call
        pot = f"{'side ' * (len(contested) > 1)}pot of {pretty(contested[-1].amount, currency)}"
        why = f"Folded {_held(seen)}, which wins at least a share of a {pot} {against}."
        return Certainty(FOLDED_LOCK, value / stakes.big, why)
    if not (folds or shares.any()) and proofs.never_shares(seen, rivals):
        call = pretty(seen.to_call, currency)
        why = f"Called {call} with {_held(seen)}, which wins nothing at a showdown {against}."
        return Certainty(DEAD_CALL, -seen.to_call / stakes.big, why)
    return None


def _held(seen: Observation) -> str:
    shared = () if seen.community in (None, HIDDEN) else (seen.community,)
    return " and ".join(seen.setup.rules.describe([*seen.cards, *shared]))

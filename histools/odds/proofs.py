"""Whether a hand can still win a share of a pot, or fail to: searched in full, never sampled."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from histools.core.cards import HIDDEN
from histools.odds.draws import deck_without, every_draw
from histools.odds.evaluator import CARDS, CardSets, Values, card_set, hand_values
from histools.rules.observation import Observation
from histools.rules.ranking import NO_LOW

# With more unknown cards in one hand, as before fifth street, it can all but always win and lose.
MOST_UNKNOWN = 4
# A search that takes more steps than this proves nothing.
_MOST_STEPS = 500_000


class _Completions(NamedTuple):
    """Every set of unseen cards that completes one hand, and that hand's values."""

    draws: CardSets
    values: list[Values]


def is_provable(observation: Observation, rivals: Sequence[int]) -> bool:
    """A community card that may yet come would make deals that the search does not try."""
    if not observation.knows_cards or not rivals or observation.may_run_short:
        return False
    known = (sum(card != HIDDEN for card in observation.shown(rival)) for rival in rivals)
    return CARDS - min(known) - (observation.last_card is not None) <= MOST_UNKNOWN


def never_shares(observation: Observation, rivals: Sequence[int]) -> bool:
    """Whether no deal gives the player any part of a pot against these opponents."""
    own, theirs = _completions(observation, rivals)
    steps = iter(range(_MOST_STEPS))
    for part, values in enumerate(own.values):
        for row in np.argsort(-values):
            if values[row] == NO_LOW:
                break
            no_better = [
                rival.draws[
                    (rival.values[part] <= values[row]) & (rival.draws & own.draws[row] == 0)
                ]
                for rival in theirs
            ]
            if _may_go_together(no_better, steps):
                return False
    return True


def always_shares(observation: Observation, rivals: Sequence[int]) -> bool:
    """Whether every deal gives the player some part of a pot against these opponents."""
    own, theirs = _completions(observation, rivals)
    steps = iter(range(_MOST_STEPS))
    for row in np.argsort(own.values[0]):
        # For each opponent and each part that the player is in for, the draws that take it away.
        beating = [
            [
                (rival.values[part] > values[row]) & (rival.draws & own.draws[row] == 0)
                for part, values in enumerate(own.values)
                if values[row] != NO_LOW
            ]
            for rival in theirs
        ]
        if any(np.logical_and.reduce(parts).any() for parts in beating):
            return False
        for high, low in permutations(range(len(theirs)), 2):
            halves = [theirs[high].draws[beating[high][0]], theirs[low].draws[beating[low][-1]]]
            if _may_go_together(halves, steps):
                return False
    return True


def _completions(
    observation: Observation, rivals: Sequence[int]
) -> tuple[_Completions, list[_Completions]]:
    deck = deck_without(card_set(observation.seen))
    shared = [] if observation.last_card is None else [observation.last_card]

    def of(cards: Sequence[int]) -> _Completions:
        held = card_set([*cards, *shared])
        draws = every_draw(deck, CARDS - held.bit_count())
        return _Completions(draws, hand_values(observation.setup.game, draws | held))

    return of(observation.cards), [of(observation.shown(rival)) for rival in rivals]


def _may_go_together(choices: list[CardSets], steps: Iterator[int]) -> bool:
    """False only if there is no way to take one set from each without using a card twice."""
    fewest, *others = sorted(choices, key=len)
    if not others:
        return len(fewest) > 0
    return any(
        next(steps, None) is None
        or _may_go_together([sets[sets & cards == 0] for sets in others], steps)
        for cards in fewest
    )

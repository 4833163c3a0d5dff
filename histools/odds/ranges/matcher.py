"""The parts of a card pattern, and how each matches many holdings at once."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from histools.core.cards import HIDDEN
from histools.odds.ranges.spans import ace_rule
from histools.odds.ranges.start_order import share_of_better_starts
from histools.odds.ranges.starts import CLASSES_OF, Ints, Mask, class_numbers

RANK_VARIABLES = "RON"
START = (0, 1, 2)

Weights = NDArray[np.float64]
# Each variable that has a value, with the place of the card that gave it.
Bound = frozenset[tuple[str, int]]
# For each way to bind the variables, the weight of each holding: 0 where it does not match.
Ways = dict[Bound, Weights]


class OneCard(NamedTuple):
    # Whether each of the 53 cards fits, under each of ACE_RULES. None if all do.
    fits: tuple[Mask, ...] | None
    variables: str


class Run(NamedTuple):
    """Cards in the order dealt. A group stands for as many places as it is wide."""

    items: tuple["OneCard | Either", ...]
    # The items from and up to which no two cards share a rank.
    unpaired: tuple[tuple[int, int], ...]


class Either(NamedTuple):
    options: tuple[tuple["Node", float], ...]


class Joined(NamedTuple):
    first: "Node"
    # Each further part, and whether it must match or must not.
    others: tuple[tuple["Node", bool], ...]


class Named(NamedTuple):
    classes: tuple[str, ...]


class Best(NamedTuple):
    share: float


Node = Run | Either | Joined | Named | Best


def width(node: Node | OneCard, at: int, down: int) -> int:
    """How many places a part takes up, from place ``at``."""
    match node:
        case OneCard():
            return 1
        case Run():
            return starts(node, at, down)[-1] - at
        case Named() | Best():
            return len(START)
    return max(width(part, at, down) for part in _parts(node))


def places(node: Node | OneCard, at: int, down: int) -> set[int]:
    """The places whose cards matter to a part."""
    match node:
        case OneCard():
            found = {at} if node.fits or node.variables else set()
        case Run():
            begins = starts(node, at, down)
            found = {p for first, end in node.unpaired for p in range(begins[first], begins[end])}
            for item, start in zip(node.items, begins, strict=False):
                found |= places(item, start, down)
        case Named() | Best():
            found = set(START)
        case _:
            found = {place for part in _parts(node) for place in places(part, at, down)}
    return found.union(range(down)) if any(place < down for place in found) else found


def _parts(node: Either | Joined) -> list[Node]:
    if isinstance(node, Either):
        return [option for option, _ in node.options]
    return [node.first, *(part for part, _ in node.others)]


def starts(run: Run, at: int, down: int) -> list[int]:
    """Where each item begins, and where the last ends. A first group takes all the down cards."""
    begins = [at]
    for item in run.items:
        end = begins[-1] + width(item, begins[-1], down)
        begins.append(max(end, down) if isinstance(item, Either) else end)
    return begins


@dataclass
class Matcher:
    """``cards`` has a column for each place. A place without one is open, and may yet fit."""

    cards: Mapping[int, Ints]
    rows: int
    game: str
    down: int
    # Whether no place that matters is open. Until then, a variable may be bound by a later card.
    whole: bool
    _classes: dict[str, Ints] = field(default_factory=dict)

    def weights(self, node: Node) -> Weights:
        """Outside parentheses, each run of cards has variables of its own."""
        match node:
            case Either():
                best = np.zeros(self.rows)
                for option, weight in node.options:
                    np.maximum(best, weight * self.weights(option), out=best)
                return best
            case Joined():
                result = self.weights(node.first)
                for part, wanted in node.others:
                    if wanted:
                        result = result * self.weights(part)
                    elif places(part, 0, self.down) <= self.cards.keys():
                        result = result * (1 - self.weights(part))
                return result
            case Run(items=(Either() as group,), unpaired=()):
                return self.weights(group)
        return self._best(self._ways(node, 0, frozenset()))

    def _best(self, ways: Ways) -> Weights:
        best = np.zeros(self.rows)
        for weights in ways.values():
            np.maximum(best, weights, out=best)
        return best

    def _ways(self, node: Node, at: int, bound: Bound) -> Ways:
        match node:
            case Run():
                orders: list[dict[int, int]] = [{}]
                if self.down == 2 and at == 0 and isinstance(node.items[0], OneCard):
                    orders.append({0: 1, 1: 0})
                return _merged(w for order in orders for w in self._run(node, at, bound, order))
            case Either():
                return _merged(
                    (after, weight * weights)
                    for option, weight in node.options
                    for after, weights in self._ways(option, at, bound).items()
                )
            case Joined():
                ways = self._ways(node.first, at, bound)
                for part, wanted in sorted(node.others, key=lambda other: not other[1]):
                    if wanted:
                        ways = self._and(ways, part, at)
                    elif self.whole:
                        ways = {
                            after: weights * (1 - self._best(self._ways(part, at, after)))
                            for after, weights in ways.items()
                        }
                return ways
        return {bound: self._start(node).astype(np.float64)}

    def _and(self, ways: Ways, node: Node, at: int) -> Ways:
        return _merged(
            (after, weights * more)
            for before, weights in ways.items()
            for after, more in self._ways(node, at, before).items()
        )

    def _run(
        self, run: Run, at: int, bound: Bound, order: dict[int, int]
    ) -> Iterator[tuple[Bound, Weights]]:
        begins = starts(run, at, self.down)
        fits, values = np.ones(self.rows, bool), dict(bound)
        for item, start in zip(run.items, begins, strict=False):
            place = order.get(start, start)
            if isinstance(item, OneCard) and place in self.cards:
                if item.fits:
                    fits &= item.fits[ace_rule(self.game)].take(self.cards[place])
                for variable in item.variables:
                    fits &= self._bind(variable, place, values)
        for first, end in run.unpaired:
            within = (order.get(place, place) for place in range(begins[first], begins[end]))
            for one, other in combinations([self.cards[p] for p in within if p in self.cards], 2):
                fits &= (one >> 2 != other >> 2) & (one != HIDDEN) & (other != HIDDEN)
        ways = _merged([(frozenset(values.items()), fits.astype(np.float64))])
        # Groups come last, so that what they leave out can use the run's variables.
        for item, start in zip(run.items, begins, strict=False):
            if isinstance(item, Either):
                ways = self._and(ways, item, start)
        yield from ways.items()

    def _bind(self, variable: str, place: int, values: dict[str, int]) -> Mask:
        """Where the card at this place agrees with the variables so far, which gain this one."""
        is_rank = variable in RANK_VARIABLES
        cards = self.cards[place]
        fits: Mask = cards != HIDDEN
        for other, source in values.items():
            if (other in RANK_VARIABLES) == is_rank:
                differences = cards ^ self.cards[source]
                alike = (differences >> 2 if is_rank else differences & 3) == 0
                fits &= alike == (other == variable)
        values.setdefault(variable, place)
        return fits

    def _start(self, node: Named | Best) -> Mask:
        if self.down != 2 or not self.cards.keys() >= set(START):
            return np.full(self.rows, self.down == 2)
        first, second, door = (self.cards[place] for place in START)
        known: Mask = (first != HIDDEN) & (second != HIDDEN) & (door != HIDDEN)
        if isinstance(node, Best):
            if self.game not in CLASSES_OF:
                return np.zeros(self.rows, bool)
            return known & (share_of_better_starts(self.game)[door, first, second] < node.share)
        # A name from another game means the same cards in this one.
        game = next(g for g in (self.game, *CLASSES_OF) if node.classes[0] in CLASSES_OF.get(g, ()))
        if game not in self._classes:
            start = np.stack([first, second, door], axis=1)
            self._classes[game] = class_numbers(game, start >> 2, start & 3)
        is_named: Mask = np.isin(CLASSES_OF[game], node.classes)
        return known & is_named[self._classes[game]]


def _merged(ways: Iterable[tuple[Bound, Weights]]) -> Ways:
    """A holding that fits in several ways counts once, at its greatest weight."""
    merged: Ways = {}
    for bound, weights in ways:
        if bound in merged:
            merged[bound] = np.maximum(merged[bound], weights)
        elif weights.any():
            merged[bound] = weights
    return merged

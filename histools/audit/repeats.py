"""Hands that share more of their deal than chance allows.

Each hand is compared with the one before it, and with those of its site that have a few cards in
a row in common. The correction counts every pair of hands all the same.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import comb, perm
from typing import NamedTuple

import numpy as np

from histools.audit.chance import Family, no_proof
from histools.audit.deals import (
    DOOR,
    HOLES,
    NOT_DEALT,
    ROUNDS,
    Deals,
    card_sets,
    set_sizes,
)
from histools.audit.results import REPEATED_DEAL, AuditFinding, Part, Sensitivity
from histools.audit.timeline import Timeline
from histools.core.cards import DECK, HIDDEN
from histools.core.text import counted
from histools.formats.limits import SEATS
from histools.stats.facts import Ints, Mask
from histools.stats.intervals import Floats

_LAYOUTS = ("to the same places", "in the same order", "as the same hands, to other seats")
_LONGEST_RUN, _NEIGHBOURS, _PAIRS_AT_ONCE = 4, 4, 50_000
_OTHER_CAUSES = "One hand saved or typed twice under two numbers, or a deal replayed on purpose."

_CARDS = range(len(DECK) + 1)
# For so many cards compared and so many alike. The first factor pays for play deciding how many
# are dealt: it makes this the inverse of a likelihood ratio, which any stopping rule leaves valid.
_CHANCE = np.array(
    [[(n + 1) * comb(n, k) / perm(len(DECK), k) if k <= n else 1 for k in _CARDS] for n in _CARDS]
)


class _Match(NamedTuple):
    p_value: float
    # Rows of the deals.
    earlier: int
    later: int
    layout: int
    compared: int
    alike: int


def find_repeats(deals: Deals, timeline: Timeline) -> tuple[Part, Mask]:
    """Also says which hands repeat another, since no other test may count their cards twice."""
    site = timeline.site[deals.hand]
    sets = np.concatenate([card_sets(_flat(part.cards)) for _, part in deals.in_parts()])
    known = set_sizes(sets)
    follows = np.flatnonzero(np.diff(timeline["table"][deals.hand]) == 0)
    near = Family("repeat of the hand before", len(follows))
    far = Family("repeat of any hand", sum(comb(int(n), 2) for n in np.bincount(site)))
    searches = (
        (near, (follows, follows + 1)),
        (far, _alike_in_part(deals, np.flatnonzero(known >= _cards_needed(far)), site)),
    )
    found: dict[tuple[int, int], _Match] = {}
    for family, (earlier, later) in searches:
        enough = set_sizes(sets[earlier] & sets[later]) >= _cards_needed(family)
        for match in _significant(deals, earlier[enough], later[enough], family):
            pair = match.earlier, match.later
            found[pair] = min(match, found.get(pair, match))

    findings, is_repeat = [], np.zeros(len(known), bool)
    for rows, matches in _groups(found):
        is_repeat[rows[1:]] = True
        findings.append(_finding(timeline, deals.hand[rows].tolist(), matches, deals))
    return Part(findings, (), [_reach(known, near, far)], near.tests + far.tests), is_repeat


def _flat(cards: Ints) -> Ints:
    return cards.reshape(len(cards), ROUNDS * SEATS)


def _cards_needed(family: Family) -> int:
    return int(np.argmax(_CHANCE.diagonal() * len(_LAYOUTS) <= family.level))


def _alike_in_part(deals: Deals, rows: Ints, site: Ints) -> tuple[Ints, Ints]:
    """Pairs that share a run of cards: in the order dealt, or in one player's hand."""
    # Runs are long enough that few hands share one by chance, which keeps the time linear.
    width = min(int(np.log(8 * len(rows) + 1) / np.log(len(DECK))) + 1, _LONGEST_RUN)
    width, cards = max(width, 2), deals.cards[rows]
    in_order = _in_order(cards)
    by_player = cards.transpose(0, 2, 1).reshape(-1, ROUNDS)
    pairs = [np.zeros(0, np.int64)]
    for sequences, owners in ((in_order, rows), (by_player, np.repeat(rows, SEATS))):
        for start in range(sequences.shape[1] - width + 1):
            has_run = sequences[:, start] < HIDDEN
            for step in range(1, width):
                has_run &= sequences[:, start + step] < HIDDEN
            hands, runs = owners[has_run], sequences[has_run, start : start + width]
            keys = site[hands].astype(np.int64)
            for column in runs.T:
                keys = keys * len(DECK) + column
            order = np.argsort(keys, kind="stable")
            keys, hands = keys[order], hands[order].astype(np.int64)
            for step in range(1, _NEIGHBOURS + 1):
                same = keys[step:] == keys[:-step]
                pairs.append(hands[:-step][same] * len(site) + hands[step:][same])
    return np.divmod(np.unique(np.concatenate(pairs)), max(len(site), 1))


def _in_order(cards: Ints) -> Ints:
    """Each hand's cards as they came off the deck, whoever got them."""
    cards = _flat(cards)
    is_dealt = cards != NOT_DEALT
    packed = np.full_like(cards, NOT_DEALT)
    packed[np.arange(cards.shape[1]) < is_dealt.sum(axis=1)[:, None]] = cards[is_dealt]
    return packed


def _significant(deals: Deals, earlier: Ints, later: Ints, family: Family) -> Iterator[_Match]:
    for start in range(0, len(earlier), _PAIRS_AT_ONCE):
        first, second = (rows[start : start + _PAIRS_AT_ONCE] for rows in (earlier, later))
        compared, alike, p_values = _compare(deals.cards[first], deals.cards[second])
        for pair in np.flatnonzero(p_values.min(axis=0) <= family.level):
            best = p_values[:, pair].argmin(), pair
            fields = first[pair], second[pair], best[0], compared[best], alike[best]
            yield _Match(family.corrected(float(p_values[best])), *map(int, fields))


def _compare(first: Ints, second: Ints) -> tuple[Ints, Ints, Floats]:
    """For each layout and pair: the cards compared, those alike, and the chance of so many."""
    for cards in (first, second):
        # A site may sort the down cards, so they match in either order, at twice the chance.
        cards[:, HOLES].sort(axis=1)
    same_door = (first[:, DOOR, :, None] == second[:, DOOR, None, :]) & (
        first[:, DOOR, :, None] < HIDDEN
    )
    reseated = np.take_along_axis(second, same_door.argmax(axis=2)[:, None, :], axis=2)
    has_twin = same_door.any(axis=2)
    reseated = np.where(has_twin[:, None, :], reseated, second)
    seatings = (second[:, DOOR] != NOT_DEALT).sum(axis=1).astype(float) ** has_twin.sum(axis=1)

    holes_in_deck = (first[:, HOLES] != NOT_DEALT).sum(axis=(1, 2))[:, None]
    results = []
    for one, other, hole_cards, choices in (
        (_flat(first), _flat(second), 2 * SEATS, 1),
        (_in_order(first), _in_order(second), holes_in_deck, 1),
        (_flat(first), _flat(reseated), 2 * SEATS, seatings),
    ):
        both = (one < HIDDEN) & (other < HIDDEN)
        same = both & (one == other)
        holes = (same & (np.arange(ROUNDS * SEATS) < hole_cards)).sum(axis=1)
        compared, alike = both.sum(axis=1), same.sum(axis=1)
        results.append((compared, alike, _CHANCE[compared, alike] * 2.0**holes * choices))
    compared, alike, chance = map(np.array, zip(*results, strict=True))
    return compared, alike, chance * len(_LAYOUTS)


def _groups(found: dict[tuple[int, int], _Match]) -> Iterator[tuple[list[int], list[_Match]]]:
    """The hands that matches join, with those matches."""
    neighbours: dict[int, list[int]] = defaultdict(list)
    for earlier, later in found:
        neighbours[earlier].append(later)
        neighbours[later].append(earlier)
    for first in sorted(neighbours):
        rows, matches, waiting = [], [], [first]
        while waiting:
            if others := neighbours.pop(row := waiting.pop(), None):
                rows.append(row)
                matches += [found[row, other] for other in others if other > row]
                waiting += others
        if rows:
            yield sorted(rows), matches


def _finding(
    timeline: Timeline, hands: list[int], matches: list[_Match], deals: Deals
) -> AuditFinding:
    best = min(matches)
    first, second = (timeline.hand_id(int(deals.hand[row])) for row in (best.earlier, best.later))
    more = f". In all, {len(hands):,} hands share this deal" if len(hands) > 2 else ""
    message = (
        f"in hands {first} and {second}, {best.alike} of the {best.compared} cards that both "
        f"record were dealt {_LAYOUTS[best.layout]}{more}. {no_proof(best.p_value)}"
    )
    effect = best.alike / best.compared
    return timeline.finding(
        REPEATED_DEAL, "warning", hands, (), message, _OTHER_CAUSES, effect, best.p_value
    )


def _reach(known: Ints, near: Family, far: Family) -> Sensitivity:
    if not far.tests:
        return Sensitivity(REPEATED_DEAL, None, 2, "A repeated deal takes 2 hands of one site.")
    least, most = _cards_needed(near), _cards_needed(far)
    sooner = f", or {least} if one hand follows the other" if least < most else ""
    message = f"A repeated deal shows once {most} of its cards are on record{sooner}."
    if short := int((known < most).sum()):
        message += f" Fewer than {most} are on record in {counted(short, 'hand')}."
    return Sensitivity(REPEATED_DEAL, 1.0, None, message)

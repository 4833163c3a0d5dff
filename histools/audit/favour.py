"""Whether the deal favours or slights a player, or a seat."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from histools.audit import draws
from histools.audit.chance import Family, Reach, surprise_beyond, tail, typical
from histools.audit.deals import FIRST, NOBODY, Deals
from histools.audit.results import UNEVEN_DEAL, Part
from histools.audit.timeline import Timeline
from histools.audit.traits import KINDS, Sign, against_chance, examples, too_often
from histools.core.cards import DECK, HIDDEN
from histools.stats.facts import Ints, Mask
from histools.stats.intervals import Floats

_SEAT_NUMBERS = 128
_OTHER_CAUSES = (
    "Hands that were saved or typed because of their cards or result, or seats written down in "
    "the order of play. A player need not know of a deal that favours them."
)


class _Kind(NamedTuple):
    """A family of tests, with its words."""

    family: str
    # What somebody did so many times, and out of what.
    deed: str
    unit: str
    # For the sensitivity: the subject of its sentence, and an effect too large to miss.
    subject: str
    gross: float
    gross_words: str


_CARDS = _Kind(
    *("first cards", "was dealt {}", "first cards"),
    *("A typical player who is dealt aces", 3, "a typical player who gets three times the aces"),
)
_DRAWS: dict[_Kind, Callable[[Deals], draws.Draws]] = {
    _Kind(
        *("strong starts", "had a strong start", "hands"),
        *("One whose down cards are on record and who starts strong", 2),
        "a typical player who starts strong twice as often",
    ): draws.strong_starts,
    _Kind(
        *("bring-ins", "had to bring in", "hands"),
        *("A typical player who brings in", 0, "a typical player who never brings in"),
    ): draws.bring_ins,
    _Kind(
        *("catches", "caught a card that helped", "streets on which it mattered who got which"),
        *(
            "A typical player who catches well",
            1.5,
            "a typical player who catches well 1.5 times as often",
        ),
    ): draws.catches,
}


class _Counts(NamedTuple):
    """By holder, and all but ``trials`` by trait too."""

    observed: Floats
    expected: Floats
    trials: Floats


def check_favour(deals: Deals, timeline: Timeline) -> Iterator[tuple[Part, list[Sign]]]:
    holders = _Holders(deals, timeline)
    yield _first_cards(holders)
    for kind, find in _DRAWS.items():
        yield _draws(holders, kind, find(deals))


class _Holders:
    """Numbers the players, and after them each site's seats."""

    def __init__(self, deals: Deals, timeline: Timeline) -> None:
        self.deals, self.timeline, self.names = deals, timeline, timeline.players.names
        sites = list(timeline.hands["site"].cat.categories)
        self.site_of_deal = timeline.site[deals.hand]
        of_players = np.array([sites.index(name.site) for name in self.names], int)
        of_seats = np.repeat(np.arange(len(sites)), _SEAT_NUMBERS)
        self.site = np.concatenate([of_players, of_seats])
        self.is_seat = np.arange(len(self.site)) >= len(self.names)

    def of(self, deal: Ints, place: Ints) -> tuple[Ints, Ints]:
        seat = len(self.names) + self.site_of_deal[deal] * _SEAT_NUMBERS
        return self.deals.player[deal, place], seat + self.deals.seat[deal, place]

    def total(self, deal: Ints, place: Ints, values: Floats | Mask | None = None) -> Floats:
        size = len(self.site) + 1
        sums = sum(np.bincount(who - NOBODY, values, size) for who in self.of(deal, place))
        return np.asarray(sums, float)[1:]

    def places(self, holder: int) -> Mask:
        if not self.is_seat[holder]:
            return np.asarray(self.deals.player == holder)
        site, seat = divmod(holder - len(self.names), _SEAT_NUMBERS)
        return np.asarray((self.deals.seat == seat) & (self.site_of_deal == site)[:, None])

    def name(self, holder: int) -> str:
        if self.is_seat[holder]:
            return f"seat {(holder - len(self.names)) % _SEAT_NUMBERS}"
        return self.names[holder].player


def _first_cards(holders: _Holders) -> tuple[Part, list[Sign]]:
    deals, size = holders.deals, (len(holders.site) + 1) * len(DECK)
    cards = np.zeros(size)
    for start, part in deals.in_parts():
        deal, round_, place = np.nonzero(part.cards[:, FIRST] < HIDDEN)
        for who in holders.of(start + deal, place):
            cell = (who - NOBODY).astype(np.int64) * len(DECK) + part.cards[deal, round_, place]
            cards += np.bincount(cell, minlength=size)
    by_card = cards.reshape(-1, len(DECK))[1:]
    trials = by_card.sum(axis=1)
    counts = _Counts(by_card @ KINDS.of_card, np.outer(trials, KINDS.of_card.mean(axis=0)), trials)

    def hits(holder: int, trait: int) -> tuple[Ints, Mask]:
        deal, place = np.nonzero(holders.places(holder))
        return deal, KINDS.is_among(trait, deals.cards[deal, FIRST, place])

    return _test(holders, _CARDS, counts, hits, KINDS.names.index("aces"))


def _draws(holders: _Holders, kind: _Kind, drawn: draws.Draws) -> tuple[Part, list[Sign]]:
    observed, expected, trials = (
        holders.total(drawn.deal, drawn.place, values) for values in (drawn.hit, drawn.chance, None)
    )

    def hits(holder: int, _trait: int) -> tuple[Ints, Mask]:
        own = holders.places(holder)[drawn.deal, drawn.place]
        return drawn.deal[own], drawn.hit[own]

    return _test(holders, kind, _Counts(observed[:, None], expected[:, None], trials), hits)


def _test(
    holders: _Holders,
    kind: _Kind,
    counts: _Counts,
    hits: Callable[[int, int], tuple[Ints, Mask]],
    usual_trait: int = 0,
) -> tuple[Part, list[Sign]]:
    observed, expected, trials = counts
    family = Family(kind.family, 2 * observed.shape[1] * int(np.count_nonzero(trials)))
    # A faulty deck slights everyone. A holder must differ from the site's others too.
    others = _others(holders, observed) + 1, _others(holders, expected) + 1
    ratio = np.minimum(others[0] / others[1], trials[:, None] / np.maximum(expected, 1e-9))
    low, high = np.minimum(ratio, 1), np.maximum(ratio, 1)
    z = surprise_beyond(observed, expected, trials[:, None], low, high)

    def sign(holder: int) -> Sign:
        trait = int(np.abs(z[holder]).argmax())
        seen, due = observed[holder, trait], expected[holder, trait]
        deal, is_hit = hits(holder, trait)
        rows = examples(holders.deals.hand[deal], is_hit == (seen > due)).tolist()
        p_value = family.corrected(tail(z[holder, trait]))
        deed = f"{holders.name(holder)} {kind.deed.format(KINDS.names[trait])}"
        message = f"in {trials[holder]:,.0f} {kind.unit}, {deed} {against_chance(seen, due)}."
        players = [] if holders.is_seat[holder] else [holder]
        finding = holders.timeline.finding(
            UNEVEN_DEAL,
            "warning",
            rows,
            players,
            message,
            _OTHER_CAUSES,
            float(seen / due),
            p_value,
        )
        own_z, places = float(z[holder, trait]), partial(holders.places, holder)
        return Sign(finding, own_z, holder, kind.family, f"{deed} {too_often(own_z)}", places)

    uneven = np.flatnonzero((np.abs(z) >= family.threshold).any(axis=1))
    sensitivity = []
    if (of_players := trials * ~holders.is_seat).any():
        one, hands = typical(of_players), len(holders.deals.hand)
        reach = Reach(UNEVEN_DEAL, family, hands, expected[one, usual_trait], trials[one])
        sensitivity = [
            reach.sensitivity(kind.subject, "chance gives", kind.gross_words, kind.gross)
        ]
    return Part((), (), sensitivity, family.tests), list(map(sign, uneven.tolist()))


def _others(holders: _Holders, values: Floats) -> Floats:
    """Each holder's site's total without them. The seats hold everyone, named or not."""
    totals = np.zeros((holders.site.max(initial=0) + 1, values.shape[1]))
    np.add.at(totals, holders.site[holders.is_seat], values[holders.is_seat])
    return np.asarray(totals[holders.site] - values)

"""Whether each card, rank and suit comes off the deck as often as it should."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from histools.audit.chance import Family, Reach, surprise_beyond, tail
from histools.audit.deals import FIRST, LATER, Deals
from histools.audit.records import only
from histools.audit.results import UNEVEN_DEAL, Part
from histools.audit.timeline import Timeline
from histools.audit.traits import CARDS_AND_KINDS as TRAITS
from histools.audit.traits import Sign, against_chance, examples, too_often
from histools.core.cards import DECK, HIDDEN
from histools.core.model import SITE_NAMES
from histools.core.text import listed
from histools.stats.facts import Ints, Mask
from histools.stats.intervals import Floats

# Who stays for a later card depends on down cards that are not on record, and these are missing
# from the deck: in Razz the low ones. A fair deal may therefore look uneven by some percent.
LATER_ALLOWANCE = 0.25
_MOST_NAMED = 4
_A_TABLE = "a table's deck"
_OTHER_CAUSES = (
    "Hands that were saved or typed because of their cards, or a card that is often mistyped."
)


class _Counts(NamedTuple):
    """By group and card."""

    observed: Floats
    expected: Floats


def check_deck(deals: Deals, timeline: Timeline) -> Iterator[tuple[Part, list[Sign]]]:
    site, table = timeline.site[deals.hand], timeline["table"][deals.hand]
    _, first, table = np.unique(table, return_index=True, return_inverse=True)
    site_of_table = site[first]

    def name_site(row: int) -> str:
        return f"at {SITE_NAMES[timeline.value('site', row)]}"

    def name_table(row: int) -> str:
        name = timeline.value("table_name", row)
        return f"at table '{name}'" if name else "at a table without a name"

    def by_site(counts: _Counts) -> _Counts:
        sums = _Counts(*np.zeros((2, site.max(initial=0) + 1, len(DECK))))
        for total, part in zip(sums, counts, strict=True):
            np.add.at(total, site_of_table, part)
        return sums

    sure, later = (_count(deals, table, len(first), which) for which in (_sure_cards, _later_cards))
    sites = _Test("a site's deck", deals, timeline, site, _sure_cards, name_site)
    yield sites.run(by_site(sure), "A card{} that comes", "a card that never comes")
    is_one_of_many = (np.bincount(site_of_table)[site_of_table] > 1)[:, None]
    tables = _Test(_A_TABLE, deals, timeline, table, _sure_cards, name_table)
    yield tables.run(_Counts(*(counts * is_one_of_many for counts in sure)))
    rest = _Test("later cards", deals, timeline, site, _later_cards, name_site, LATER_ALLOWANCE)
    words = "On the later streets, a card{} that comes", "a card that never comes on later streets"
    yield rest.run(by_site(later), *words)


def _sure_cards(cards: Ints) -> Mask:
    """Those dealt before anyone acts, and those dealt when every earlier card is on record."""
    is_known = cards < HIDDEN
    is_known[:, LATER] &= ~(cards == HIDDEN).any(axis=(1, 2))[:, None, None]
    return is_known


def _later_cards(cards: Ints) -> Mask:
    is_later = (cards < HIDDEN) & ~_sure_cards(cards)
    is_later[:, FIRST] = False
    return is_later


def _count(deals: Deals, group: Ints, groups: int, which: Callable[[Ints], Mask]) -> _Counts:
    """Each card that is drawn is equally likely to be any that is not yet on record."""
    size = groups * len(DECK)
    observed, spent, drawn = np.zeros(size), np.zeros(size), np.zeros(groups)
    for start, part in deals.in_parts():
        is_known = part.cards < HIDDEN
        hand, is_counted = np.nonzero(is_known)[0], which(part.cards)[is_known]
        first, end = (np.searchsorted(hand, hand, side) for side in ("left", "right"))
        chance = is_counted / (len(DECK) - (np.arange(len(hand)) - first))
        so_far = np.cumsum(chance)
        of_group = group[start + hand]
        cell = of_group * len(DECK) + part.cards[is_known]
        observed += np.bincount(cell, is_counted, size)
        # Once dealt, a card has no part in the hand's further draws.
        spent += np.bincount(cell, so_far[end - 1] - so_far, size)
        drawn += np.bincount(of_group, chance, groups)
    shape = groups, len(DECK)
    return _Counts(observed.reshape(shape), drawn[:, None] - spent.reshape(shape))


class _Test(NamedTuple):
    family: str
    deals: Deals
    timeline: Timeline
    group: Ints
    which: Callable[[Ints], Mask]
    name: Callable[[int], str]
    allowance: float = 0

    def run(
        self, counts: _Counts, subject: str = "", gross_words: str = ""
    ) -> tuple[Part, list[Sign]]:
        cards = counts.observed.sum(axis=1)
        if not cards.any():
            return Part(), []
        observed, expected = (part @ TRAITS.of_card for part in counts)
        family = Family(self.family, 2 * len(TRAITS.names) * int(np.count_nonzero(cards)))
        low, high = 1 - self.allowance, 1 + self.allowance
        z = surprise_beyond(observed, expected, cards[:, None], low, high)
        signs = [
            self._sign(family, group, z[group], observed[group], expected[group], cards[group])
            for group in np.flatnonzero((np.abs(z) >= family.threshold).any(axis=1)).tolist()
        ]
        if not subject:
            return Part(tests=family.tests), signs
        most = int(cards.argmax())
        rows = self.deals.hand[self.group == most]
        reach = Reach(UNEVEN_DEAL, family, len(rows), cards[most] / len(DECK), cards[most], low)
        where = f" {self.name(rows[0])}" if np.count_nonzero(cards) > 1 else ""
        sensitivity = reach.sensitivity(subject.format(where), "it should", gross_words + where)
        return Part((), (), [sensitivity], family.tests), signs

    def _sign(
        self, family: Family, group: int, z: Floats, observed: Floats, expected: Floats, cards: int
    ) -> Sign:
        uneven = np.argsort(-np.abs(z))[: np.count_nonzero(np.abs(z) >= family.threshold)]
        trait, deals = int(uneven[0]), only(self.deals, self.group == group)
        has_it = TRAITS.is_among(trait, np.where(self.which(deals.cards), deals.cards, HIDDEN))
        rows = examples(deals.hand, has_it).tolist()
        cards_of = [frozenset(np.flatnonzero(TRAITS.of_card[:, each]).tolist()) for each in uneven]
        # That sevens are short is no news once the 7d is.
        apart = [t for t, own in zip(uneven, cards_of, strict=True) if not own & cards_of[0]]
        others = [TRAITS.names[other] for other in apart[:_MOST_NAMED]]
        also = f" Also uneven: {listed(others)}." if others else ""
        p_value, which = family.corrected(tail(z[trait])), "later " * bool(self.allowance)
        message = (
            f"among {cards:,.0f} {which}cards in {len(deals.hand):,} hands {self.name(rows[0])}, "
            f"{TRAITS.names[trait]} came {against_chance(observed[trait], expected[trait])}.{also}"
        )
        effect = float(observed[trait] / expected[trait])
        finding = self.timeline.finding(
            UNEVEN_DEAL, "warning", rows, (), message, _OTHER_CAUSES, effect, p_value
        )
        where = "on the later streets" if self.allowance else self.name(rows[0])

        def places() -> Mask:
            return np.asarray(self.deals.is_dealt_in & (self.group == group)[:, None])

        return Sign(
            finding,
            float(z[trait]),
            (self.family, group),
            self.family,
            f"{TRAITS.names[trait]} came {too_often(z[trait])} {where}",
            places if self.family == _A_TABLE else None,
            cards_of[0],
        )

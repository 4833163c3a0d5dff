"""One finding for each cause of an uneven deal, however many tests it shows in.

The surest sign names the cause. The deal is then tested again without the cards that it is about,
and the signs that go with those cards are taken to come of it.
"""

from collections.abc import Callable

import numpy as np

from histools.audit.chance import no_proof
from histools.audit.deals import NOBODY, NOT_DEALT, Deals
from histools.audit.results import AuditFinding
from histools.audit.traits import Sign
from histools.core.text import counted, listed
from histools.stats.facts import Mask

# Each takes a pass over the deals. Past so many, signs are joined only by whom they are about.
_MOST_RETESTS = 5
_MOST_NAMED = 3


def one_for_each_cause(
    signs: list[Sign], deals: Deals, test: Callable[[Deals], list[Sign]]
) -> list[AuditFinding]:
    findings: list[AuditFinding] = []
    # A player who never left one seat has just that seat's signs, and is the more telling name.
    waiting = sorted(signs, key=lambda sign: (-abs(sign.z), not sign.finding.players))
    while waiting:
        first, *rest = waiting
        waiting = [sign for sign in rest if not _shares_cause(first, sign)]
        if waiting and first.places and len(findings) < _MOST_RETESTS:
            deals = _without(deals, first.places())
            remaining = {sign.claim for sign in test(deals)}
            waiting = [sign for sign in waiting if sign.claim in remaining]
        apart = {sign.claim for sign in waiting}
        findings.append(_worded(first, [sign for sign in rest if sign.claim not in apart]))
    return findings


def _shares_cause(first: Sign, other: Sign) -> bool:
    """A site's whole deck has no cards to do without. It explains the same fault in its parts."""
    if first.finding.site != other.finding.site:
        return False
    is_same_fault = bool(first.cards & other.cards) and (first.z > 0) == (other.z > 0)
    return first.about == other.about or (first.places is None and is_same_fault)


def _without(deals: Deals, places: Mask) -> Deals:
    had_to_open = places[np.arange(len(places)), deals.bring_in]
    return deals._replace(
        cards=np.where(places[:, None, :], np.int8(NOT_DEALT), deals.cards),
        bring_in=np.where(had_to_open, NOBODY, deals.bring_in),
    )


def _worded(first: Sign, explained: list[Sign]) -> AuditFinding:
    sentences = [first.finding.message]
    if explained:
        named = [sign.brief for sign in explained[:_MOST_NAMED]]
        more = explained[_MOST_NAMED:]
        rest = f", as well as {counted(len(more), 'weaker sign')}" if more else ""
        sentences.append(f"The same cause would explain why {listed(named)}{rest}.")
    sentences.append(no_proof(first.finding.p_value or 0))
    return first.finding._replace(message=" ".join(sentences))

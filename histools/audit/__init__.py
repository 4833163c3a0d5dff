"""Auditing a whole game: the stacks, the deal, the pairs of players, and one player's luck."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from histools.audit.causes import one_for_each_cause
from histools.audit.counts import check_counts
from histools.audit.deals import HOLES, Deals, hide_chosen_boards, hide_chosen_holes
from histools.audit.deck import check_deck
from histools.audit.dumps import check_dumping
from histools.audit.evidence import Evidence, chooses_by_outcome, gather
from histools.audit.favour import check_favour
from histools.audit.levels import check_levels
from histools.audit.links import find_links
from histools.audit.luck import weigh_luck
from histools.audit.repeats import find_repeats
from histools.audit.results import (
    RULES,
    UNEVEN_DEAL,
    Audit,
    AuditFinding,
    Luck,
    LuckMeasure,
    Part,
    Sensitivity,
    Untested,
)
from histools.audit.soft_play import check_soft_play
from histools.audit.stacks import check_stacks
from histools.audit.timeline import Timeline
from histools.audit.traits import Sign
from histools.core.cards import HIDDEN
from histools.core.findings import VERDICTS
from histools.core.text import counted
from histools.query.view import View
from histools.stats.facts import Mask

__all__ = ["Audit", "AuditFinding", "Luck", "LuckMeasure", "Sensitivity", "Untested", "audit"]

_BIASED_CHOICE = (
    "The deal, the pairs and luck were not tested: the filter chooses hands by their cards, play "
    "or outcome, and so even a fair game would look uneven."
)
_NOBODY_IS_YOU = "Luck was not weighed: no history says which player is you. Choose a player."
_LEFT_OUT = {
    "illegal": "The statistical tests leave out {}: illegal, unreadable or of another game.",
    "holes": "Down cards were not counted in {}, being on record only after some outcomes.",
    "boards": "Up-cards were not counted in {} at tables that leave some out, but for the owner's.",
    "repeats": "The other statistical tests leave out {} that repeated an earlier deal.",
    "hidden": "Some down cards stayed hidden in {}. Those and the last card cannot be tested, as "
    "the ones shown down are a biased sample; nor can whether somebody saw them.",
}


def audit(view: View) -> Audit:
    """Audit the chosen hands. The luck is that of the chosen players, or else yours."""
    timeline = Timeline(view.store)
    chosen, links = _chosen(view, timeline), find_links(timeline)
    counts, is_typed = check_counts(view, timeline, chosen)
    parts = [
        counts,
        check_stacks(timeline, links, chosen & ~is_typed),
        check_levels(timeline, chosen),
    ]
    luck: list[Luck] = []
    if chooses_by_outcome(view):
        parts.append(Part(untested=[Untested(UNEVEN_DEAL, _BIASED_CHOICE)]))
    else:
        evidence = _test_the_deal(gather(view, timeline), timeline, chosen, parts)
        parts += [
            check_soft_play(evidence.chances, timeline, len(evidence.deals.hand)),
            check_dumping(evidence.losses, evidence.deals, timeline),
        ]
        luck += _luck(view, evidence, timeline)
        if len(evidence.deals.hand) and not luck:
            parts.append(Part(untested=[Untested(UNEVEN_DEAL, _NOBODY_IS_YOU)]))
    findings = [finding for part in parts for finding in part.findings]
    findings.sort(key=lambda f: (f.severity != "error", list(RULES).index(f.code), f.p_value or 0))
    return Audit(
        int(chosen.sum()),
        sum(part.stacks_compared for part in parts),
        sum(part.tests for part in parts),
        tuple(findings),
        tuple(item for part in parts for item in part.untested),
        tuple(item for part in parts for item in part.sensitivity),
        tuple(luck),
    )


def _chosen(view: View, timeline: Timeline) -> Mask:
    if not view.filter.in_words():
        return np.ones(len(timeline.hands), bool)
    keys = [keys.to_numpy() for keys in view.batches(lambda _, keys: keys, VERDICTS)]
    return np.isin(timeline["hand_key"], np.concatenate(keys))


def _test_the_deal(
    evidence: Evidence, timeline: Timeline, chosen: Mask, parts: list[Part]
) -> Evidence:
    """Adds to ``parts``. Returns the evidence that is fit for further tests."""
    deals = evidence.deals
    left_out = {"illegal": int(chosen.sum()) - len(deals.hand)}
    left_out["holes"] = hide_chosen_holes(deals, timeline)
    repeats, is_repeat = find_repeats(deals, timeline)
    left_out["boards"] = hide_chosen_boards(deals, timeline)
    left_out["repeats"] = int(is_repeat.sum())
    left_out["hidden"] = int((deals.cards[:, HOLES] == HIDDEN).any(axis=(1, 2)).sum())
    untested = [
        Untested(UNEVEN_DEAL, wording.format(counted(left_out[why], "hand")))
        for why, wording in _LEFT_OUT.items()
        if left_out[why]
    ]
    evidence = evidence.without(np.isin(np.arange(len(chosen)), deals.hand[is_repeat]))
    parts += [repeats, Part(untested=untested)]
    tested, signs = _test_evenness(evidence.deals, timeline)
    causes = one_for_each_cause(signs, evidence.deals, lambda d: _test_evenness(d, timeline)[1])
    parts += [*tested, Part(causes)]
    return evidence


def _test_evenness(deals: Deals, timeline: Timeline) -> tuple[list[Part], list[Sign]]:
    results = [*check_deck(deals, timeline), *check_favour(deals, timeline)]
    return [part for part, _ in results], [sign for _, signs in results for sign in signs]


def _luck(view: View, evidence: Evidence, timeline: Timeline) -> Iterator[Luck]:
    """Of each chosen person, or else of each who may be the user."""
    who, people = view.identities(), defaultdict(list)
    is_you = not view.filter.players
    for player in evidence.subjects.tolist():
        name = who.person(timeline.players.names[player])[0]
        people[None if is_you and who.has_said_who else name].append(player)
    uses = Counter(name.player for name in people if name)
    for first, players in people.items():
        called = None
        if first and not (is_you and len(people) == 1):
            called = first.player if uses[first.player] == 1 else first.in_full
        yield weigh_luck(called, players, evidence.deals, evidence.all_ins)

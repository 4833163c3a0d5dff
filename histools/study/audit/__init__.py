"""Auditing a whole game: the stacks, the deal, the pairs of players, and one player's luck."""

import numpy as np

from histools.query.fields import VERDICTS
from histools.query.view import View
from histools.stats.facts import Mask
from histools.study.audit.levels import check_levels
from histools.study.audit.links import find_links
from histools.study.audit.results import (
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
from histools.study.audit.stacks import check_stacks
from histools.study.audit.timeline import Timeline

__all__ = ["Audit", "AuditFinding", "Luck", "LuckMeasure", "Sensitivity", "Untested", "audit"]


def audit(view: View) -> Audit:
    """Audit the chosen hands. The luck is that of the chosen players, or else yours."""
    timeline = Timeline(view.store)
    chosen, links = _chosen(view, timeline), find_links(timeline)
    parts = [check_stacks(timeline, links, chosen), check_levels(timeline, chosen)]
    parts.append(Part(untested=[Untested(UNEVEN_DEAL, "The deal and the play are not tested.")]))
    findings = [finding for part in parts for finding in part.findings]
    findings.sort(key=lambda f: (f.severity != "error", list(RULES).index(f.code), f.p_value or 0))
    return Audit(
        int(chosen.sum()),
        sum(part.stacks_compared for part in parts),
        sum(part.tests for part in parts),
        tuple(findings),
        tuple(item for part in parts for item in part.untested),
        tuple(item for part in parts for item in part.sensitivity),
        (),
    )


def _chosen(view: View, timeline: Timeline) -> Mask:
    if not view.filter.in_words():
        return np.ones(len(timeline.hands), bool)
    keys = [keys.to_numpy() for keys in view.batches(lambda _, keys: keys, VERDICTS)]
    return np.isin(timeline["hand_key"], np.concatenate(keys))

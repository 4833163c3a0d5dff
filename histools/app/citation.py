"""Why a hand was opened, and at which actions.

A link says so with ``action``, ``finding`` and ``why``. From Hands, the list's own filter does.
"""

from contextlib import suppress
from typing import NamedTuple

from flask import request

from histools.app.chips import plainly
from histools.app.context import choice, listed
from histools.core.errors import HistoolsError
from histools.present.replayer import HandData, step_at
from histools.query.predicate import Comparison, Predicate
from histools.query.searches import READY_MADE
from histools.referee.result import Replay
from histools.stats.catalogue import STATISTICS
from histools.study.selection import cited_actions


class Citation(NamedTuple):
    why: str
    # Of the replayer. The hand opens at the first.
    steps: list[int]


def citation(key: int, replay: Replay, data: HandData) -> Citation:
    given = request.args
    why, actions = given.get("why") or given.get("about", ""), given.getlist("action", int)
    if code := given.get("finding"):
        # Where it has none with that code, its first error is what was meant.
        findings = sorted(replay.findings, key=lambda f: (f.code != code, f.severity != "error"))
        for finding in findings[:1]:
            return Citation(why or finding.message, [step_at(data, code=finding.code)])
    if given.get("list") == "hands" and not actions:
        # A hand still opens after the search that listed it has been forgotten.
        with suppress(HistoolsError):
            cited = cited_actions(listed(), key, replay, given.get("of"))
            why = why or (
                _in_words(cited.condition)
                if cited
                else ". ".join(map(plainly, choice().all("where")))
            )
            actions = cited.actions if cited else []
    return Citation(why, [step_at(data, action=action) for action in actions])


def _in_words(condition: Predicate) -> str:
    if isinstance(condition, Comparison):
        name = condition.field.name
        if statistic := STATISTICS.get(name.removesuffix("_chance")):
            return f"{statistic.label}: {condition.field.help.lower()}"
    for name in choice().all("where"):
        if name in READY_MADE and condition.text in (
            name,
            *READY_MADE[name].expression.split(" and "),
        ):
            return READY_MADE[name].help
    return plainly(condition.text)

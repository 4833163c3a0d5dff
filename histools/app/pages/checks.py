"""Whether each hand kept the rules, and whether the game as a whole looks fair."""

import pandas as pd
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.context import Paging, chosen, long_answer, patient, render
from histools.audit import Audit, AuditFinding
from histools.audit import audit as audit_hands
from histools.audit.luck import HANDS_MEASURED
from histools.core.text import shortened
from histools.present import luck_chart
from histools.present.wording import records
from histools.store.readings import label
from histools.study import legality as refereeing

pages = Blueprint("checks", __name__)

_FINDINGS_A_PAGE = 20
_LONGEST_REASON = 300


def _listed(findings: pd.DataFrame) -> pd.DataFrame:
    """Notes are listed only when asked for, since some sites earn one in every hand."""
    wanted = {word: request.args.get(word) for word in ("verdict", "code", "severity")}
    if not (wanted["code"] or wanted["verdict"] in ("legal", "unfinished")):
        findings = findings[findings["severity"] != "note"]
    for column, value in wanted.items():
        findings = findings[findings[column] == value] if value else findings
    findings = findings.drop_duplicates(["hand_key", "code"])
    return findings.assign(label=[label(key) for key in findings["hand_key"]])


@pages.get("/legality")
@patient
def legality() -> ResponseReturnValue:
    found = refereeing.legality(chosen(yours=False))
    listed = _listed(found.findings)
    page = Paging.of(len(listed))
    return render(
        "legality.html",
        verdicts=found.verdicts,
        codes=records(found.codes),
        rows=records(listed.iloc[page.rows]),
        hands=listed["hand_key"].nunique(),
        page=page,
    )


def flagged_stops() -> list[dict[str, object]]:
    listed = _listed(refereeing.legality(chosen(yours=False)).findings)
    pairs = zip(listed["label"], listed["code"], strict=True)
    return [{"label": name, "finding": code} for name, code in pairs]


def _audited() -> Audit:
    view = chosen(yours=False).metered("Auditing")
    return long_answer("Auditing", view, lambda: audit_hands(view))


@pages.get("/audit")
@patient
def audit() -> ResponseReturnValue:
    return render("audit.html")


@pages.get("/audit/findings")
def audit_findings() -> ResponseReturnValue:
    found, everyone = _audited(), chosen(yours=False).narrowed(include_illegal=True)
    page = Paging.of(len(found.findings), _FINDINGS_A_PAGE)
    return render(
        "audit_findings.html",
        found=found,
        rows=found.findings[page.rows],
        page=page,
        stops=_cited,
        stud_hands=everyone.count(everyone.filter.predicate(anonymous_too=True)),
        luck_hands=HANDS_MEASURED,
        luck_chart=luck_chart,
    )


def audit_stops() -> list[dict[str, object]]:
    place = request.args.get("number", 0, int)
    return [stop for finding in _audited().findings[place : place + 1] for stop in _cited(finding)]


def _cited(finding: AuditFinding) -> list[dict[str, object]]:
    why = shortened(f"{finding.title}: {finding.message.partition('. ')[0]}", _LONGEST_REASON)
    actions = [{"action": step} for step in finding.steps] or [{}] * len(finding.labels)
    hands = zip(finding.labels, actions, strict=True)
    return [{"label": name, "why": why, **action} for name, action in hands]

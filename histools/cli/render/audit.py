"""An audit's findings and luck on a terminal."""

import textwrap
from collections.abc import Iterable
from itertools import groupby

import click

from histools.audit import Audit, AuditFinding, Luck
from histools.cli.render.diagnostics import COLOURS
from histools.cli.render.terminal import say
from histools.core.model import SITE_NAMES
from histools.core.text import counted, padded, printable
from histools.present.luck_chart import LEGEND, gauges, title

_WIDTH = 96
_HANDS_SHOWN = 10


def _wrapped(text: str, first: str = "", further: str = "") -> str:
    return textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=further,
        break_long_words=False,
        break_on_hyphens=False,
    )


def print_audit(result: Audit, most: int | None) -> None:
    for (severity, code), group in groupby(result.findings, lambda f: (f.severity, f.code)):
        findings = list(group)
        for finding in findings[:most]:
            _print_finding(finding)
        if more := len(findings) - len(findings[:most]):
            say(f"And {counted(more, f'more {severity}')} of {code}; see --whole.")
            say()
    for luck in result.luck:
        _print_luck(luck)
    _print_list("Not tested", (item.message for item in result.untested))
    _print_list("What could have hidden (estimates)", (i.message for i in result.sensitivity))
    say(result.summary)


def _print_finding(finding: AuditFinding) -> None:
    label = f"{finding.severity}[{finding.code}]"
    text = _wrapped(f"{SITE_NAMES[finding.site]}: {label}: {finding.message}", further="  ")
    click.echo(text.replace(label, click.style(label, COLOURS[finding.severity], bold=True), 1))
    # Typed hands' numbers recur, and 'histools show' takes a label too.
    names = [
        f"{hand_id} ({label})" if finding.hand_ids.count(hand_id) > 1 else hand_id
        for hand_id, label in zip(finding.hand_ids[:_HANDS_SHOWN], finding.labels, strict=False)
    ]
    more = f" and {len(finding.labels) - len(names):,} more" * (len(finding.labels) > len(names))
    for line in (
        f"Hands to look at: {', '.join(names)}{more}",
        f"What else could explain it: {finding.other_causes}",
        finding.rule,
    ):
        click.echo(_wrapped(line, "  = ", "    "))
    say()


def _print_luck(luck: Luck) -> None:

    click.secho(printable(title(luck)), bold=True)
    click.echo(_wrapped(luck.answer, "  ", "  "))
    if rows := gauges(luck):
        say()
        for name, gauge in zip(padded([g.measure.name for g in rows]), rows, strict=True):
            say(f"  {name}  {gauge.as_text()}  {gauge.note}")
        say(f"  {LEGEND}")
        say()
    for measure in luck.measures:
        click.echo(_wrapped(f"{measure.name.capitalize()}: {measure.message}", "  - ", "    "))
    say()


def _print_list(heading: str, items: Iterable[str]) -> None:
    if lines := [_wrapped(item, "  - ", "    ") for item in items]:
        click.secho(heading, bold=True)
        click.echo("\n".join(lines) + "\n")

"""``histools audit``."""

import json
import sys
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from histools.cli import options
from histools.cli.diagnostics import COLOURS
from histools.cli.inputs import open_view
from histools.cli.terminal import remark, say
from histools.core.errors import HistoolsError
from histools.core.files import replacing
from histools.core.model import SITE_NAMES
from histools.core.text import counted, padded, printable

if TYPE_CHECKING:
    from histools.audit import Audit, AuditFinding, Luck

_WIDTH = 96
_FINDINGS_SHOWN, _HANDS_SHOWN = 20, 10


def _check_picture(_context: click.Context, _option: click.Parameter, path: Path | None) -> Any:
    if path and path.suffix.lower() not in (".png", ".svg"):
        raise click.BadParameter("the name must end in .png or .svg.")
    return path


@click.command()
@options.hands_to_study
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json"]),
    default="text",
    help="json is one array of all the findings.",
)
@click.option(
    "--whole",
    is_flag=True,
    help="Show every finding. As JSON, write one object that also has the luck and the limits.",
)
@click.option(
    "--chart",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_check_picture,
    help="Also draw the luck in this .png or .svg file.",
)
def audit(form: str, whole: bool, chart: Path | None, **source: Any) -> None:
    """Check a whole game: the stacks, the deal, pairs of players, and your luck.

    Exits with 1 if there is an error. A statistical finding is only ever a warning.

    \b
    Examples:
      histools audit club-night.phhs
      histools audit --site pokerstars --since 30d --chart luck.png
    """
    from histools.audit import audit as audit_view
    from histools.study.caveats import why_empty

    view = open_view(**source)
    result = audit_view(view)
    if not result.hands:
        remark(str(why_empty(view)))
    if form == "json":
        click.echo(json.dumps(_plain(result if whole else result.findings), indent=1))
    elif result.hands:
        _print_audit(result, None if whole else _FINDINGS_SHOWN)
    if chart:
        _write_chart([luck for luck in result.luck if luck.measures], chart)
    if result.has_error:
        sys.exit(1)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if hasattr(value, "_asdict"):
        return {name: _plain(field) for name, field in value._asdict().items()}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _wrapped(text: str, first: str = "", further: str = "") -> str:
    return textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent=first,
        subsequent_indent=further,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _print_audit(result: "Audit", most: int | None) -> None:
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


def _print_finding(finding: "AuditFinding") -> None:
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
        finding.rule,
        f"Hands to look at: {', '.join(names)}{more}",
        f"What else could explain it: {finding.other_causes}",
    ):
        click.echo(_wrapped(line, "  = ", "    "))
    say()


def _print_luck(luck: "Luck") -> None:
    from histools.present.luck_chart import LEGEND, gauges, title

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


def _write_chart(lucks: Sequence["Luck"], path: Path) -> None:
    from histools.report.luck_figure import luck_figure
    from histools.report.style import to_png, to_svg

    if not lucks:
        raise HistoolsError("There is no luck to draw. Say whose is wanted with --player.")
    figure = luck_figure(lucks)
    picture = to_svg(figure) if path.suffix.lower() == ".svg" else to_png(figure, remark)
    with replacing(path.parent) as folder:
        (folder / path.name).write_bytes(picture)
    remark(f"Wrote {path}")

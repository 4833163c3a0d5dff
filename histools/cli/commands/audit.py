"""``histools audit``."""

import json
import sys
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import click

from histools.audit import Luck
from histools.audit import audit as audit_view
from histools.cli import options
from histools.cli.inputs import open_view
from histools.cli.render.audit import print_audit
from histools.cli.render.terminal import remark
from histools.core.errors import HistoolsError
from histools.core.files import replacing
from histools.study.caveats import why_empty

_FINDINGS_SHOWN = 20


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

    view = open_view(**source)
    result = audit_view(view)
    if not result.hands:
        remark(str(why_empty(view)))
    if form == "json":
        click.echo(json.dumps(_plain(result if whole else result.findings), indent=1))
    elif result.hands:
        print_audit(result, None if whole else _FINDINGS_SHOWN)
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


def _write_chart(lucks: Sequence[Luck], path: Path) -> None:
    # Matplotlib would slow every audit, and few draw a chart.
    from histools.report.luck_figure import luck_figure
    from histools.report.style import to_png, to_svg

    if not lucks:
        raise HistoolsError("There is no luck to draw. Say whose is wanted with --player.")
    figure = luck_figure(lucks)
    picture = to_svg(figure) if path.suffix.lower() == ".svg" else to_png(figure, remark)
    with replacing(path.parent) as folder:
        (folder / path.name).write_bytes(picture)
    remark(f"Wrote {path}")

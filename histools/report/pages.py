"""The templates, and how they write numbers."""

from decimal import Decimal
from functools import cache
from importlib.resources import files
from math import isnan
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from histools.findings import RULES
from histools.model import GAME_NAMES, SITE_NAMES
from histools.money import WHOLE, pretty
from histools.referee.result import Replay
from histools.report.replayer import EmbeddedHands
from histools.text import counted, shortened

# Tells a page that histools wrote, and may replace, from a user's own.
GENERATOR = '<meta name="generator" content="histools">'


def _money(amount: Decimal | int, currency: str, signed: bool = True) -> str:
    cents = int(amount * WHOLE) if isinstance(amount, Decimal) else int(amount)
    return pretty(cents, currency, signed=signed).replace("-", "−")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("histools.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(
        money=_money,
        counted=counted,
        short=shortened,
        commas=lambda number: f"{int(number):,}",
        percent=lambda rate: "–" if isnan(rate) else f"{rate:.0%}",
        signed=lambda number: "–" if isnan(number) else f"{number:+,.1f}".replace("-", "−"),
        day=lambda time: f"{time.day} {time:%b %Y}" if time == time else "undated",
    )
    templates.globals.update(
        asset=lambda name: Markup((files("histools.report") / "assets" / name).read_text("utf-8")),
        generator=Markup(GENERATOR),
        games=GAME_NAMES,
        sites=SITE_NAMES,
        rules=RULES,
    )
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def hand_page(replays: list[Replay]) -> str:
    return render("hand.html", hands=EmbeddedHands(enumerate(replays)).hands)

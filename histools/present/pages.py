"""The templates' environment, and how pages write numbers."""

from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PackageLoader, StrictUndefined
from markupsafe import Markup

from histools.core.cards import spell
from histools.core.findings import RULES
from histools.core.model import GAME_NAMES, SITE_NAMES
from histools.core.text import counted, listed, shortened
from histools.present import table_columns, wording
from histools.query.filters import typed_in_words
from histools.query.periods import is_bare_date
from histools.rules.games import GAMES
from histools.stats.catalogue import STATISTICS
from histools.stats.tally import THIN_SAMPLE
from histools.store.notes import site_names

STATIC = Path(__file__).parent / "static"


def _sign(amount: Decimal | float | None) -> str:
    """The class that colours a result."""
    return "" if not amount or amount != amount else "gain" if amount > 0 else "loss"


def _clock(time: datetime | None) -> str:
    return "" if time is None or time != time else f"{time:%H:%M}"


FILTERS: dict[str, Callable[..., Any]] = {
    "money": wording.money,
    "percent": wording.percent,
    "signed": wording.signed,
    "moment": wording.moment,
    "is_bare_date": is_bare_date,
    "game_names": wording.game_names,
    "day": wording.day,
    "duration": wording.duration,
    "stakes": wording.stakes,
    "own_clock": wording.on_own_clock,
    "currency_name": wording.currency_name,
    "file_name": wording.file_name,
    "site_names": site_names,
    "in_words": typed_in_words,
    "clock": _clock,
    "sign": _sign,
    "commas": lambda number: f"{int(number):,}",
    "counted": counted,
    "listed": listed,
    "short": shortened,
    "spell": spell,
}


@cache
def environment(package: str) -> Environment:
    """For the package's own ``templates/``, and those under ``shared/``."""
    templates = Environment(
        loader=ChoiceLoader(
            [PackageLoader(package), FileSystemLoader(Path(__file__).parent / "templates")]
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters.update(FILTERS)
    templates.globals.update(
        asset=lambda name: Markup((STATIC / name).read_text("utf-8")),
        group_name=wording.group_name,
        tables=table_columns,
        games=GAME_NAMES,
        deals=GAMES,
        sites=SITE_NAMES,
        rules=RULES,
        statistics=STATISTICS,
        thin=THIN_SAMPLE,
    )
    return templates

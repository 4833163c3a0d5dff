"""Choosing, ordering and printing the columns of a table of statistics."""

from decimal import Decimal

import pandas as pd

from histools.cli.render.tables import fits, print_rows
from histools.cli.render.terminal import remark, say
from histools.cli.typos import bare
from histools.core.model import GAME_NAMES
from histools.core.text import counted, shortened
from histools.present.cells import Column, Row, figure, gain, text
from histools.present.table_columns import RATE_LEGEND, RATE_PARTS, RATES_BY_IMPORTANCE, rate
from histools.present.wording import records
from histools.query.filters import known
from histools.store.notes import site_names

# In order of importance: the last are dropped where the terminal is narrow.
_STANDARD = ["hands", "net", "bb_per_100", *RATES_BY_IMPORTANCE]
_TITLES = {"bb_per_100": "BB/100", "raise_3rd": "raise", "aggression": "aggr"}
_SECTIONS = ["game", "currency"]
_ROWS_PER_SECTION = 12


def _keys(table: pd.DataFrame) -> list[str]:
    return list(table.columns[: list(table).index("hands")])


def known_columns(table: pd.DataFrame, names: list[str]) -> list[str]:
    columns = (_column(table, name) for name in names)
    return [name for name in columns if name not in _keys(table)]


def _column(table: pd.DataFrame, typed: str) -> str:
    """By its name or its heading, in any capitals."""
    spellings = {
        bare(word): name for name in table.columns for word in (_TITLES.get(name, name), name)
    }
    name = typed if typed in table else spellings.get(bare(typed), typed)
    return known(name, table.columns, "a column")[0]


def ordered(table: pd.DataFrame, sort: str | None) -> pd.DataFrame:
    if sort is None:
        return table
    name = _column(table, sort.removesuffix(":asc").removesuffix(":desc"))
    is_label = name in _keys(table) and not sort.endswith(":desc")
    return table.sort_values(name, ascending=is_label or sort.endswith(":asc"), kind="stable")


def narrowed(table: pd.DataFrame, shown: list[str]) -> pd.DataFrame:
    """A rate brings its counts and interval along."""
    wanted = (name + part for name in shown for part in ("", *RATE_PARTS) if name + part in table)
    return table[list(dict.fromkeys([*_keys(table), *wanted]))] if shown else table


def print_stats(
    table: pd.DataFrame, shown: list[str], top: int | None, sort: str | None, *, broken_down: bool
) -> None:
    """One table for each game and currency."""
    is_chosen = bool(shown)
    may_drop = not is_chosen and "bb_per_100" in table
    shown = shown or _usual_columns(table, sort)
    counts = [f"{name}_of" for name in shown if f"{name}_of" in table]
    if is_chosen and len(counts) == len(shown):
        # A row without a single chance would be nothing but dashes.
        table = table[table[counts].any(axis=1)]
    keys = [key for key in _keys(table) if key not in (*_SECTIONS, "hero")]
    if "site" in keys and table["site"].nunique() == 1:
        keys.remove("site")
    hidden = 0
    for (game, currency), whole in table.groupby(_SECTIONS, sort=False, observed=True):
        section = _top(whole, top, broken_down=broken_down)
        hidden += len(whole) - len(section)
        title = f"{GAME_NAMES[str(game)]} ({currency})"
        _print_section(section, title, keys, shown, may_drop=may_drop)
    if len(table):
        _print_legend(table, has_rates=bool(counts))
    if hidden:
        remark(f"{counted(hidden, 'more row')} not shown; see --top, --player and --format csv.")


def _usual_columns(table: pd.DataFrame, sort: str | None) -> list[str]:
    if "bb_per_100" in table:
        sorted_by = known_columns(table, [sort.partition(":")[0]] if sort else [])
        return list(dict.fromkeys([*_STANDARD[:3], *sorted_by, *_STANDARD[3:]]))
    rest = (n for n in table.columns if n not in _keys(table) and not n.endswith(RATE_PARTS))
    return [n for n in rest if n != "net_bb" and (n != "unrecorded" or table[n].any())]


def _print_section(
    section: pd.DataFrame, title: str, keys: list[str], shown: list[str], *, may_drop: bool
) -> None:
    rows = records(section)
    columns = {key: Column(key, True, _label) for key in keys}
    columns |= {name: Column(name, words=_figure, brief=_TITLES.get(name, "")) for name in shown}
    while may_drop and len(columns) > len(keys) + 4 and not fits(columns, rows):
        columns.popitem()
    print_rows(columns, rows, title)
    say()


def _print_legend(table: pd.DataFrame, *, has_rates: bool) -> None:
    hero = "* is you. " if "hero" in table and "player" in table and table["hero"].any() else ""
    for line in (hero + RATE_LEGEND[0], RATE_LEGEND[1]) if has_rates else filter(None, [hero]):
        say(line.strip())


def _top(section: pd.DataFrame, top: int | None, *, broken_down: bool) -> pd.DataFrame:
    if top == 0 or (top is None and "player" not in section):
        return section
    if top is None and broken_down:
        # Whole players, since half a breakdown misleads.
        person = section.groupby(["site", "player"], sort=False, observed=True)
        volume = person["hands"].transform("sum")
        place = section.assign(v=-volume).groupby(["v", "site", "player"], observed=True).ngroup()
        return section[place < max(1, 2 * _ROWS_PER_SECTION * person.ngroups // len(section))]
    first = pd.Series(range(len(section)), section.index) < (top or _ROWS_PER_SECTION)
    return section[first | section["hero"]] if top is None and "hero" in section else section[first]


def _label(row: Row, name: str) -> str:
    of_several_sites = name == "site" and "+" in row[name]
    words = site_names(row[name]) if of_several_sites else text(name).words(row, name)
    return shortened(words, 26) + " *" * bool(name == "player" and row.get("hero"))


def _figure(row: Row, name: str) -> str:
    """An analysis has columns of its own, so the value tells their kind."""
    value = row[name]
    if f"{name}_of" in row and value is not None:
        return rate(name).on_terminal(row, name)
    if isinstance(value, float):
        return f"{value:z,.{1 if name.endswith('_100') else 2}f}"
    return (gain(name) if isinstance(value, Decimal) else figure(name)).words(row, name)

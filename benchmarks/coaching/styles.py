"""The simulator's players, who go by rules of thumb and share nothing with the engine."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

import histools
from benchmarks.coaching.pool import histories, own_hands
from benchmarks.coaching.standings import Standing
from benchmarks.engine.matches import Lineup, play_tables
from benchmarks.engine.positions import new_table
from benchmarks.review.hands import SEATS
from histools.core.model import MAIN_GAMES
from histools.query.view import View
from histools.rules.table import Table
from histools.simulate.players import STYLES, Style
from histools.study.coaching.error_rates import error_rates
from histools.study.judgements.backlog import judge_backlog

# Whom the other seats are drawn from.
FIELDS: dict[str, Lineup] = {"engine": [None], "styles": [*STYLES.values()]}


def standings_among(field: Lineup, deals: int, played: int) -> Iterator[Standing]:
    """Each style's loss is beside the engine's result with the same deals and opponents."""
    of_engine = _nets(None, field, played)
    for name, style in STYLES.items():
        tables = [table for game in MAIN_GAMES for table in _tables(game, style, field, deals)]
        with tempfile.TemporaryDirectory() as scratch:
            hands = _judged(tables, Path(scratch) / "store")
            rate = error_rates(hands).iloc[0]
        yield Standing(name, rate, of_engine - _nets(style, field, played))


def _judged(tables: Sequence[Table], store: Path) -> View:
    histools.import_hands(text=histories(tables), store=store)
    judge_backlog(hands := own_hands(store))
    return hands


def _nets(hero: Style | None, field: Lineup, hands: int) -> np.ndarray:
    tables = (table for game in MAIN_GAMES for table in _tables(game, hero, field, hands))
    return np.array([table.returns()[0] / table.setup.stakes.big for table in tables])


def _tables(game: str, hero: Style | None, field: Lineup, hands: int) -> list[Table]:
    random = Random(f"{game}/{hands}")
    sizes = random.choices(SEATS, k=hands)
    tables = [new_table(game, size, random) for size in sizes]
    play_tables(game, tables, [[hero, *random.choices(field, k=n - 1)] for n in sizes], random)
    return tables

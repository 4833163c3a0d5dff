"""A store seen through a filter: the tables as DataFrames, and the statistics on them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from histools.errors import HistoolsError
from histools.stats import filters, summaries
from histools.stats.decisions import decisions
from histools.stats.facts import Facts
from histools.stats.filters import Filter, Names
from histools.stats.leaks import Leak, LeakFinder
from histools.store.store import Store
from histools.tables.schema import HANDS, SCHEMAS
from histools.text import suggestion

_BULKY = ("text", "context", "rules_toml", "format", "digest")
HAND_COLUMNS = [name for name in HANDS.names if name not in _BULKY]
# The columns of the actions that statistics use.
_ACTION_FACTS = [
    *("hand_key", "street", "seat", "action", "added_cents", "stack_cents"),
    *("bets", "bettor", "behind", "forced", "can_raise", "trails"),
]
_CATEGORIES = {
    *("site", "verdict", "game", "currency", "table_name", "rules", "file"),
    *("player", "action", "code", "severity"),
}


def to_pandas(table: pa.Table) -> pd.DataFrame:
    frame: pd.DataFrame = table.to_pandas(categories=list(_CATEGORIES & {*table.column_names}))
    return frame


def count_verdicts(hands: pd.DataFrame) -> Counter[str]:
    return Counter({str(verdict): n for verdict, n in hands["verdict"].value_counts().items()})


def _read_ahead(batches: Iterator[dict[str, pa.Table]]) -> Iterator[list[pd.DataFrame]]:
    """Arrow reads without holding the interpreter, so the next batch can load meanwhile."""

    def load() -> list[pd.DataFrame]:
        return [to_pandas(table) for table in next(batches, {}).values()]

    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(load)
        while frames := coming.result():
            coming = thread.submit(load)
            yield frames


class View:
    """The package's own access to the chosen hands, one batch at a time."""

    def __init__(self, store: Store, chosen: Filter | None = None) -> None:
        self.store = store
        self.filter = chosen or Filter()
        self._verdicts: Counter[str] | None = None

    def read(self, columns: Mapping[str, Sequence[str] | None]) -> Iterator[dict[str, pa.Table]]:
        """Like ``Store.read``, but an empty store gives one empty batch."""
        empty = True
        for batch in self.store.read(columns):
            empty = False
            yield batch
        if empty:
            yield {
                n: SCHEMAS[n].empty_table().select(c or SCHEMAS[n].names)
                for n, c in columns.items()
            }

    def matching(self, hands: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
        """The hands that the filter asks for, whatever their verdict."""
        hands = self.filter.hands(hands)
        if self.filter.chooses_players:
            theirs = players.loc[self.filter.selects(players), "hand_key"]
            hands = hands[hands["hand_key"].isin(theirs)]
        return hands

    def facts(
        self, *, whole_field: bool = False, pooled: bool = False, every_column: bool = False
    ) -> Iterator[Facts]:
        """``whole_field`` keeps the hands that the chosen players had no part in.

        ``pooled`` selects anonymous seats too, unless the filter chooses players.
        """
        verdicts: Counter[str] = Counter()
        wanted = None if every_column else _ACTION_FACTS
        batches = self.read({"hands": HAND_COLUMNS, "players": None, "actions": wanted})
        for hands, players, actions in _read_ahead(batches):
            hands = self.filter.hands(hands) if whole_field else self.matching(hands, players)
            verdicts.update(count_verdicts(hands))
            facts = Facts(hands[self.filter.counts(hands)], players, actions)
            facts.selected = self.filter.selects(facts.seats).to_numpy()
            if pooled and not self.filter.chooses_players:
                facts.selected = np.ones(len(facts.seats), bool)
            yield facts
        if not whole_field:
            self._verdicts = verdicts

    def rows(
        self, *names: str, hand_columns: Sequence[str] = HAND_COLUMNS, any_verdict: bool = False
    ) -> Iterator[dict[str, pa.Table]]:
        """The chosen hands' rows of the hands table and of the named ones."""
        columns: dict[str, Sequence[str] | None] = {"hands": hand_columns, **dict.fromkeys(names)}
        if self.filter.chooses_players:
            columns["players"] = None
        for batch in self.read(columns):
            players = to_pandas(batch["players"]) if self.filter.chooses_players else pd.DataFrame()
            hands = self.matching(to_pandas(batch["hands"].select(HAND_COLUMNS)), players)
            keys = hands.loc[any_verdict | self.filter.counts(hands), "hand_key"]
            yield {
                name: batch[name].filter(pa.array(batch[name]["hand_key"].to_pandas().isin(keys)))
                for name in ("hands", *names)
            }

    def verdicts(self) -> Counter[str]:
        """How many of the chosen hands have each verdict."""
        if self._verdicts is None:
            parts = (count_verdicts(to_pandas(b["hands"])) for b in self.rows(any_verdict=True))
            self._verdicts = sum(parts, Counter())
        return self._verdicts.copy()

    def check_players(self, wanted: Sequence[str]) -> None:
        """Raise for a name that is not in the store, with the nearest that are."""
        names: set[str] = set()
        for batch in self.read(
            {"hands": ["hand_key"], "players": ["hand_key", "player", "anonymous"]}
        ):
            players = to_pandas(batch["players"])
            names.update(players.loc[~players["anonymous"], "player"].unique())
            if names.issuperset(wanted):
                return
        missing = next(name for name in wanted if name not in names)
        raise HistoolsError(f"No player is called '{missing}'.{suggestion(missing, names)}")


class Dataset:
    """Hands to study. Get one from ``histools.load`` or ``histools.open_store``.

    The tables are read when first asked for. Statistics never hold more than a batch in memory.
    """

    def __init__(self, view: View) -> None:
        self._view = view

    def filter(
        self,
        *,
        player: Names = None,
        hero: bool | None = None,
        game: Names = None,
        site: Names = None,
        stakes: Names = None,
        since: str | date | None = None,
        until: str | date | None = None,
        tournament: bool | None = None,
        players: str | int | tuple[int, int] | None = None,
        include_illegal: bool | None = None,
    ) -> "Dataset":
        """The same hands, narrowed. An argument replaces what an earlier filter gave for it."""
        changes: dict[str, Any] = {
            "players": filters.names(player) or None,
            "hero": hero,
            "games": filters.parse_games(game) or None,
            "sites": filters.parse_sites(site) or None,
            "stakes": filters.parse_stakes(stakes) or None,
            "since": None if since is None else filters.parse_period(since)[0],
            "before": None if until is None else filters.parse_period(until)[1],
            "tournament": tournament,
            "dealt_in": None if players is None else filters.parse_range(players),
            "include_illegal": include_illegal,
        }
        if changes["players"]:
            self._view.check_players(changes["players"])
        given = {name: value for name, value in changes.items() if value is not None}
        return Dataset(View(self._view.store, replace(self._view.filter, **given)))

    def _table(self, name: str, *, any_verdict: bool = False) -> pd.DataFrame:
        names = [] if name == "hands" else [name]
        batches = self._view.rows(*names, any_verdict=any_verdict)
        return to_pandas(pa.concat_tables(batch[name] for batch in batches))

    @cached_property
    def hands(self) -> pd.DataFrame:
        """A row for each hand that counts."""
        return self._table("hands")

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row for each player dealt into each of those hands."""
        return self._table("players")

    @cached_property
    def actions(self) -> pd.DataFrame:
        """A row for each action of those hands."""
        return self._table("actions")

    @cached_property
    def findings(self) -> pd.DataFrame:
        """A row for each finding, with its hand's number, verdict and file, for all verdicts."""
        hands = self._table("hands", any_verdict=True)
        about = hands[["hand_key", "site", "hand_id", "verdict", "file"]]
        return about.merge(self._table("findings", any_verdict=True), on="hand_key")

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """A row for each action, with the cards that its player could see, and no outcome."""
        parts = [decisions(facts) for facts in self._view.facts(every_column=True)]
        table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
        return table.astype(dict.fromkeys(_CATEGORIES & {*table}, "category"))

    def stats(self, by: Names = None, *, pooled: bool = False, min_hands: int = 0) -> pd.DataFrame:
        """The standard set for each player, game and currency, or ``pooled`` over the players."""
        table = summaries.player_stats(partial(self._view.facts, pooled=pooled), by, pooled=pooled)
        return table[table["hands"] >= min_hands].reset_index(drop=True)

    def analysis(self, name: str, *, pooled: bool = False, min_hands: int = 0) -> pd.DataFrame:
        """One of the stud analyses, such as ``door`` or ``all-in``."""
        table = summaries.analyse(partial(self._view.facts, pooled=pooled), name, pooled=pooled)
        return table[table["hands"] >= min_hands].reset_index(drop=True)

    def leaks(self) -> list[Leak]:
        """Where the chosen players, or else the hero, differ from the rest; the surest first."""
        chosen = self if self._view.filter.chooses_players else self.filter(hero=True)
        return LeakFinder(chosen._view.facts(whole_field=True)).result().found


def view_of(dataset: Dataset) -> View:
    """For the package's own commands and reports."""
    return dataset._view

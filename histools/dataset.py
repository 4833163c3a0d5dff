"""Hands to study from Python: the tables as DataFrames, and every question about them."""

import dataclasses
import warnings
from collections.abc import Iterable, Mapping
from datetime import date
from functools import cached_property, reduce
from typing import Any, cast

import pandas as pd
import pyarrow as pa

from histools.audit import Audit, audit
from histools.core.errors import HistoolsError, check_count
from histools.core.model import GAME_NAMES, SITE_NAMES
from histools.core.progress import ProgressDisplay, no_display
from histools.core.text import counted, listed, printable
from histools.query import filters
from histools.query.database import Database
from histools.query.filters import Filter, Names
from histools.query.language import parse_expression
from histools.query.periods import Period
from histools.query.searches import all_searches
from histools.query.view import View
from histools.stats.decision_table import decision_table
from histools.stats.leaks import Leak
from histools.store.notes import Name
from histools.store.store import Store
from histools.study import annotations, hands, spots, statistics
from histools.study import review as reviews
from histools.study.caveats import Caveat, caveats, left_out, passed_over, why_empty
from histools.study.coaching.error_rates import error_rates, with_own_cards
from histools.study.coaching.habits import Habit, habits
from histools.study.coaching.leaks import leaks
from histools.study.decisions import are_matching, keyed, study_table
from histools.study.judgements.backlog import judge_backlog, workers_for
from histools.study.money import meetings, sessions, settlement, tournaments
from histools.study.money.results import tournament_returns
from histools.study.odds_table import odds_table
from histools.study.people import one_person
from histools.study.players import showdowns
from histools.study.review import Review
from histools.tables.dataframes import categories_among, to_pandas
from histools.tables.plottable import plottable


class Dataset:
    """Hands to study. Get one from ``histools.load`` or ``histools.open_store``.

    The tables are read when first asked for. No question holds more than a batch in memory.
    """

    def __init__(self, view: View) -> None:
        self._view = view

    def __repr__(self) -> str:
        """Asks no question, as the first of a large store may take a while."""
        store, conditions = self._view.store, self._view.filter.in_words()
        size = sum(batch.manifest.rows["hands"] for batch in store.log())
        place = "read from files" if store.is_temporary else f"kept in {store.folder}"
        fitting = f", narrowed to {listed(f'[{c}]' for c in conditions)}" if conditions else ""
        return printable(f"<Dataset of {counted(size, 'hand')} {place}{fitting}>")

    def __len__(self) -> int:
        """How many rows ``hands`` has, without reading them."""
        return self._view.count(self._view.filter.predicate(anonymous_too=True))

    def __reduce__(self) -> tuple[Any, ...]:
        """For another process. Neither the database nor a parsed expression can be pickled."""
        chosen = self._view.filter
        expressions = [expression.text for expression in chosen.expressions]
        return _reopened, (
            self._view.store,
            dataclasses.replace(chosen, expressions=()),
            expressions,
        )

    # Narrowing

    def filter(
        self,
        *,
        player: Names = None,
        hero: bool | None = None,
        game: Names = None,
        site: Names = None,
        stakes: Names = None,
        since: str | int | date | None = None,
        until: str | int | date | None = None,
        tournament: bool | None = None,
        players: str | int | tuple[int, int] | None = None,
        include_illegal: bool | None = None,
        aliases: bool | None = None,
    ) -> "Dataset":
        """The same hands, narrowed. An argument replaces what an earlier filter gave for it."""
        changes: dict[str, Any] = {
            "players": filters.names(player) or None,
            "hero": hero,
            "games": filters.known(game, GAME_NAMES, "a game") or None,
            "sites": filters.known(site, SITE_NAMES, "a site") or None,
            "stakes": tuple(filters.parse_value("stakes", str(s)) for s in filters.names(stakes))
            or None,
            "since": _period(since),
            "until": _period(until),
            "tournament": tournament,
            "dealt_in": None if players is None else filters.parse_range(players),
            "include_illegal": include_illegal,
            "aliases": aliases,
        }
        if changes["players"]:
            self._view.check_players(changes["players"])
        return Dataset(self._view.narrowed(**{k: v for k, v in changes.items() if v is not None}))

    def where(self, expression: str) -> "Dataset":
        """Only where this is true as well, as in ``door = K and 3rd(action = complete)``."""
        searches = all_searches(self._view.database.notes)
        return Dataset(self._view.where(parse_expression(expression, searches)))

    def caveats(self) -> list[str]:
        """What a command says beside an answer: what is left out or biased, or why none match."""
        view = self._view
        return [
            str(each) for each in caveats(view) + ([why_empty(view)] if view.is_empty() else [])
        ]

    # Tables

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
        every = self._table("hands", any_verdict=True)
        about = every[["hand_key", "site", "hand_id", "verdict", "file"]]
        return about.merge(self._table("findings", any_verdict=True), on="hand_key")

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """A row for each action, with the cards that its player could see, and no outcome."""
        by_name = self._view.narrowed(apart="player")
        parts = [decision_table(facts) for facts in by_name.facts(every_column=True)]
        table = pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
        table = table.assign(step=table["number"] - 1, matches=are_matching(self._view, table))
        return table.astype(dict.fromkeys(categories_among(list(table.columns)), "category"))

    # Questions about everyone, unless the filter chooses players

    def stats(self, by: Names = None, *, pooled: bool = False, min_hands: int = 0) -> pd.DataFrame:
        """The standard set for each player, game and currency, or ``pooled`` over the players."""
        view = warn_of_gaps(statistics.whose_rows(self._view, pooled=pooled))
        table = statistics.standard_set(view, by, pooled=pooled)
        return plottable(statistics.at_least(table, min_hands))

    def analysis(
        self, name: str, *, pooled: bool = False, min_hands: int = 0, by: Names = None
    ) -> pd.DataFrame:
        """One of the stud analyses, such as ``door`` or ``all-in``."""
        view = warn_of_gaps(statistics.whose_rows(self._view, pooled=pooled))
        table = statistics.analysis(view, name, by, pooled=pooled)
        return plottable(statistics.at_least(table, min_hands))

    def scout(self) -> pd.DataFrame:
        """The hands that were shown down, by class and as cards, and how many stayed hidden."""
        return showdowns.scout(warn_of_gaps(one_person(self._view)))

    def meetings(self) -> pd.DataFrame:
        """The hands that you and the chosen players shared, and the money between you."""
        view = warn_of_gaps(one_person(self._view))
        _warn(passed_over(meetings.your_side(view)), depth=1)
        return plottable(meetings.as_table(meetings.meetings(view)))

    def settle(self) -> pd.DataFrame:
        """A row for each player of each typed evening: what the counts say, and whom they pay."""
        return plottable(settlement.settle(self._view))

    def audit(self) -> Audit:
        """Test the stacks, the deal and the pairs of players, and weigh your luck or a player's."""
        return audit(self._view)

    # Questions about you, unless the filter chooses players or ``everyone`` is asked for

    def _about(self, everyone: bool) -> View:
        return self._view if everyone else self._view.of_you_unless_chosen()

    def list_hands(
        self, sort: str | None = None, top: int | None = None, *, everyone: bool = False
    ) -> pd.DataFrame:
        """A row for each player in each hand: the newest first, or the largest by a field."""
        check_count("top", top, least=0)
        return plottable(keyed(hands.list_hands(self._about(everyone), sort, top)))

    def study(
        self, spot: str | None = None, *, everyone: bool = False, wait: bool = True
    ) -> pd.DataFrame:
        """A row for each decision that matches, with every field, its values and the result.

        New hands are judged first, unless ``wait`` is False.
        """
        view = self._about(everyone)
        view = warn_of_gaps(view if spot is None else spots.in_spot(view, spot))
        if wait:
            _judge(view)
        return plottable(study_table(view, spot))

    def spot(self, clause: str, by: Names = None, *, everyone: bool = False) -> pd.DataFrame:
        """What is done where a clause is true, how often the others do it, and what it earns."""
        return spots.spot(warn_of_gaps(spots.whose_spot(self._about(everyone), clause)), clause, by)

    def sessions(self, *, everyone: bool = False) -> pd.DataFrame:
        """A row for each sitting and currency, with the other games of a mixed table."""
        return plottable(sessions.sessions(warn_of_gaps(self._about(everyone))))

    def tournaments(self, *, all_games: bool = False, everyone: bool = False) -> pd.DataFrame:
        """A row for each tournament, or with ``all_games`` those without stud too."""
        results = tournaments.results(self._about(everyone), all_games=all_games)
        return plottable(tournaments.as_table(results))

    def tournament_returns(
        self, *, all_games: bool = False, everyone: bool = False
    ) -> pd.DataFrame:
        """The return and the in-the-money rate, by person, game and buy-in."""
        view = self._about(everyone)
        return plottable(tournament_returns(view, tournaments.results(view, all_games=all_games)))

    def leaks(self, *, wait: bool = True) -> list[Leak]:
        """Where the chosen players, or else you, differ from the rest and lose by it."""
        view = warn_of_gaps(self._about(everyone=False))
        return leaks(view, _judge if wait else None).found

    def habits(self, *, wait: bool = True) -> list[Habit]:
        """The situations in which you repeat a mistake, the costliest first."""
        return habits(self._judged(wait)).found

    def error_rates(self, by: Names = None, *, wait: bool = True) -> pd.DataFrame:
        """The big bets that mistakes cost per 100 hands, beside the result and its luck."""
        return error_rates(self._judged(wait), by)

    def _judged(self, wait: bool) -> View:
        view = warn_of_gaps(one_person(self._about(everyone=False)), depth=2)
        if wait:
            _judge(with_own_cards(view))
        return view

    def review(
        self,
        ranges: Mapping[str, str] | None = None,
        *,
        everyone: bool = False,
        last: bool = False,
        jobs: int | None = 1,
        every: bool = False,
        wait: bool = True,
    ) -> Review:
        """The mistakes, or ``every`` decision, in all these hands or in the ``last`` session.

        New hands are judged first, unless ``wait`` is False. ``ranges`` are patterns, by name, that
        replace what a player's play suggests.
        """
        check_count("jobs", jobs, least=1)
        view = warn_of_gaps(one_person(self._about(everyone)))
        view = sessions.since_last_session(view) if last else view
        if not (wait or ranges):
            return reviews.review_so_far(view, reviews.Listed(every))
        with workers_for(view.with_no_values() if ranges else view, jobs) as workers:
            return reviews.review(
                view, ranges, reviews.Listed(every), workers=workers, display=view.database.display
            )

    def odds(
        self, hand_id: str | int, ranges: Mapping[str, str] | None = None, *, player: Names = None
    ) -> pd.DataFrame:
        """A row for each decision in one hand: its price, and your or ``player``'s equities."""
        return plottable(odds_table(self._view, str(hand_id), ranges, filters.names(player)))

    # Notes

    def _lasting(self) -> View:
        if self._view.store.is_temporary:
            raise HistoolsError(
                "Notes are kept in a store. Import the files, and use open_store()."
            )
        return self._view

    def note_hand(
        self,
        hand_id: str | int,
        text: str | None = None,
        *,
        tags: Names = None,
        untag: Names = None,
        replace: bool = False,
    ) -> None:
        """Add to a hand's note, or ``replace`` it, and add or remove tags."""
        added, removed = filters.names(tags), filters.names(untag)
        annotations.note_hand(self._lasting(), str(hand_id), text, added, removed, replace=replace)

    def note_player(
        self,
        name: str,
        text: str | None = None,
        *,
        same_as: str | None = None,
        apart: bool = False,
        me: bool | None = None,
        replace: bool = False,
    ) -> None:
        """Write on a player, join two names or part one again, or say whether it is yours."""
        written = annotations.note_player(
            self._lasting(), name, text, same_as=same_as, apart=apart, me=me, replace=replace
        )
        if same_as is not None or me:
            _warn(annotations.doubts(self._view, Name(*written[0][:2])), depth=1)

    def hand_notes(self) -> pd.DataFrame:
        """All that is written on hands, whatever the filter."""
        return annotations.hand_notes(self._view)

    def player_notes(self) -> pd.DataFrame:
        """All that is written on players, whatever the filter."""
        return annotations.player_notes(self._view)


def _judge(view: View) -> None:
    judge_backlog(view, display=view.database.display)


def warn_of_gaps(view: View, depth: int = 1) -> View:
    """Before adding up: a notebook has no other place to say which hands a figure lacks."""
    _warn([*left_out(view), *passed_over(view)], depth + 1)
    return view


def _warn(found: Iterable[Caveat], depth: int) -> None:
    """``depth`` is how many of the package's calls lead here from the user's line."""
    for caveat in found:
        warnings.warn(printable(str(caveat)), stacklevel=depth + 2)


def database_for(store: Store, display: ProgressDisplay = no_display) -> Database:
    database = Database(store, display)
    if store.is_temporary:
        # Nothing else would ever judge hands that are read from files.
        database.before_values.append(
            lambda chosen: judge_backlog(View(database, chosen), display=display)
        )
    return database


def _reopened(store: Store, chosen: Filter, expressions: list[str]) -> Dataset:
    return reduce(Dataset.where, expressions, Dataset(View(database_for(store), chosen)))


def _period(value: str | int | date | None) -> Period | None:
    """A number is a year."""
    text = str(value) if isinstance(value, int) else value
    return None if text is None else cast(Period, filters.parse_value("date", text))


def view_of(dataset: Dataset) -> View:
    """For the package's own commands and reports."""
    return dataset._view

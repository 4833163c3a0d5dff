"""How a player plays one game for one currency, beside everyone else who plays it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from histools.query.fields import FIELDS
from histools.query.periods import moment_at, parse_period
from histools.query.predicate import Comparison
from histools.query.sql import Sql
from histools.query.view import View
from histools.stats import analyses, catalogue
from histools.stats.analyses import ANALYSES
from histools.stats.facts import UNKNOWN_CURRENCY, WHO, Facts
from histools.stats.leaks import Leak, LeakFinder, Sample, whose
from histools.stats.tally import RunningSum, labelled, tally
from histools.store.batch import steady
from histools.store.notes import Name
from histools.study.coaching.leaks import pooling
from histools.study.money.results import Course, courses
from histools.study.money.totals import SITE_IF_UNKNOWN
from histools.study.people import one_person
from histools.study.statistics import sums

GROUP = ["game", "currency"]
ANALYSED = ("door", "steals", "starting-hands", "live-cards", "split-pots")


@dataclass
class Details:
    """What takes a pass over the hands."""

    analyses: dict[str, pd.DataFrame]
    # Where the person differs from the others in this game, in whatever currency.
    differences: list[Leak]
    sample: Sample
    # The hands in which the site left out the player's own down cards.
    unrecorded: int
    # The first day that all this covers, if older hands were left out.
    since: date | None


@dataclass
class Profile:
    game: str
    currency: str
    # Empty unless the currency is unknown.
    site: str
    # The labels of the rows that it adds up, the most played first.
    names: list[Name]
    # The standard set, for the player and for everyone else in that game.
    own: "pd.Series[Any]"
    others: "pd.Series[Any]"
    course: Course
    details: Details | None = None

    @property
    def keys(self) -> list[tuple[str, ...]]:
        return [(*name, self.game, self.currency) for name in self.names]

    @property
    def others_showdown_rate(self) -> float:
        """Of the hands that they were dealt."""
        hands = self.others["hands"]
        return float(self.others["wsd_of"] / hands) if hands else np.nan


class Survey(NamedTuple):
    """The catalogue's sums, the most-seen first."""

    # For each name, game and currency.
    players: pd.DataFrame
    # For each game and currency.
    everyone: pd.DataFrame


def whole_field(view: View) -> View:
    """Players are compared with everyone, whomever the filter chooses."""
    return view.narrowed(players=(), hero=False)


def survey(view: View) -> Survey:
    field = whole_field(view)
    return Survey(_most_seen(sums(field), WHO), _most_seen(sums(field, pooled=True), GROUP))


def profiles(view: View, *, in_detail: bool = False) -> list[Profile]:
    """Of the chosen players taken as one, or else of you: the most played game first."""
    view = one_person(view.of_you_unless_chosen())
    rows = _most_seen(sums(view), WHO)
    detail_pass = DetailPass(view, rows) if in_detail else None
    return as_one(view, rows, sums(whole_field(view), pooled=True), detail_pass)


@steady
def start_of_newest(view: View, share: float) -> date | None:
    """The day on which about this share of the field's hands begins. None for all of them."""
    if share >= 1:
        return None
    sql = view.sql(whole_field(view).filter.predicate(anonymous_too=True))
    time = sql.value(f"select quantile_disc(s.time, {1 - share:f}) from {sql.seats()}")
    return None if time is None else moment_at(time).date()


class DetailPass:
    """One pass over the hands, for all the names, games and currencies in ``rows``.

    With ``since`` it covers only the hands from that day on.
    """

    def __init__(self, view: View, rows: pd.DataFrame, since: date | None = None) -> None:
        if since:
            view = view.where(Comparison(FIELDS["date"], ">=", (parse_period(since),)))
        self._since = since
        wanted = pd.MultiIndex.from_frame(rows[WHO])
        totals = {name: RunningSum([*WHO, *ANALYSES[name].keys]) for name in ANALYSED}
        finder, unrecorded = LeakFinder(), RunningSum(WHO)
        for facts in whole_field(view).facts():
            _select_only(facts, wanted)
            finder.add(facts)
            unrecorded.add(labelled(facts, analyses.unrecorded(facts), WHO))
            for name, total in totals.items():
                total.add(labelled(facts, ANALYSES[name].rows(facts), WHO))
        self._sums = {name: total.sum() for name, total in totals.items()}
        self._unrecorded = unrecorded.sum()
        self._pooling = pooling(view)
        self._differences = finder.result(self._pooling)

    def details(self, profiles: Sequence[Profile]) -> Iterator[Details]:
        owners = pd.DataFrame(
            [(*key, place) for place, profile in enumerate(profiles) for key in profile.keys],
            columns=[*WHO, "profile"],
        ).astype(dict.fromkeys(WHO, object))

        def pooled(table: pd.DataFrame, keys: Iterable[str] = ()) -> pd.DataFrame:
            return tally(table.merge(owners, on=WHO).drop(columns=WHO), ["profile", *keys])

        tables = {
            name: analyses.summarise(ANALYSES[name], pooled(sums, ANALYSES[name].keys), ["profile"])
            for name, sums in self._sums.items()
        }
        unrecorded = pooled(self._unrecorded).set_index("profile")["unrecorded"]
        for place, profile in enumerate(profiles):
            keys = [(*self._pooling(*name), profile.game) for name in profile.names]
            yield Details(
                {name: table[table["profile"] == place] for name, table in tables.items()},
                [leak for leak in self._differences.found if whose(leak) in keys],
                self._differences.samples.get(keys[0], Sample(0, 0)),
                int(unrecorded.get(place, 0)),
                self._since,
            )


def as_one(
    view: View, rows: pd.DataFrame, everyone: pd.DataFrame, detail_pass: DetailPass | None
) -> list[Profile]:
    """The profiles of one person, from the ``rows`` of sums of all whom the view chooses."""
    sites = rows["site"].where(rows["currency"] == UNKNOWN_CURRENCY, "")
    keys, by = [rows["game"], rows["currency"], sites], ["s.game", "s.currency", SITE_IF_UNKNOWN]
    return _profiles(view, rows, keys, lambda _: by, everyone, detail_pass)


def each_alone(
    view: View, rows: pd.DataFrame, everyone: pd.DataFrame, detail_pass: DetailPass | None
) -> list[Profile]:
    """A profile for each of these rows of sums."""
    names = map(view.names_behind(), rows["site"], rows["player"])
    view = whole_field(view).narrowed(players=tuple(name.in_full for name in names))
    keys, by = [rows[name] for name in WHO], [f"s.{name}" for name in GROUP]
    return _profiles(view, rows, keys, lambda sql: [*sql.who(), *by], everyone, detail_pass)


def _profiles(
    view: View,
    rows: pd.DataFrame,
    keys: list["pd.Series[Any]"],
    by: Callable[[Sql], list[str]],
    everyone: pd.DataFrame,
    detail_pass: DetailPass | None,
) -> list[Profile]:
    if rows.empty:
        return []
    course_of = courses(view, by)
    groups = sorted(rows.groupby(keys, sort=False), key=lambda item: -item[1]["hands"].sum())
    numbered = pd.concat([own for _, own in groups], keys=range(len(groups)), names=["place", None])
    owns = tally(numbered.reset_index("place").drop(columns=WHO[:2]), ["place", *GROUP])
    owns = owns.drop(columns="place").set_index(GROUP)
    others = everyone.set_index(GROUP).loc[owns.index] - owns
    table = catalogue.summarise(pd.concat([owns, others], ignore_index=True)).astype(object)
    found = []
    for place, (key, own) in enumerate(groups):
        names = list(map(Name, own["site"], own["player"]))
        game, currency = own[GROUP].iloc[0]
        site = names[0].site if currency == UNKNOWN_CURRENCY else ""
        figures = table.iloc[place], table.iloc[len(groups) + place]
        found.append(
            Profile(game, currency, site, names, *figures, course_of[tuple(map(str, key))])
        )
    for profile, details in zip(
        found, detail_pass.details(found) if detail_pass else (), strict=False
    ):
        profile.details = details
    return found


def _most_seen(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    order = [False] + [True] * len(keys)
    return table.sort_values(["hands", *keys], ascending=order, ignore_index=True)


def _select_only(facts: Facts, wanted: pd.MultiIndex) -> None:
    found = facts.seats["player"].isin(wanted.unique("player")).to_numpy(copy=True)
    found[found] = pd.MultiIndex.from_frame(facts.seats.loc[found, WHO]).isin(wanted)
    facts.selected = facts.selected & found

"""Choosing what a report holds, of all that the study can answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

import pandas as pd

from histools.core.text import shortened
from histools.present import gallery
from histools.present.charts import Panel
from histools.present.wording import currency_name, group_name
from histools.query.fields import FIELDS
from histools.query.filters import is_one_of
from histools.query.predicate import fields_in
from histools.query.view import View
from histools.report.coaching import Coaching, coaching, judge_if_few, leaks_of
from histools.stats import catalogue
from histools.stats.catalogue import STATISTICS
from histools.stats.facts import WHO
from histools.stats.tally import ratio
from histools.store.notes import Name, site_names
from histools.study.caveats import WhoIsWho, passed_over
from histools.study.coaching.leaks import Leaks
from histools.study.money.accounts import Account, accounts
from histools.study.money.results import Cash, Results, results
from histools.study.money.sessions import sessions
from histools.study.people import one_person
from histools.study.players import profiles as study
from histools.study.players.profiles import GROUP, DetailPass, Profile, Survey
from histools.study.players.telling_hands import telling_hands

# With the bound on embedded hands, these keep any report under 15 MB.
MOST_VIEWS = 24
_MOST_OF_YOURS, _MOST_OPPONENTS, _MOST_RESULTS = 18, 6, 4
_MOST_GROUPS = 30
_MOST_DOTS, _MOST_TABLE_ROWS = 2_500, 40_000
# Shared out among the players, who get one each at least.
_MOST_TELLING_HANDS = 20_000
# Leaks and analyses take a pass over each seat in each hand. This is about 150,000 hands.
_MOST_SEATS = 1_000_000


class Picture(NamedTuple):
    file_name: str
    panel: Panel
    subtitle: str


class CashPanels(NamedTuple):
    cash: Cash
    winnings: Panel
    sessions: Panel


class Person(NamedTuple):
    """Whose results are on the overview. You have no name."""

    name: Name | None
    results: Results
    purses: list[CashPanels]
    prizes: list[Panel]
    coaching: Coaching | None


class ProfilePage(NamedTuple):
    """A profile's view. Your names share theirs."""

    name: Name | None
    profile: Profile
    panels: dict[str, Panel]
    # None during play.
    leaks: Leaks | None

    @property
    def address(self) -> str:
        profile = self.profile
        whose = self.name or filter(None, ("you", profile.site))
        parts = (*whose, profile.game, profile.currency)
        return "player/" + "/".join(quote(part, safe="") for part in parts)


class Group(NamedTuple):
    game: str
    currency: str
    styles: Panel
    players: int


@dataclass
class Contents:
    people: list[Person]
    pages: list[ProfilePage]
    groups: list[Group]
    # The standard set of those in the tables, in their turns, with each rate of ``_others``.
    listed: pd.DataFrame
    # Some hands of each of those, in the same turns: the first of every player, then the second.
    telling: pd.DataFrame
    # By the site and name of a row of figures.
    other_names: dict[Name, list[str]]
    accounts: list[Account]
    more_groups: int
    more_pages: bool
    named_players: int
    # The names that it takes for the user's, and what must be said of that.
    yours: set[Name]
    doubts: list[WhoIsWho]

    def page_of(self, name: Name | None, game: str, currency: str, site: str) -> ProfilePage | None:
        wanted = (name, game, currency)
        pages = (p for p in self.pages if (p.name, p.profile.game, p.profile.currency) == wanted)
        return next((page for page in pages if page.profile.site in ("", site)), None)

    def pictures(self) -> Iterator[Picture]:
        for number, (name, profile, panels, _) in enumerate(self.pages, 1):
            stem = f"{number:02}-{(name or profile.names[0]).player[:24]}-{profile.game}"
            yield from (Picture(f"{stem}-{n}", p, subtitle(profile)) for n, p in panels.items())
        for number, (name, found, purses, prizes, _) in enumerate(self.people, 1):
            names = (
                {name} if name else {n for p in self.pages if not p.name for n in p.profile.names}
            )
            whose = shortened(names.pop().player, 20) if len(names) == 1 else "You"
            for cash, winnings, sittings in purses:
                stem = f"results-{number}-{cash.currency[:12]}{cash.site}"
                about = f"{whose}: {currency_name(cash.currency)}"
                yield Picture(f"{stem}-winnings", winnings, about)
                yield Picture(f"{stem}-sessions", sittings, about)
            for won, panel in zip(found.prizes, prizes, strict=True):
                yield Picture(f"results-{number}-{won.currency[:12]}-tournaments", panel, whose)
        for number, (game, currency, styles, _) in enumerate(self.groups, 1):
            stem = f"styles-{number}-{game}-{currency[:12]}"
            yield Picture(stem, styles, group_name(game, currency))


def subtitle(profile: Profile) -> str:
    (site, player), *others = profile.names
    whose = f"{shortened(player, 20)} at {site_names(site)}"
    whose = f"Your {len(profile.names)} names" if others else whose
    return f"{whose}: {group_name(profile.game, profile.currency)}"


def filter_in_words(view: View) -> list[str]:
    """Without the user's tags, as a report may be shared."""
    private = {FIELDS["tag"], FIELDS["noted"]}
    public = tuple(part for part in view.filter.expressions if not fields_in(part) & private)
    unsaid = ["chosen hands"] * (public != view.filter.expressions)
    return view.narrowed(expressions=public).filter.in_words() + unsaid


def choose(view: View, min_hands: int, *, during_play: bool = False) -> Contents:
    """Those asked for, you, and otherwise the most-seen opponents."""
    chosen, survey = view.filter, study.survey(view)
    # Asking for another player does not change what your own results are.
    owners = view if chosen.hero else view.narrowed(players=(), hero=True)
    you = one_person(owners)
    if not during_play:
        judge_if_few(view if chosen.players else you)
    your_names, behind = set(filter(you.chooser(), view.your_names())), view.names_behind()
    names = list(map(behind, survey.players["site"], survey.players["player"]))
    # Another owner is an opponent like any other.
    survey.players["hero"] *= [name in your_names for name in names]
    yours, others = _featured(view, survey.players, names, min_hands)
    shown = others.head(MOST_VIEWS)
    featured = pd.concat([yours, shown])
    since = study.start_of_newest(view, _MOST_SEATS / max(survey.everyone["hands"].sum(), 1))
    detail_pass = DetailPass(view, featured, since) if len(featured) else None

    of_yours = study.as_one(you, yours, survey.everyone, detail_pass)
    of_yours = [profile for profile in of_yours if profile.own["hands"] >= min_hands]
    pages = [(None, p) for p in of_yours[: MOST_VIEWS if chosen.hero else _MOST_OF_YOURS]]
    named = [(p.names[0], p) for p in study.each_alone(view, shown, survey.everyone, detail_pass)]
    in_order = ([*named, *pages] if chosen.players else [*pages, *named])[:MOST_VIEWS]

    asked_for: dict[Name, Name] = {}
    for label, _ in named if chosen.players else ():
        asked_for.setdefault(behind(*label), label)
    people = [
        _person(view.narrowed(players=(name.in_full,)), label, during_play)
        for name, label in list(asked_for.items())[:_MOST_RESULTS]
    ]
    people.append(_person(you, None, during_play))
    if chosen.chooses_players:
        games = pd.MultiIndex.from_frame(featured[GROUP])
        survey = Survey(*(t[pd.MultiIndex.from_frame(t[GROUP]).isin(games)] for t in survey))
    regulars = survey.players[survey.players["hands"] >= min_hands]
    listed = _in_turns(survey.everyone.head(_MOST_GROUPS), regulars)
    return Contents(
        people,
        [
            ProfilePage(name, p, gallery.of_profile(p), None if during_play else leaks_of(view, p))
            for name, p in in_order
        ],
        _groups(survey.everyone, regulars, listed),
        listed,
        _telling(view, listed),
        _other_names(view),
        accounts(owners),
        max(len(survey.everyone) - _MOST_GROUPS, 0),
        len(of_yours) + len(others) > len(in_order),
        len({*map(behind, regulars["site"], regulars["player"])}),
        your_names,
        passed_over(you),
    )


def _featured(
    view: View, players: pd.DataFrame, names: list[Name], min_hands: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Your rows of a survey, and those of the others who get a view."""
    is_yours, is_regular = players["hero"] > 0, players["hands"] >= min_hands
    chosen, chooses = view.filter, view.narrowed(hero=False).chooser()
    is_asked_for = pd.Series(list(map(chooses, names)), players.index, bool)
    if chosen.hero:
        return players[is_yours & is_asked_for], players[:0]
    if chosen.players:
        return players[is_yours], players[is_asked_for & is_regular]
    return players[is_yours], players[~is_yours & is_regular].head(_MOST_OPPONENTS)


def _person(view: View, name: Name | None, during_play: bool) -> Person:
    found, purses = results(view), []
    for cash in found.cash:
        own = [is_one_of("tournament", False), is_one_of("currency", cash.currency)]
        own += [is_one_of("site", cash.site)] * bool(cash.site)
        recent = sessions(view.where(*own), gallery.MOST_SESSIONS, with_luck=False)
        winnings = gallery.winnings(cash.course.curve, cash.currency)
        purses.append(CashPanels(cash, winnings, gallery.sessions(recent, cash.currency)))
    prizes = list(map(gallery.prizes, found.prizes))
    return Person(name, found, purses, prizes, None if during_play else coaching(view))


def _in_turns(everyone: pd.DataFrame, sums: pd.DataFrame) -> pd.DataFrame:
    """The groups take turns, most-seen first, and you are listed whatever your hands."""
    sums = sums[
        pd.MultiIndex.from_frame(sums[GROUP]).isin(pd.MultiIndex.from_frame(everyone[GROUP]))
    ]
    turn = sums.groupby(GROUP).cumcount().where(sums["hero"] == 0, -1)
    sums = sums.loc[turn.sort_values(kind="stable").index[:_MOST_TABLE_ROWS]].reset_index(drop=True)
    whole = sums[GROUP].merge(everyone, "left", GROUP)
    others = {
        f"{name}_others": ratio(*(whole[name + n] - sums[name + n] for n in ("_n", "_of")))
        for name in STATISTICS
    }
    return pd.concat([catalogue.summarise(sums), pd.DataFrame(others, sums.index)], axis=1)


def _groups(everyone: pd.DataFrame, sums: pd.DataFrame, listed: pd.DataFrame) -> list[Group]:
    groups, dots = [], listed.head(_MOST_DOTS)
    for game, currency in everyone[GROUP].head(_MOST_GROUPS).itertuples(index=False):
        rows, whole = (t[(t["game"] == game) & (t["currency"] == currency)] for t in (dots, sums))
        groups.append(Group(game, currency, gallery.styles(rows), len(whole)))
    return groups


def _telling(view: View, listed: pd.DataFrame) -> pd.DataFrame:
    each = max(_MOST_TELLING_HANDS // max(len(listed), 1), 1)
    hands = listed[WHO].merge(telling_hands(study.whole_field(view), each), on=WHO)
    return hands.sort_values("place", kind="stable")


def _other_names(view: View) -> dict[Name, list[str]]:
    others = defaultdict(list)
    for name, label in view.labels().items():
        if name.player != label.player:
            others[label].append(name.player)
    return dict(others)

"""Which names there are, whom a typed one means, and whom a headline is about."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from histools.core.errors import Advice, HistoolsError
from histools.core.model import SITE_NAMES
from histools.core.text import listed
from histools.query.filters import is_one_of
from histools.query.identity import Person
from histools.query.predicate import ALWAYS, Predicate
from histools.query.view import View
from histools.store.batch import steady
from histools.store.notes import Name
from histools.store.owners import in_tournaments

_MOST_GUESSES = 8


class Candidate(NamedTuple):
    """A name that may be the user's."""

    site: str
    player: str
    hands: int
    owns_histories: bool
    is_you: bool
    # Whether the user has yet to say.
    is_open: bool


class SharedHands(NamedTuple):
    """Two names that are said to be one person's, and yet sat together."""

    first: Name
    second: Name
    hands: int


def find_players(view: View, typed: str) -> list[Name]:
    """The one person whom a name means, or that name at each of the view's sites."""
    sites, found = view.filter.sites, _called(view, typed)
    if not Name.parse(typed):
        found = [name for name in found if name.is_at(sites)]
    if not found:
        raise HistoolsError(
            f"{typed} has not played at {listed(map(SITE_NAMES.__getitem__, sites), 'or')}."
        )
    return found if sites else _of_one_person(view, typed, found)


def find_other_name(view: View, typed: str, names: Sequence[Name]) -> Name:
    """The player to join to these. The view's sites only tell several of one name apart."""
    found = [name for name in _called(view, typed) if name not in names]
    if not found:
        raise HistoolsError(f"{typed} is that name already. Give the person's other name.")
    at_sites = [name for name in found if name.site in view.filter.sites]
    return _of_one_person(view, typed, at_sites or found)[0]


def _called(view: View, typed: str) -> list[Name]:
    known = {*view.names(), *view.identities().owners, *view.database.notes.players()}
    found = sorted(name for name in known if name.is_called(typed))
    if not found:
        view.check_players([typed])
    return found


def _of_one_person(view: View, typed: str, found: list[Name]) -> list[Name]:
    if view.identities().persons(found)[1:]:
        choices = listed((name.in_full for name in found), "or")
        raise HistoolsError(
            f"{len(found)} players are called {typed}: {choices}.", Advice.NAME_THE_SITE
        )
    return found


def one_person(view: View) -> View:
    """For a headline, which has no rows to keep people apart in.

    Of several owners who may be the user, or several players of one name, it is about the one with
    most hands in the store who has any here. So a part of its hands is about the same person.
    """
    chosen, who = view.filter, view.identities()
    if chosen.players:
        names = hands_by_name(view, chosen.subject)
        names.update(dict.fromkeys(filter(view.chooser(), who.owners), 0))
        fitting = [[n for n in names if n.is_called(typed)] for typed in chosen.players]
    elif chosen.hero and not who.has_said_who and who.yours[1:]:
        names, fitting = hands_by_name(view, chosen.subject), [who.yours]
    else:
        return view
    rivals = [who.persons(each) for each in fitting]
    if not any(persons[1:] for persons in rivals):
        return view
    here, entered = _in_hands(view), _entered(view)
    players, passed_over = [], []
    for typed, persons in zip(chosen.players or [""], rivals, strict=True):
        present = [person for person in persons if (here | entered).intersection(person)]
        present.sort(key=lambda p: (here.isdisjoint(p), -sum(names[name] for name in p), p))
        players.append(present[0][0].in_full if present and persons[1:] else typed)
        # Whoever is shown as the user is named, even if the filter leaves no other owner.
        absent = [] if typed else [person for person in persons if person not in present]
        passed_over += [person[0] for person in (*present[1:], *absent)]
    if not all(players):
        return view
    return view.narrowed(players=tuple(players), passed_over=tuple(passed_over))


def names_in(view: View) -> set[Name]:
    """Those whom an answer may have rows for."""
    return _in_hands(view) | _entered(view)


@steady
def _entered(view: View) -> set[Name]:
    """Those who may have a tournament here, with or without its hands."""
    chosen = view.filter
    asks_of_hands = chosen.expressions or chosen.stakes or chosen.dealt_in
    if asks_of_hands or chosen.tournament is False:
        return set()
    found = set().union(*map(in_tournaments, view.store.log()))
    return {name for name in map(Name._make, found) if name.is_at(chosen.sites)}


@steady
def _in_hands(view: View) -> set[Name]:
    """Those of the chosen hands, a mixed table's other games among them."""
    sql = view.sql(view.filter.predicate(verdicts=[*view.filter.verdicts, "skipped"]))
    return set(map(Name._make, sql.rows(f"select distinct site, player from {sql.fewest_rows()}")))


@steady
def hands_by_name(view: View, whose: Predicate = ALWAYS) -> Counter[Name]:
    """How many stud hands each has in the store."""
    return view.sql(whose).hands_by_name(whose)


def candidates(view: View) -> list[Candidate]:
    """The owners and the user's names, and those who played most where no history has an owner."""
    who, hands = view.identities(), hands_by_name(view)
    yours, assumed = set(who.yours), view.database.notes.assumed_names()
    known = yours.intersection(hands).union(who.owners)
    is_open = {*who.unasked, *assumed}
    if not who.has_said_who and (persons := who.persons(who.yours))[1:]:
        # A form that is sent off as it stands must not make a friend the user.
        yours = set(max(persons, key=lambda person: sum(hands[name] for name in person)))
    covered = {name.site for name in known}
    most_first = sorted({*hands, *known}, key=lambda name: (-hands[name], name))
    guesses = [name for name in most_first if name.site not in covered][:_MOST_GUESSES]
    return [
        Candidate(*name, hands[name], name in who.owners, name in yours, name in is_open)
        for name in (*(name for name in most_first if name in known), *guesses)
    ]


@steady
def shared_hands(view: View, person: Person) -> list[SharedHands]:
    """Nobody takes two seats, so any is a sign that the names are two people's."""
    if len({name.site for name in person}) == len(person):
        return []
    sql = view.narrowed(aliases=False).sql(is_one_of("player", *(name.in_full for name in person)))
    rows = sql.rows(f"""
        with theirs as materialized (
            select s.hand_key, s.site, s.player from {sql.seats()} and not s.anonymous)
        select a.site, a.player, b.player, count(*)
        from theirs a join theirs b on a.hand_key = b.hand_key and a.player < b.player
        group by all order by all""")
    return [SharedHands(Name(site, one), Name(site, other), n) for site, one, other, n in rows]

"""Which names there are, which may be the user's, and which are one person's."""

from collections.abc import Sequence
from typing import NamedTuple

from histools.errors import HistoolsError
from histools.model import SITE_NAMES
from histools.notes import Name
from histools.query.fields import FIELDS
from histools.query.predicate import ALWAYS
from histools.query.sql import Sql
from histools.query.view import View
from histools.study.tournaments import all_results
from histools.text import listed

_MOST_CANDIDATES = 8


class Candidate(NamedTuple):
    """A name that may be the user's."""

    site: str
    player: str
    hands: int
    owns_histories: bool
    is_you: bool


def check_players(view: View, wanted: Sequence[str]) -> None:
    """Raise for a name that is neither in a hand nor in a tournament's summary."""
    in_hands = {name.player for name in view.names()}
    if others := [name for name in wanted if name not in in_hands]:
        in_summaries = {name.player for name in _summary_owners(view)}
        view.check_players([name for name in others if name not in in_summaries])


def find_player(view: View, player: str, *, any_site: bool = False) -> list[Name]:
    """The name on each of the view's sites that has it."""
    sites = () if any_site else view.filter.sites
    known = {*view.names(), *view.engine.notes.players(), *_summary_owners(view)}
    names = sorted(n for n in known if n.player == player and n.site in (sites or [n.site]))
    if not names:
        view.check_players([player])
        raise HistoolsError(
            f"{player} has not played at {listed(map(SITE_NAMES.__getitem__, sites), 'or')}."
        )
    return names


def _summary_owners(view: View) -> set[Name]:
    return {Name(result.site, result.player) for result in all_results(view)[0] if result.player}


def candidates(view: View) -> list[Candidate]:
    """The histories' owners and the user's names. Without any, those who played most."""

    def question(sql: Sql) -> list[Candidate]:
        rows = sql.run(f"""
            select s.site, s.player, coalesce(sum(s.hands), 0)::bigint as played,
                bool_or(s.hero) as owns_histories, bool_or({sql.column(FIELDS["you"])}) as is_you
            from {sql.table("totals")} s where not s.anonymous group by s.site, s.player
            qualify owns_histories or is_you or not bool_or(owns_histories or is_you) over ()
                and row_number() over (order by played desc, s.player) <= {_MOST_CANDIDATES}
            order by played desc, s.site, s.player""")
        return [Candidate(*row.values()) for row in rows.to_pylist()]

    return view.ask(question, ALWAYS)


def other_names(view: View, name: Name) -> list[Name]:
    """Those that the user has noted as the same person's."""
    people = view.identities().people
    return [other for other in people if other != name and people[other] == people.get(name)]

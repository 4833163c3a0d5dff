"""Which names there are, which may be the user's, and which are one person's."""

from collections.abc import Sequence
from typing import NamedTuple

from histools.notes import Name
from histools.query.fields import FIELDS
from histools.query.predicate import ALWAYS
from histools.query.sql import Sql
from histools.query.view import View
from histools.study.tournaments import all_results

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
        in_summaries = {result.player for result in all_results(view)[0]}
        view.check_players([name for name in others if name not in in_summaries])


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

"""What a store has to choose from, and what a list of its hands comes to."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from histools.money import decimal
from histools.notes import Name
from histools.query.fields import FIELDS
from histools.query.filters import is_one_of
from histools.query.predicate import ALWAYS, all_of
from histools.query.sql import Sql
from histools.query.view import View
from histools.study.results import SITE_IF_UNKNOWN

_MOST_CANDIDATES = 8


class Candidate(NamedTuple):
    """A name that may be the user's."""

    site: str
    player: str
    hands: int
    owns_histories: bool
    is_you: bool


class Sum(NamedTuple):
    currency: str
    # Empty unless the currency is unknown.
    site: str
    # A hand counts once for each chosen player in it.
    hands: int
    net: Decimal | None


def choices(view: View) -> dict[str, list[str]]:
    """The games, sites, currencies and stakes that occur, whatever the filter."""
    fields = [FIELDS[name] for name in ("game", "site", "currency", "stakes")]

    def question(sql: Sql) -> dict[str, list[str]]:
        columns = ", ".join(f"{sql.column(field)} as {field.name}" for field in fields)
        rows = f"{sql.table('totals')} s where s.game is not null and s.big_bet is not null"
        found = sql.run(f"select distinct {columns} from {rows}")
        return {
            field.name: list(
                dict.fromkeys(
                    map(
                        field.kind.label,
                        sorted(found[field.name].to_pylist(), key=field.kind.place),
                    )
                )
            )
            for field in fields
        }

    return view.ask(question, ALWAYS)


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


def sums_of_list(view: View, verdicts: Sequence[str] = ()) -> list[Sum]:
    """Of the rows that ``list_hands`` gives, by currency, the most played first."""
    predicate = view.filter.predicate(verdicts=verdicts)

    def question(sql: Sql) -> list[Sum]:
        rows = sql.run(f"""
            select s.currency, {SITE_IF_UNKNOWN} as own_site, count(*) as hands,
                sum(s.net_cents)::bigint as net
            from {sql.table("seats")} s where {sql.where(predicate)}
            group by all order by hands desc, s.currency, own_site""").to_pylist()
        return [
            Sum(currency, site, hands, None if net is None else decimal(net))
            for currency, site, hands, net in map(dict.values, rows)
        ]

    return view.ask(question, predicate)


def hands_by_tournament(view: View) -> dict[tuple[str, str], int]:
    """How many hands of the chosen players are kept, in any game, by site and tournament."""
    played = is_one_of("verdict", *view.filter.verdicts, "skipped")
    predicate = all_of([view.filter.subject, is_one_of("tournament", True), played])

    def question(sql: Sql) -> dict[tuple[str, str], int]:
        rows = sql.run(f"""
            select s.site, s.tournament_id, count(distinct s.hand_key) as hands
            from {sql.table("seats")} s where {sql.where(predicate)} group by all""").to_pylist()
        return {(row["site"], row["tournament_id"]): row["hands"] for row in rows}

    return view.ask(question, predicate)


def other_names(view: View, name: Name) -> list[Name]:
    """Those that the user has noted as the same person's."""
    people = view.identities().people
    return [other for other in people if other != name and people[other] == people.get(name)]

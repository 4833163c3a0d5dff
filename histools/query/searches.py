"""Expressions with names. The user's own are kept with the notes, and outrank these."""

from collections.abc import Mapping
from typing import NamedTuple

from histools.core.errors import HistoolsError
from histools.core.text import listed
from histools.query.fields import FIELDS
from histools.query.language import parse_expression
from histools.query.predicate import fields_in
from histools.store.notes import Notes


class Search(NamedTuple):
    expression: str
    help: str


READY_MADE = {
    "big-loss": Search("net_bb <= -4", "Lost four big bets or more"),
    "big-pair": Search(
        "game = stud and 3rd(holding = pair and holding_rank >= T)",
        "Began with a pair of tens or better",
    ),
    "rolled-up": Search('start ~ "RRR"', "Began with three of a kind"),
    "failed-steal": Search("steal and not steal_success", "Tried to steal, and met resistance"),
    "defended-bring-in": Search(
        "fold_to_steal_chance and not fold_to_steal", "Played on from the bring-in against a steal"
    ),
    "limp-fold": Search("line_3rd = call-fold", "Limped, then folded to a completion"),
    "called-paired-door": Search(
        "4th(facing and bettor_paired and action = call)", "Called a bet from a paired door card"
    ),
    "bricked-and-called": Search(
        "game in (razz, stud8) and 4th(facing and brick and not bettor_brick and action = call)",
        "Called on fourth street with a brick against a good card",
    ),
    "chased-fifth": Search(
        "5th(facing and trails and action = call)", "Called on fifth street with the worse board"
    ),
    "dead-flush-draw": Search(
        "any(flush_draw and dead_suit >= 4 and facing and action = call)",
        "Called with a flush draw of which four or more cards were gone",
    ),
    "folded-seventh": Search(
        "7th(facing and action = fold and pot_odds <= 12.5%)",
        "Folded on seventh street, getting 7 to 1 or better",
    ),
    "paid-off": Search(
        "7th(facing and action = call) and net_bb < 0", "Called on seventh street, and lost"
    ),
    "bet-fold": Search(
        "any(action = fold and previous in (complete, bet, raise))", "Bet or raised, then folded"
    ),
    "quartered": Search("outcome = quartered", "Got less than half of a Hi/Lo pot, but some"),
    "short-stack": Search("stack_bb < 5", "Began with under five big bets"),
}


def all_searches(notes: Notes) -> dict[str, str]:
    return _with_ready_made(notes.searches())


def is_about_everyone(expression: str, notes: Notes) -> bool:
    """Whether it was saved for others' hands too, and so opens with them."""
    try:
        asked = fields_in(parse_expression(expression, all_searches(notes)))
    except HistoolsError:
        return False
    return FIELDS["everyone"] in asked


def save_search(notes: Notes, name: str, expression: str | None) -> None:
    """None forgets it. A change that would break a search built on this one is refused."""
    before = notes.searches()
    after = {key: text for key, text in before.items() if key != name}
    if expression is not None:
        parse_expression(expression, _without(name, after))
        after[name] = expression
    if broken := [
        key for key in after if key in before and _works(key, before) > _works(key, after)
    ]:
        raise HistoolsError(
            f"That would break {listed(broken)}, which you built on {name}. "
            "Change or forget that first."
        )
    notes.save_search(name, expression)


def restore_search(notes: Notes, name: str) -> str:
    """Undo its last replacement, or its being forgotten."""
    former = notes.former_searches().get(name)
    if former is None:
        raise HistoolsError(f"No search called '{name}' has been replaced or forgotten.")
    save_search(notes, name, former)
    return former


def _with_ready_made(own: Mapping[str, str]) -> dict[str, str]:
    return {**{name: search.expression for name, search in READY_MADE.items()}, **own}


def _without(name: str, own: Mapping[str, str]) -> dict[str, str]:
    return {key: text for key, text in _with_ready_made(own).items() if key != name}


def _works(name: str, own: Mapping[str, str]) -> bool:
    try:
        parse_expression(own[name], _without(name, own))
    except HistoolsError:
        return False
    return True

"""Expressions with names. The user's own are kept with the notes, and outrank these."""

from typing import NamedTuple

from histools.notes import Notes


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
    return {name: search.expression for name, search in READY_MADE.items()} | notes.searches()

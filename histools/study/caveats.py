"""What must be said beside an answer: what it leaves out or leans on, and why it is empty."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from histools.model import SITE_NAMES
from histools.query.fields import CARDS_KNOWN, FIELDS, OWN, OWNER, Field
from histools.query.filters import is_one_of
from histools.query.predicate import (
    Comparison,
    Predicate,
    all_of,
    comparisons,
    conditions,
    fields_in,
    whatever_the_down_cards,
)
from histools.query.sql import Sql, is_in_totals
from histools.query.view import STUD_VERDICTS, View
from histools.text import counted, listed, suggestion

_MOST_NAMED = 3
_NAMING_FIELDS = ("player", "opponent", "rival", "bettor")
UNRECORDED_CARDS = (
    "The site left out the owner's down cards in {hands}. iPoker does that after a fold, so the "
    "starting hands that remain look better, and more often played, than they were."
)


def caveats(view: View, by: Sequence[Field] = ()) -> list[str]:
    return [*left_out(view), *_who_you_are(view), *_showdown_bias(view, by)]


def left_out(view: View) -> Iterator[str]:
    if verdicts := view.left_out():
        parts = [counted(count, f"{verdict} hand") for verdict, count in verdicts.items()]
        hint = " Use --include-illegal to count the illegal." if "illegal" in verdicts else ""
        yield f"Left out: {listed(parts)}.{hint}"


def _who_you_are(view: View) -> Iterator[str]:
    """Several owners on one site may be one player, or a player and friends who sent files."""
    if not view.filter.hero:
        return
    notes = view.engine.notes.players()
    claimed = {name.site for name, note in notes.items() if note.me is not None}
    owners = {
        site: [name.player for name in names]
        for site, names in groupby(view.your_names(), key=lambda name: name.site)
    }
    doubtful = [site for site, names in owners.items() if len(names) > 1 and site not in claimed]
    if sites := doubtful and _in_the_answer(view, doubtful):
        who = (
            f"At {SITE_NAMES[sites[0]]}, {_some(owners[sites[0]])}"
            if len(sites) == 1
            else f"At {_some([SITE_NAMES[site] for site in sites])}, several names"
        )
        yield (
            f"{who} each own a history, and all count as you. Say which are yours with "
            "'histools note player NAME --me'."
        )


def _in_the_answer(view: View, sites: list[str]) -> list[str]:
    predicate = all_of([view.filter.predicate(), is_one_of("site", *sites)])

    def question(sql: Sql) -> list[str]:
        table = sql.table("totals" if is_in_totals(predicate) else "seats")
        found = sql.run(f"select distinct s.site from {table} s where {sql.where(predicate)}")
        return sorted(found["site"].to_pylist())

    return view.ask(question, predicate)


def _some(names: list[str]) -> str:
    named = names if len(names) <= _MOST_NAMED + 1 else names[:_MOST_NAMED]
    return listed([*named, *[f"{len(names) - len(named)} more"] * (named != names)])


def names_left_apart(view: View) -> Iterator[str]:
    """The chosen players' other names, whose hands the answer lacks."""
    chosen = view.filter
    others = [n for n in view.identities().with_aliases(chosen.players) if n not in chosen.players]
    if others and not chosen.aliases:
        yield f"This leaves out their hands as {listed(others)}; --aliases counts those too."


def _showdown_bias(view: View, by: Sequence[Field]) -> Iterator[str]:
    predicate = view.filter.predicate()
    if FIELDS["starting_hand"] in (*fields_in(predicate), *by):
        whose = view.narrowed(expressions=()).filter.predicate()
        lacking = [Comparison(OWNER, "=", (True,)), Comparison(OWN, "=", (False,))]
        if count := view.count(all_of([whose, *lacking])):
            yield UNRECORDED_CARDS.format(hands=counted(count, "hand"))
    if not any(field.private for field in (*fields_in(predicate), *by)):
        return
    # Mostly the player's own cards are all on record, which is quick to tell.
    if not view.has(
        all_of([*filter(is_in_totals, conditions(predicate)), Comparison(OWN, "=", (False,))])
    ):
        return
    unrecorded = all_of([whatever_the_down_cards(predicate), Comparison(OWN, "=", (False,))])
    if hidden := view.count(all_of([unrecorded, Comparison(CARDS_KNOWN, "=", (False,))])):
        yield (
            f"This asks about down cards, which stayed hidden in {counted(hidden, 'such hand')}. "
            "Those seen at a showdown are a biased sample."
        )
    elif view.has(unrecorded):
        yield "This rests on cards seen at a showdown, a biased sample, though none stayed hidden."


def why_empty(view: View) -> str:
    """Names the first condition that leaves nothing, and how many hands there were before it."""
    chosen = view.filter
    so_far: list[Predicate] = [is_one_of("verdict", *chosen.verdicts)]
    if not view.has(so_far[0]):
        has_any = view.has(is_one_of("verdict", *STUD_VERDICTS))
        return "No stud hands count." if has_any else "There are no stud hands."
    if chosen.hero and not view.your_names():
        return (
            "No hands match: no history says which player is you. Choose one with --player, "
            "or tell the store with 'histools note player NAME --me'."
        )
    for condition in conditions(all_of([chosen.subject, chosen.situation])):
        if not view.has(all_of([*so_far, condition])):
            hands = counted(view.count(all_of(so_far)), "hand")
            earlier = [part.text for part in so_far[2:]]
            among = (
                f"{hands} left by {listed(f'[{text}]' for text in earlier)}" if earlier else hands
            )
            hint = _unknown_name(view, condition)
            return f"No hands match: of the {among}, none fits [{condition.text}].{hint}"
        so_far.append(condition)
    return "These hands give no row."


def _unknown_name(view: View, condition: Predicate) -> str:
    known = {name.player for name in view.names()}
    tags = {tag for note in view.engine.notes.hands().values() for tag in note.tags}
    for comparison in comparisons(condition):
        for value in comparison.values:
            if comparison.field.name in _NAMING_FIELDS and value not in known:
                return f" No player is called '{value}'.{suggestion(value, known)}"
            if comparison.field.name == "tag" and value not in tags:
                return f" No hand has the tag '{value}'.{suggestion(value, tags)}"
    return ""

"""What must be said beside an answer: what it leaves out or leans on, and why it is empty.

A caveat's class is its code, and its fields are its data. It prints as a terminal or a notebook
says it; the app and the report give the ``statement`` with advice and links of their own.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from histools.core.errors import Advice, advised
from histools.core.text import counted, listed, suggestion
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
from histools.query.sql import NAME_PLAYERS, is_in_totals
from histools.query.view import STUD_VERDICTS, View
from histools.store.notes import Name
from histools.study.judgements.backlog import Backlog, backlog
from histools.study.money import tournaments
from histools.study.people import SharedHands, names_in

_MOST_NAMED = 3


class Caveat(ABC):
    @property
    @abstractmethod
    def statement(self) -> str:
        """The facts, in words that suit any front end."""

    @property
    def advice(self) -> Advice | None:
        return None

    def __str__(self) -> str:
        return advised(self.statement, self.advice)


@dataclass(frozen=True)
class LeftOut(Caveat):
    verdicts: Counter[str]

    @property
    def statement(self) -> str:
        parts = (counted(count, f"{verdict} hand") for verdict, count in self.verdicts.items())
        return f"Left out: {listed(parts)}."

    @property
    def advice(self) -> Advice | None:
        return Advice.COUNT_ILLEGAL if "illegal" in self.verdicts else None


@dataclass(frozen=True)
class Unjudged(Caveat):
    backlog: Backlog
    advice = Advice.JUDGE

    @property
    def statement(self) -> str:
        return f"{self.backlog} The others have no cost, grade or best action yet."


@dataclass(frozen=True)
class WhoIsWho(Caveat):
    """Names that the user is asked about, or may choose instead."""

    names: Sequence[Name]
    # Whether an answer can be kept, which takes a store.
    can_answer: bool = True
    # Whether the answer lacks their hands.
    leaves_out: ClassVar[bool] = True
    is_about_you: ClassVar[bool] = True

    def __str__(self) -> str:
        return f"{self.statement} {self._how}"

    @property
    def _how(self) -> str:
        if not self.can_answer:
            return f"To say which are you, import the files; or choose one, as in {self._choice}."
        name = _as_argument(self.names[0])
        return f"Say which are you, as in 'histools note player {name} --me', or --not-me."

    @property
    def _choice(self) -> str:
        return f"--player {_as_argument(self.names[0])}"


@dataclass(frozen=True)
class OwnersApart(WhoIsWho):
    leaves_out = False

    @property
    def statement(self) -> str:
        return f"{_some(self.names)} each own histories, and are not added up."


@dataclass(frozen=True)
class NewOwners(WhoIsWho):
    @property
    def statement(self) -> str:
        own, are = ("own", "are") if self.names[1:] else ("owns", "is")
        return f"{_some(self.names)} {own} histories or summaries, and {are} not counted as you."


@dataclass(frozen=True)
class AssumedOwners(WhoIsWho):
    leaves_out = False

    @property
    def statement(self) -> str:
        return (
            f"An earlier histools took {_some(self.names)} for you, and that holds until you say."
        )


@dataclass(frozen=True, kw_only=True)
class OneOwner(WhoIsWho):
    shown: Name
    # Otherwise those with more have none that fit.
    has_most: bool

    @property
    def statement(self) -> str:
        most = "the owner with most hands, " * self.has_most
        return f"This is about {self.shown.in_words}, {most}and leaves out {_some(self.names)}."

    @property
    def _how(self) -> str:
        return f"See another with {self._choice}. " * self.can_answer + super()._how


@dataclass(frozen=True, kw_only=True)
class Namesakes(WhoIsWho):
    shown: Sequence[Name]
    is_about_you = False

    @property
    def statement(self) -> str:
        return f"This is about {_some(self.shown)}, and leaves out {_some(self.names)}."

    @property
    def _how(self) -> str:
        return f"Name another as {_as_argument(self.names[0])}, or join them with 'histools note'."


@dataclass(frozen=True)
class NamesApart(Caveat):
    names: Sequence[Name]
    advice = Advice.JOIN_NAMES

    @property
    def statement(self) -> str:
        return f"This leaves out their hands as {_some(self.names)}."


@dataclass(frozen=True)
class SatTogether(Caveat):
    shared: SharedHands
    advice = Advice.PART_NAMES

    @property
    def statement(self) -> str:
        first, second, hands = self.shared
        return (
            f"{first.player} and {second.in_words} sat together in {counted(hands, 'hand')}, "
            "so they are hardly one person."
        )


@dataclass(frozen=True)
class UnrecordedCards(Caveat):
    # None where a column of the answer counts them.
    hands: int | None

    @property
    def statement(self) -> str:
        hands = counted(self.hands, "hand") if self.hands else "some hands (see 'unrecorded')"
        return (
            f"The site left out the owner's down cards in {hands}. iPoker does that after a fold, "
            "so the starting hands that remain look better, and more often played, than they were."
        )


@dataclass(frozen=True)
class ShowdownBias(Caveat):
    hidden: int

    @property
    def statement(self) -> str:
        if self.hidden:
            hands = counted(self.hidden, "such hand")
            return (
                f"This asks about down cards, which stayed hidden in {hands}. "
                "Those seen at a showdown are a biased sample."
            )
        return "This rests on cards seen at a showdown, a biased sample, though none stayed hidden."


@dataclass(frozen=True)
class NoStud(Caveat):
    # Whether there are some, all illegal or unreadable.
    has_others: bool

    @property
    def statement(self) -> str:
        return "No stud hands count." if self.has_others else "There are no stud hands."


@dataclass(frozen=True)
class NobodyIsYou(Caveat):
    advice = Advice.SAY_WHO

    @property
    def statement(self) -> str:
        return "No hands match: no history says which player is you."


@dataclass(frozen=True)
class NoneFits(Caveat):
    """The first condition that leaves nothing, and the hands that the earlier ones left."""

    condition: str
    hands: int
    earlier: Sequence[str]
    hint: str

    @property
    def statement(self) -> str:
        left_by = f" left by {listed(f'[{text}]' for text in self.earlier)}" * bool(self.earlier)
        among = counted(self.hands, "hand") + left_by
        return f"No hands match: of the {among}, none fits [{self.condition}].{self.hint}"


@dataclass(frozen=True)
class NoTournament(Caveat):
    on_record: int
    # How many would match but that no stud is dealt in them.
    without_stud: int
    conditions: Sequence[str]

    @property
    def statement(self) -> str:
        if not self.on_record:
            return (
                "No tournament is on record. Import the summaries too, which a client keeps in a "
                "folder of their own; only some sites put results in their hands."
            )
        if self.without_stud:
            return f"No stud is dealt in {counted(self.without_stud, 'such tournament')}."
        return (
            f"No tournament matches, of {self.on_record:,} on record: {', '.join(self.conditions)}."
        )

    @property
    def advice(self) -> Advice | None:
        return Advice.SEE_ALL_GAMES if self.without_stud else None


@dataclass(frozen=True)
class NoRow(Caveat):
    @property
    def statement(self) -> str:
        return "These hands give no row."


def _some(names: Sequence[Name]) -> str:
    named = names if len(names) <= _MOST_NAMED + 1 else names[:_MOST_NAMED]
    more = [f"{len(names) - len(named)} more"] * (named != names)
    return listed([*(name.in_words for name in named), *more])


def _as_argument(name: Name) -> str:
    return name.in_full if name.player.replace("_", "").isalnum() else f'"{name.in_full}"'


def caveats(view: View, by: Sequence[Field] = ()) -> list[Caveat]:
    return [
        *left_out(view),
        *whose(view),
        *_names_apart(view),
        *_showdown_bias(view, by),
        *unjudged(view, by),
    ]


def unjudged(view: View, by: Sequence[Field] = ()) -> Iterator[Unjudged]:
    """Where a question names one of the engine's fields."""
    fields = (*fields_in(view.filter.situation), *by)
    if any(field.judged for field in fields):
        view.database.prepare_values(view.filter)
        if (found := backlog(view)).waiting:
            yield Unjudged(found)


def left_out(view: View) -> Iterator[LeftOut]:
    if verdicts := view.left_out():
        yield LeftOut(verdicts)


def whose(view: View) -> Iterator[WhoIsWho]:
    """Whom the answer is about, where that is in doubt."""
    chosen, who, can_answer = view.filter, view.identities(), not view.store.is_temporary
    shown = [name for typed in chosen.players if (name := Name.parse(typed))]
    if shown and chosen.passed_over:
        if chosen.hero:
            has_most = not {*who.person(shown[0])}.isdisjoint(who.unasked[:1])
            yield OneOwner(chosen.passed_over, can_answer, shown=shown[0], has_most=has_most)
        else:
            yield Namesakes(chosen.passed_over, shown=shown)
    elif chosen.hero and not chosen.players:
        if who.has_said_who:
            if assumed := view.database.people.assumed_names():
                yield AssumedOwners(assumed)
            if new := [name for name in who.unasked if name.is_at(chosen.sites)]:
                yield NewOwners(new, can_answer)
        elif who.unasked[1:]:
            here = names_in(view)
            if (persons := who.persons(name for name in who.unasked if name in here))[1:]:
                yield OwnersApart([person[0] for person in persons], can_answer)


def passed_over(view: View) -> list[WhoIsWho]:
    """Those of the doubts that leave somebody's hands out."""
    return [doubt for doubt in whose(view) if doubt.leaves_out]


def _names_apart(view: View) -> Iterator[NamesApart]:
    """The chosen players' other names, whose hands the answer lacks."""
    typed = view.filter.players
    if typed and not view.filter.aliases:
        joined = view.narrowed(aliases=True).identities().meant(typed)
        if others := sorted(name for name in joined if not any(map(name.is_called, typed))):
            yield NamesApart(others)


def _showdown_bias(view: View, by: Sequence[Field]) -> Iterator[Caveat]:
    predicate = view.filter.predicate()
    fields, not_own = (*fields_in(predicate), *by), Comparison(OWN, "=", (False,))
    if FIELDS["starting_hand"] in fields:
        theirs = view.narrowed(expressions=()).filter.predicate()
        if count := view.count(all_of([theirs, Comparison(OWNER, "=", (True,)), not_own])):
            yield UnrecordedCards(count)
    if not any(field.private for field in fields):
        return
    # Mostly the player's own cards are all on record, which is quick to tell.
    if not view.has(all_of([*filter(is_in_totals, conditions(predicate)), not_own])):
        return
    unrecorded = all_of([whatever_the_down_cards(predicate), not_own])
    hidden = view.count(all_of([unrecorded, Comparison(CARDS_KNOWN, "=", (False,))]))
    if hidden or view.has(unrecorded):
        yield ShowdownBias(hidden)


def why_empty(view: View) -> Caveat:
    chosen = view.filter
    so_far: list[Predicate] = [is_one_of("verdict", *chosen.verdicts)]
    if not view.has(so_far[0]):
        return NoStud(view.has(is_one_of("verdict", *STUD_VERDICTS)))
    if chosen.hero and not view.has(is_one_of("you", True)):
        return NobodyIsYou()
    for condition in conditions(all_of([chosen.subject, chosen.situation])):
        if not view.has(all_of([*so_far, condition])):
            earlier = [part.text for part in so_far[2:]]
            hands = view.count(all_of(so_far))
            return NoneFits(condition.text, hands, earlier, _unknown_name(view, condition))
        so_far.append(condition)
    return NoRow()


def why_no_tournament(view: View) -> NoTournament:
    on_record = tournaments.results(View(view.database), all_games=True)
    without_stud = tournaments.results(view, all_games=True)
    return NoTournament(len(on_record), len(without_stud), view.filter.in_words())


def _unknown_name(view: View, condition: Predicate) -> str:
    tags = {tag for note in view.database.notes.hands().values() for tag in note.tags}
    for comparison in comparisons(condition):
        if comparison.field.name in NAME_PLAYERS and (
            why := view.unknown_player(comparison.values)
        ):
            return f" {why}"
        for value in comparison.values:
            if comparison.field.name == "tag" and value not in tags:
                return f" No hand has the tag '{value}'.{suggestion(value, tags)}"
    return ""

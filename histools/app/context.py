"""What every page needs: the room and the hands that its request is about, and time to answer."""

from collections.abc import Callable, Hashable
from datetime import date
from functools import partial, wraps
from typing import NamedTuple, ParamSpec, TypeVar
from urllib.parse import quote, urlencode

from flask import copy_current_request_context, request

from histools.app.choice import Choice
from histools.app.room import PATIENCE_SECONDS, Room
from histools.ingest.play import Play
from histools.present.pages import environment
from histools.query.predicate import fields_in, has_clause
from histools.query.view import View
from histools.study.people import one_person

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

ROOM, OWN_ROOM, PLAY = "histools.room", "histools.own_room", "histools.play"
PAGE_ROWS = 50


def room() -> Room:
    found: Room = request.environ[ROOM]
    return found


def at_play() -> Play | None:
    """Why nothing may be advised, if so. It is the same throughout a request."""
    found: Play | None = request.environ[PLAY]
    return found


def choice() -> Choice:
    return Choice(request.args)


def chosen(wanted: Choice | None = None, *, yours: bool = True) -> View:
    """``yours`` makes it about one person: the user, unless the address names others."""
    view = in_rows(wanted, yours=yours)
    return one_person(view) if yours else view


def listed(wanted: Choice | None = None) -> View:
    """The rows of Hands. Of everyone's, anonymous seats are among them, as in pooled figures."""
    wanted = wanted or choice()
    # Whom it is about must not depend on whether they ever did what a rate counts.
    whose = chosen(wanted.chances(request.args.get("rate", ""))).filter
    rows = "hands" if wanted.one("everyone") == "once" else "seats"
    return in_rows(wanted).narrowed(players=whose.players, passed_over=whose.passed_over, rows=rows)


def in_rows(wanted: Choice | None = None, *, yours: bool = True) -> View:
    """For a page that has no total, and keeps in rows apart those who may be the user."""
    view = (wanted or choice()).of(room().view(), yours=yours)
    if has_clause(view.filter.situation):
        room().view(decisions=True)
    return view


def pinned(view: View, wanted: Choice | None = None) -> Choice:
    """The address's choice, naming the person if ``view`` passed others over."""
    wanted = wanted or choice()
    return wanted.but(player=list(view.filter.players)) if view.filter.passed_over else wanted


def here(path: str | None = None, /, **changes: object) -> str:
    """The present address with other values, and perhaps another path. None drops a value."""
    values = request.args.to_dict(flat=False) | changes
    query = urlencode({word: own for word, own in values.items() if own is not None}, doseq=True)
    return f"{path or request.script_root + quote(request.path)}?{query}".removesuffix("?")


def render(template: str, /, **values: object) -> str:
    return environment("histools.app").get_template(template).render(values)


def patient(page: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """The page is made in the background, and shows its progress if that takes long."""

    @wraps(page)
    def answer(*arguments: Arguments.args, **named: Arguments.kwargs) -> Answer:
        work = copy_current_request_context(lambda: page(*arguments, **named))
        # A page that was begun before play is another page, and is never served during it.
        question, state = (request.url, bool(at_play())), (room().state(), at_play())
        return room().jobs.answer("Working", question, state, work, PATIENCE_SECONDS)

    return answer


def long_answer(doing: str, view: View, work: Callable[[], Answer]) -> Answer:
    """An answer that reads every chosen hand, and so is not thrown away for a note on one."""
    own = room()
    state: Hashable = own.state()
    if not any(f.judged or f.name in ("tag", "noted") for f in fields_in(view.filter.situation)):
        people = [(name, note.me, note.person) for name, note in own.notes.players().items()]
        identities = tuple(each for each in people if each[1:] != (None, None))
        state = own.hands_state(), identities, *own.notes.searches().items(), date.today()
    question = tuple(view.filter.in_words()), view.filter.verdicts, view.filter.aliases
    in_turn = partial(own.jobs.in_turn, doing, work)
    return own.jobs.answer(doing, question, state, in_turn, PATIENCE_SECONDS / 4)


class Paging(NamedTuple):
    """One part of a long list. ``number`` counts from 1."""

    number: int
    total: int
    size: int

    @classmethod
    def of(cls, total: int, size: int = PAGE_ROWS) -> "Paging":
        wanted = cls(request.args.get("page", 1, int), total, size)
        return wanted._replace(number=max(1, min(wanted.number, wanted.last)))

    @property
    def last(self) -> int:
        return -(-self.total // self.size)

    @property
    def skip(self) -> int:
        return (self.number - 1) * self.size

    @property
    def rows(self) -> slice:
        return slice(self.skip, self.skip + self.size)

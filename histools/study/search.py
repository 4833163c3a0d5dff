"""What a few typed words may mean: a hand, a tournament, a player, cards or a condition."""

import re
from collections.abc import Iterable
from contextlib import suppress
from difflib import get_close_matches
from typing import NamedTuple

from histools.core.errors import HistoolsError
from histools.query.builder import condition
from histools.query.kinds import SomeCards
from histools.query.language import parse_expression
from histools.query.searches import all_searches
from histools.query.view import View
from histools.store.notes import Name
from histools.store.readings import find_readings
from histools.study.money.tournaments import on_record
from histools.study.people import hands_by_name
from histools.tables.reading_rows import Reading

# Alone, after a word, or in the first line of a history.
_NUMBER = re.compile(r"(?:.*?#|(?:hand|game|tournament)\s)?\s*([\w/-]*\d[\w/-]*)(?:[:,].*)?", re.I)
# More digits than these in a row are a number, and no cards.
_MOST_DIGITS = 4


class Meanings(NamedTuple):
    hands: list[Reading]
    tournaments: list[str]
    players: list[Name]
    conditions: list[str]
    # Why it is none of these, and the names that come nearest.
    problem: HistoolsError | None = None
    near: tuple[Name, ...] = ()


def meanings(view: View, text: str) -> Meanings:
    """Part of a name counts only where nothing fits the whole text plainly."""
    names, number = known_names(view), _NUMBER.fullmatch(text.strip())
    hands, tournaments = _numbered(view, number[1]) if number else ([], [])
    players, conditions, problem = called(names, text), [], None
    try:
        parse_expression(text, all_searches(view.database.notes))
        conditions.append(text.strip())
    except HistoolsError as error:
        problem = error
    tag = " ".join(text.lower().split())
    if any(tag in note.tags for note in view.database.notes.hands().values()):
        conditions.append(condition("tag", tag))
    cards = "" if hands or tournaments else _cards(text)
    is_plain = cards.replace(" ", "") == text.replace(" ", "")
    if not (hands or tournaments or players or conditions or is_plain):
        players = like(names, text)
    found = Meanings(
        hands, tournaments, players, conditions + [condition("has", cards, "~")] * bool(cards)
    )
    if any(found):
        return found
    if number and (text.strip().isdecimal() or text.strip() != number[1]):
        return found._replace(problem=HistoolsError(f"There is no hand {number[1]} in the store."))
    near = get_close_matches(_folded(text), {_folded(name.player) for name in names})
    return found._replace(
        problem=problem, near=tuple(n for each in near for n in called(names, each))
    )


def _numbered(view: View, number: str) -> tuple[list[Reading], list[str]]:
    hands = {r.hand_key: r for r in find_readings(view.store, [number]) if r.in_use}
    is_played = not hands and any(result.tournament_id == number for result in on_record(view))
    return list(hands.values()), [number] * is_played


def _cards(text: str) -> str:
    with suppress(ValueError):
        if not re.search(rf"\d{{{_MOST_DIGITS + 1}}}", text):
            return " ".join(SomeCards.of(text))
    return ""


def known_names(view: View) -> dict[Name, int]:
    """With their stud hands, the most played first."""
    hands = dict.fromkeys(view.identities().owners, 0) | hands_by_name(view)
    return dict(sorted(hands.items(), key=lambda item: (-item[1], item[0])))


def called(names: Iterable[Name], typed: str) -> list[Name]:
    """Letter for letter, or else whatever the case and the spaces around it."""
    names, wanted = list(names), _folded(typed)
    exactly = [name for name in names if name.is_called(typed) or name.is_called(typed.strip())]
    return exactly or [n for n in names if wanted in (_folded(n.player), _folded(n.in_full))]


def like(names: Iterable[Name], typed: str) -> list[Name]:
    """Those that begin with it, and then those that hold it."""
    site, part = Name.parse(typed.strip()) or ("", typed)
    wanted = _folded(part)
    found = [n for n in names if site in ("", n.site) and wanted in _folded(n.player)]
    return sorted(found, key=lambda name: not _folded(name.player).startswith(wanted))


def as_written(view: View, typed: str) -> str:
    """A typed name as the histories spell it. Raises unless it fits one spelling."""
    found = called(known_names(view), typed)
    spellings = sorted(
        {name.in_full if _folded(name.player) != _folded(typed) else name.player for name in found}
    )
    if len(spellings) > 1:
        raise HistoolsError(f"That could be {' or '.join(spellings)}. Type one as it is written.")
    if not spellings:
        view.check_players([typed.strip()])
    return next(iter(spellings), typed.strip())


def _folded(text: str) -> str:
    return text.strip().casefold()

"""Choosing hands, and the players to report on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES, SITE_NAMES
from histools.core.money import Money, plain
from histools.core.text import listed, suggestion
from histools.formats.limits import SEATS
from histools.query.fields import ANONYMOUS, FIELDS
from histools.query.periods import Period
from histools.query.predicate import All, Comparison, Predicate, all_of, fields_in
from histools.store.notes import Name

Names = str | Iterable[str] | None


def is_one_of(name: str, *values: Any, text: str = "") -> Comparison:
    return Comparison(FIELDS[name], "=", values, text=text)


@dataclass(frozen=True)
class Filter:
    players: tuple[str, ...] = ()
    hero: bool = False
    games: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    stakes: tuple[tuple[Money, Money], ...] = ()
    since: Period | None = None
    until: Period | None = None
    tournament: bool | None = None
    dealt_in: tuple[int, int] | None = None
    include_illegal: bool = False
    # Whether a person's several names count as one.
    aliases: bool = True
    # Gives a person a row for each "site", or for each "player", though all their names match.
    apart: Literal["", "site", "player"] = ""
    # Those who might have been meant too, and were left out of a headline.
    passed_over: tuple[Name, ...] = ()
    expressions: tuple[Predicate, ...] = ()
    # What a list of nobody in particular has a row for. Only "named" leaves anonymous seats out.
    rows: Literal["named", "seats", "hands"] = "named"

    @property
    def chooses_players(self) -> bool:
        return self.hero or bool(self.players)

    @property
    def subject(self) -> All:
        """Whom results are wanted for."""
        parts = [Comparison(ANONYMOUS, "=", (False,), text="a player with a name")]
        if self.players:
            text = f"hands of {listed(map(typed_in_words, self.players[:10]), 'or')}"
            parts.append(is_one_of("player", *self.players, text=text))
        if self.hero:
            parts.append(is_one_of("you", True, text="your hands"))
        return All(tuple(parts))

    @property
    def situation(self) -> Predicate:
        """What is asked of a hand, whatever its verdict and whoever played it."""
        return all_of([*self._flags(), *self.expressions])

    @property
    def verdicts(self) -> tuple[str, ...]:
        """Those of the hands that count. To ask about findings is to ask for illegal hands too."""
        asked = fields_in(All(self.expressions)) & {FIELDS["verdict"], FIELDS["code"]}
        return ("legal", "illegal") if self.include_illegal or asked else ("legal",)

    def predicate(self, *, verdicts: Iterable[str] = (), anonymous_too: bool = False) -> All:
        """``anonymous_too`` lets anonymous seats in, unless players are chosen."""
        is_anyone = (anonymous_too or self.rows != "named") and not self.chooses_players
        whose = [] if is_anyone else [self.subject]
        counted = is_one_of("verdict", *(verdicts or self.verdicts))
        return all_of([counted, *whose, self.situation])

    def in_words(self) -> list[str]:
        whose = self.subject.parts[1:]
        return [part.text for part in (*self._flags(), *self.expressions, *whose)]

    def _flags(self) -> Iterator[Predicate]:
        if self.games:
            yield is_one_of(
                "game", *self.games, text=listed(map(GAME_NAMES.__getitem__, self.games), "or")
            )
        if self.sites:
            yield is_one_of(
                "site", *self.sites, text=listed(map(SITE_NAMES.__getitem__, self.sites), "or")
            )
        if self.stakes:
            limits = listed((f"{plain(small)}/{plain(big)}" for small, big in self.stakes), "or")
            yield is_one_of("stakes", *self.stakes, text=f"stakes {limits}")
        if self.since is not None:
            text = f"from {self.since.in_words(self.since.start)}"
            yield Comparison(FIELDS["date"], ">=", (self.since,), text=text)
        if self.until is not None:
            text = f"before {self.until.in_words(self.until.end)}"
            yield Comparison(FIELDS["date"], "<=", (self.until,), text=text)
        if self.tournament is not None:
            text = "tournaments" if self.tournament else "cash games"
            yield is_one_of("tournament", self.tournament, text=text)
        if self.dealt_in is not None:
            least, most = self.dealt_in
            sizes = range(least, min(most, SEATS) + 1) or [least]
            yield is_one_of("dealt_in", *sizes, text=f"{least} to {most} dealt in")


def typed_in_words(player: str) -> str:
    return name.in_words if (name := Name.parse(player)) else player


def names(value: Names) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else () if value is None else tuple(value)


def known(value: Names, choices: Iterable[str], kind: str) -> tuple[str, ...]:
    choices = list(choices)
    for name in names(value):
        if name not in choices:
            hint = suggestion(name, choices) or f" Choose from {listed(choices, 'or')}."
            raise HistoolsError(f"'{name}' is not {kind}.{hint}")
    return names(value)


def parse_value(field: str, value: Any) -> Any:
    """A flag's value is read as an expression's would be."""
    try:
        return FIELDS[field].kind.parse(value)
    except ValueError as error:
        raise HistoolsError(str(error)) from None


def parse_range(value: str | int | tuple[int, int]) -> tuple[int, int]:
    text = "-".join(map(str, value)) if isinstance(value, tuple) else str(value)
    match = re.fullmatch(r"(\d\d?)?(-)?(\d\d?)?", text.replace(" ", ""))
    if match and (match[1] or match[3]):
        least, most = int(match[1] or 2), int(match[3] or (99 if match[2] else match[1]))
        if least <= most:
            return least, most
    raise HistoolsError(f"'{text}' is not a number of players or a range, as in 2 or 5-8.")

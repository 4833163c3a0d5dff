"""Choosing hands, and the players to report on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

import pandas as pd

from histools.errors import HistoolsError
from histools.model import GAME_NAMES, SITE_NAMES
from histools.money import Money, parse_money, plain
from histools.text import listed, suggestion

Names = str | Iterable[str] | None


@dataclass(frozen=True)
class Filter:
    players: tuple[str, ...] = ()
    hero: bool = False
    games: tuple[str, ...] = ()
    sites: tuple[str, ...] = ()
    stakes: tuple[tuple[Money, Money], ...] = ()
    since: pd.Timestamp | None = None
    before: pd.Timestamp | None = None
    tournament: bool | None = None
    dealt_in: tuple[int, int] | None = None
    include_illegal: bool = False

    @property
    def chooses_players(self) -> bool:
        return self.hero or bool(self.players)

    def in_words(self) -> list[str]:
        words = [*map(GAME_NAMES.__getitem__, self.games), *map(SITE_NAMES.__getitem__, self.sites)]
        words += [f"stakes {plain(small)}/{plain(big)}" for small, big in self.stakes]
        if self.since is not None:
            words.append(f"from {self.since:%Y-%m-%d %H:%M} UTC")
        if self.before is not None:
            words.append(f"before {self.before:%Y-%m-%d %H:%M} UTC")
        if self.tournament is not None:
            words.append("tournaments" if self.tournament else "cash games")
        if self.dealt_in is not None:
            words.append("{} to {} dealt in".format(*self.dealt_in))
        if self.chooses_players:
            words.append(f"hands of {listed(self.players, 'or')}" if self.players else "your hands")
        return words

    def hands(self, hands: pd.DataFrame) -> pd.DataFrame:
        """The hands that match, whatever their verdict and whoever played them."""
        keep = pd.Series(True, hands.index)
        if self.games:
            keep &= hands["game"].isin(self.games)
        if self.sites:
            keep &= hands["site"].isin(self.sites)
        if self.stakes:
            keep &= pd.MultiIndex.from_frame(hands[["small_bet_cents", "big_bet_cents"]]).isin(
                self.stakes
            )
        if self.since is not None:
            keep &= hands["time"] >= self.since
        if self.before is not None:
            keep &= hands["time"] < self.before
        if self.tournament is not None:
            keep &= hands["tournament"] == self.tournament
        if self.dealt_in is not None:
            keep &= hands["dealt_in"].between(*self.dealt_in)
        return hands[keep]

    def counts(self, hands: pd.DataFrame) -> "pd.Series[bool]":
        """Which hands' verdicts let them into statistics."""
        return hands["verdict"].isin(["legal", "illegal"] if self.include_illegal else ["legal"])

    def selects(self, players: pd.DataFrame) -> "pd.Series[bool]":
        chosen = ~players["anonymous"]
        if self.players:
            chosen &= players["player"].isin(self.players)
        return chosen & players["hero"] if self.hero else chosen


def names(value: Names) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else () if value is None else tuple(value)


def known(value: Names, choices: Iterable[str], kind: str) -> tuple[str, ...]:
    choices = list(choices)
    for name in names(value):
        if name not in choices:
            hint = suggestion(name, choices) or f" Choose from {listed(choices, 'or')}."
            raise HistoolsError(f"'{name}' is not {kind}.{hint}")
    return names(value)


def parse_games(value: Names) -> tuple[str, ...]:
    return known(value, GAME_NAMES, "a game")


def parse_sites(value: Names) -> tuple[str, ...]:
    return known(value, SITE_NAMES, "a site")


def parse_stakes(value: Names) -> tuple[tuple[Money, Money], ...]:
    def one(text: str) -> tuple[Money, Money]:
        try:
            small, big = (
                parse_money(re.sub(r"^\.", "0.", p.strip())) for p in re.split("[/-]", text)
            )
        except ValueError:
            raise HistoolsError(f"'{text}' is not a small and a big bet, as in 0.50/1.") from None
        return small, big

    return tuple(map(one, names(value)))


def parse_range(value: str | int | tuple[int, int]) -> tuple[int, int]:
    text = "-".join(map(str, value)) if isinstance(value, tuple) else str(value)
    match = re.fullmatch(r"(\d\d?)?(-)?(\d\d?)?", text.replace(" ", ""))
    if match and (match[1] or match[3]):
        least, most = int(match[1] or 2), int(match[3] or (99 if match[2] else match[1]))
        if least <= most:
            return least, most
    raise HistoolsError(f"'{text}' is not a number of players or a range, as in 2 or 5-8.")


def parse_period(value: str | date) -> tuple[pd.Timestamp, pd.Timestamp]:
    """The start of a year, month, day or second, and the start of the next. UTC unless stated."""
    text = value.isoformat() if isinstance(value, date) else value.strip().replace("/", "-")
    try:
        if re.fullmatch(r"\d{4}(-\d\d?){0,2}", text):
            period = pd.Period(text)
            return period.start_time.tz_localize("UTC"), (period + 1).start_time.tz_localize("UTC")
        moment = pd.Timestamp(datetime.fromisoformat(text))
        moment = moment.tz_convert("UTC") if moment.tzinfo else moment.tz_localize("UTC")
    except (ValueError, OverflowError):
        raise HistoolsError(f"'{value}' is not a date, as in 2025-03-31 or 2025-03.") from None
    return moment, moment + pd.Timedelta(seconds=1)

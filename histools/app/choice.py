"""The hands that an address chooses. Its words are those of the command line's filters."""

from collections.abc import Iterator, Mapping
from typing import Any

from flask import url_for
from werkzeug.datastructures import MultiDict

from histools.dataset import Dataset, view_of
from histools.query import filters
from histools.query.builder import condition, joined, one_of
from histools.query.view import View
from histools.study.hands import LUCK
from histools.study.money.sessions import as_condition

# These stay as the user goes from one view to another.
_LASTING = ("game", "site", "currency", "kind", "stakes", "since", "until", "dealt_in")
_WHOSE = ("player", "everyone", "aliases", "illegal", "mixed")
_WORDS = (*_LASTING, *_WHOSE, "where")


class Choice:
    def __init__(self, arguments: "Mapping[str, Any] | MultiDict[str, str]") -> None:
        given = MultiDict(arguments)
        values = {word: list(dict.fromkeys(filter(None, given.getlist(word)))) for word in _WORDS}
        values["aliases"] = [word for word in values["aliases"] if word == "no"]
        self.values: dict[str, list[str]] = {word: own for word, own in values.items() if own}

    def all(self, word: str) -> list[str]:
        return self.values.get(word, [])

    def one(self, word: str) -> str | None:
        return next(iter(self.all(word)), None)

    def but(self, *conditions: str, **changes: Any) -> "Choice":
        """With more conditions, and with other values. None drops a word."""
        values = self.values | changes
        where = [*(values.get("where") or ()), *conditions]
        return Choice({word: own for word, own in values.items() if own} | {"where": where})

    def without(self, word: str, value: str) -> "Choice":
        return self.but(**{word: [each for each in self.all(word) if each != value]})

    def lasting(self) -> "Choice":
        return Choice({word: self.all(word) for word in (*_LASTING, "illegal", "aliases")})

    def only_whose(self) -> "Choice":
        return Choice({word: self.all(word) for word in _WHOSE})

    def link(self, endpoint: str, **more: Any) -> str:
        values: dict[str, Any] = self.values | more
        return url_for(endpoint, **values)

    def hands(self, *conditions: str, about: str = "", rate: str = "", **changes: Any) -> str:
        """The address of the hands behind a figure, which their list restates.

        ``about`` names them. A rate is the share of them of which ``rate`` is true.
        """
        wanted = self.but(*conditions, rate, **changes)
        return wanted.link("hands.listing", about=about or None, rate=rate or None)

    def by_luck(self, luck: Any = 0) -> str:
        """The address of these hands with each one's luck, from the end that did most to it."""
        return self.link("hands.listing", sort=f"{LUCK}:{'desc' if luck > 0 else 'asc'}")

    def chances(self, rate: str) -> "Choice":
        return self.without("where", rate).without("where", f"not ({rate})")

    def others(self) -> "Choice":
        """The same hands of everyone else."""
        not_them = [condition("player", name, "!=") for name in self.all("player")] or ["not you"]
        return self.but(*not_them, everyone="yes", player=None)

    def rate_hands(self, name: str) -> str:
        """Of a statistic."""
        return self.hands(f"{name}_chance", rate=name)

    def session(self, row: Mapping[str, Any]) -> "Choice":
        """The hands of a row of sessions. A tournament's row is in money, its hands in chips."""
        is_mixed = row["other_hands"] or not row["hands"]
        wanted = self.but(as_condition(row), mixed="yes" if is_mixed else None)
        if {"player", "everyone", "aliases"} & {*self.values}:
            wanted = wanted.but(player=row["person"], everyone=None)
        wanted = wanted.but(site=row["site"].split(", "))
        if not row["tournament"]:
            return wanted.but(kind="cash", currency=row["currency"])
        ids = row["tournament_ids"].split(", ")
        return wanted.but(one_of("tournament_id", ids) if all(ids) else "", kind="tournament")

    def session_money(self, row: Mapping[str, Any]) -> str:
        """The address of what its net adds up: hands, or the tournaments that ended in it."""
        if not row["paid_ids"]:
            return self.session(row).hands()
        where = one_of("tournament_id", row["paid_ids"].split(", "))
        paid = {"player": row["person"], "site": row["site"].split(", "), "where": where}
        wanted = Choice(paid | {"aliases": self.all("aliases")})
        return wanted.link("results.list_tournaments", all_games="yes")

    def of(self, store: View, *, yours: bool = True) -> View:
        """``yours`` makes it about the user, unless it names others."""
        kinds = filters.known(self.all("kind"), ("cash", "tournament"), "a kind of game")
        dataset = Dataset(store).filter(
            player=self.all("player"),
            game=self.all("game"),
            site=self.all("site"),
            stakes=self.all("stakes"),
            since=self.one("since"),
            until=self.one("until"),
            tournament=kinds[0] == "tournament" if kinds else None,
            players=self.one("dealt_in"),
            include_illegal="illegal" in self.values,
            aliases="aliases" not in self.values,
        )
        for expression in (*self._any_of("currency"), *self.all("where")):
            dataset = dataset.where(expression)
        view = view_of(dataset)
        return view.of_you_unless_chosen() if yours and "everyone" not in self.values else view

    @property
    def expression(self) -> str:
        """All but whose hands they are."""
        return joined(self._conditions())

    @property
    def as_search(self) -> str:
        """With whose hands they are, unless the user's."""
        players = [one_of("player", self.all("player"))] if self.all("player") else []
        whose = ["everyone", *players] if players or self.one("everyone") else []
        verdicts = ["verdict in (legal, illegal)"] * ("illegal" in self.values)
        return joined(dict.fromkeys([*whose, *verdicts, *self._conditions()]))

    def _conditions(self) -> Iterator[str]:
        for word in ("game", "site", "currency", "stakes"):
            yield from self._any_of(word)
        if kind := self.one("kind"):
            yield condition("tournament", kind != "cash")
        for word, operator in (("since", ">="), ("until", "<=")):
            yield from (condition("date", day, operator) for day in self.all(word)[:1])
        if sizes := self.one("dealt_in"):
            least, _, most = sizes.partition("-") if "-" in sizes else (sizes, "", sizes)
            yield least and condition("dealt_in", least, ">=")
            yield most and condition("dealt_in", most, "<=")
        yield from self.all("where")

    def _any_of(self, word: str) -> Iterator[str]:
        if values := self.all(word):
            yield " or ".join(condition(word, value) for value in values)

"""The same deals played by many, in one store. A hand that two play alike is judged once."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from xxhash import xxh3_64_intdigest

import histools
from benchmarks.review.hands import Played, play
from benchmarks.review.players import Flaw, Networks, seated
from histools.core.model import MAIN_GAMES
from histools.dataset import view_of
from histools.query.filters import is_one_of
from histools.query.view import View
from histools.rules.table import Table
from histools.simulate.transcript import Heading, transcript
from histools.study.judgements.backlog import judge_backlog

_NAMES = ["Hero", *"BCDEFGH"]
_START = datetime(2025, 1, 6)


class Pool:
    """``deals`` is for each game. A store that is used again keeps what it has judged."""

    def __init__(
        self, folder: Path, deals: int, networks: Networks, tables: Sequence[Flaw], seed: int
    ) -> None:
        self._folder, self._deals, self._networks, self._tables = folder, deals, networks, tables
        self._seed = seed
        self._played: dict[str, tuple[Played, int]] = {}
        self._stored = set(histools.open_store(folder).hands["hand_id"] if folder.exists() else ())

    def play(self, hero: Flaw, games: tuple[str, ...] = MAIN_GAMES) -> dict[str, list[str]]:
        """By game and deal, the number of the hand as this player played it."""
        numbers = {}
        for game in games:
            strategy = seated(self._networks[game], [hero], self._tables)
            played = play(game, strategy, self._deals, self._seed)
            numbers[game] = [_number(game, played, deal) for deal in range(self._deals)]
            for deal, number in enumerate(numbers[game]):
                self._played.setdefault(number, (played, deal))
        return numbers

    def judged(self, numbers: list[str]) -> View:
        if new := sorted(set(numbers) - self._stored):
            text = "".join(map(self._text, new))
            histools.import_hands(text=text, store=self._folder)
            self._stored.update(new)
        hands = own_hands(self._folder).where(is_one_of("hand_id", *numbers))
        judge_backlog(hands)
        return hands

    def _text(self, number: str) -> str:
        played, deal = self._played[number]
        return _history(played.finished(deal), deal, int(number))


def own_hands(store: Path) -> View:
    return view_of(histools.open_store(store).filter(hero=True))


def _number(game: str, played: Played, deal: int) -> str:
    moves = bytes(played.moves[:, deal].tolist()).rstrip(b"\0")
    facts = game.encode() + played.decks[:, deal].tobytes() + moves
    return str(xxh3_64_intdigest(facts) % 10**15)


def histories(tables: Iterable[Table]) -> str:
    return "".join(_history(table, deal, deal + 1) for deal, table in enumerate(tables))


def _history(table: Table, deal: int, number: int) -> str:
    seats = list(enumerate(_NAMES[: len(table.setup.stacks)], 1))
    heading = Heading(number, _START + timedelta(minutes=deal), str(number), seats, _NAMES[0])
    return transcript(heading, table, table.settlement(0)) + "\n\n\n"

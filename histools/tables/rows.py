"""Replayed hands to rows."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any

import pyarrow as pa

from histools.cards import NAMES, Card, spell
from histools.referee.result import Replay
from histools.tables import keys
from histools.tables.schema import ACTIONS, FINDINGS, FIRST_STREET, HANDS, PLAYERS, Tables

Row = tuple[Any, ...]


def tabulate(replays: Iterable[Replay]) -> list[Tables]:
    """One part, unless a hand comes twice: no key repeats within a part."""
    parts = []
    rows = _Rows()
    for replay in replays:
        key = keys.hand_key(replay)
        if key in rows.keys:
            parts.append(rows.tables())
            rows = _Rows()
        rows.add(key, replay)
    return [*parts, rows.tables()]


class _Rows:
    def __init__(self) -> None:
        self.keys: set[int] = set()
        self._hands: list[Row] = []
        self._players: list[Row] = []
        self._findings: list[Row] = []
        self._steps: list[Row] = []
        self._step_keys: list[int] = []
        self._step_numbers: list[int] = []

    def add(self, key: int, replay: Replay) -> None:
        self.keys.add(key)
        players = _player_rows(key, replay)
        self._players += players
        self._hands.append(_hand_row(key, replay, players))
        self._steps += replay.step_rows
        self._step_keys += repeat(key, len(replay.step_rows))
        self._step_numbers += range(1, len(replay.step_rows) + 1)
        for finding in replay.findings:
            self._findings.append((key, *finding))

    def tables(self) -> Tables:
        line, street, *rest = _columns(self._steps, list(ACTIONS)[2:])
        street = pa.array(street.to_numpy() + FIRST_STREET, street.type)
        actions = [self._step_keys, self._step_numbers, line, street, *rest]
        return Tables(
            pa.table(_columns(self._hands, HANDS), schema=HANDS),
            pa.table(_columns(self._players, PLAYERS), schema=PLAYERS),
            pa.table(actions, schema=ACTIONS),
            pa.table(_columns(self._findings, FINDINGS), schema=FINDINGS),
        )


def _columns(rows: list[Row], fields: Iterable[pa.Field]) -> list[pa.Array]:
    columns: list[pa.Array] = pa.array(rows, pa.struct(list(fields))).flatten()
    return columns


def _hand_row(key: int, replay: Replay, players: list[Row]) -> Row:
    hand, stakes = replay.hand, replay.hand.stakes
    read = replay.verdict != "unreadable"
    names_and_boards = [row[2] + row[-3] for row in players]
    return (
        key,
        hand.site,
        hand.hand_id,
        replay.verdict,
        hand.game,
        hand.currency,
        hand.tournament,
        stakes.no_limit,
        stakes.small,
        stakes.big,
        stakes.inferred,
        hand.table,
        hand.time,
        hand.zone_known,
        len(players),
        replay.pot if read else None,
        replay.rake if read else None,
        replay.rake_inferred,
        None if replay.all_in_street is None else replay.all_in_street + FIRST_STREET,
        None if replay.community is None else NAMES[replay.community],
        replay.house.name,
        hand.file,
        hand.line,
        keys.digest(names_and_boards, replay.put_in + replay.won),
        hand.form,
        replay.house.toml,
        hand.context,
        hand.text,
    )


def _player_rows(key: int, replay: Replay) -> list[Row]:
    hand, hero, live = replay.hand, replay.hand.hero, replay.live
    all_open = len(replay.holes_dealt) == len(replay.dealt_in)
    # Hole cards that only some players have on record were seen because of how the hand went.
    own = replay.holes_dealt if all_open else replay.holes_dealt & {hero}
    rows = []
    for player in replay.dealt_in:
        seat = hand.seats[player]
        put_in, won = replay.put_in[player], replay.won[player]
        showdown = len(live) > 1 and player in live
        high, low = _shares(replay, player) if showdown else (None, None)
        rows.append(
            (
                key,
                seat.number,
                seat.name,
                player == hero,
                hand.anonymous and player != hero,
                player in own,
                seat.stack,
                replay.antes[player],
                put_in,
                won,
                won - put_in,
                replay.last_street[player] + FIRST_STREET,
                showdown,
                high,
                low,
                _spelt(*replay.boards[player]),
                _spelt(*replay.cards[player]),
                player not in replay.shuffled,
            )
        )
    return rows


@lru_cache(maxsize=4096)
def _spelt(*cards: Card) -> str:
    """Most players fold early, with one of a few hundred hands as far as anyone knows."""
    return spell(cards)


def _shares(replay: Replay, player: int) -> tuple[float | None, float | None]:
    """The player's part of each half of the first pot that they win from, or else the main pot."""
    contested = [pot for pot in replay.pots if len(pot.eligible) > 1]
    won = (pot for pot in contested if any(player in part for part in pot.winners))
    winners = next(won, replay.pots[0]).winners
    high, low, *_ = *((player in part) / len(part) for part in winners), None, None
    return high, low

"""Replayed hands and tournament records to rows."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa

from histools.core.cards import HIDDEN, NAMES, spell
from histools.core.findings import WITHOUT_RESULT
from histools.core.model import Hand
from histools.referee.result import Replay
from histools.tables.reading_rows import Entry, Reading
from histools.tables.schema import ACTIONS, SCHEMAS, Tables, from_rows

Row = tuple[Any, ...]

_DOOR_ONLY = [spell((HIDDEN, HIDDEN, door)) for door in range(len(NAMES))]


class Part(NamedTuple):
    """Readings, and the rows of the main one of each key."""

    readings: list[Reading]
    tables: Tables


def tabulate(entries: Iterable[Entry]) -> Part:
    """The first reading of a key gives its rows. The store weighs the others against it."""
    readings, rows = [], _Rows()
    keys: set[int] = set()
    for reading, content in entries:
        readings.append(reading)
        if not reading.in_use:
            continue
        key = reading.hand_key
        if key in keys:
            reading.state = "merged"
            continue
        keys.add(key)
        reading.state = "main"
        if isinstance(content, list):
            rows.of["tournaments"] += [(key, *record) for record in content]
        elif content.hand.other_game:
            rows.add_other_hand(key, content.hand)
        elif not content.hand.cancelled:
            rows.add_stud_hand(key, content)
    return Part(readings, rows.tables())


class _Rows:
    def __init__(self) -> None:
        self.of: dict[str, list[Row]] = {name: [] for name in SCHEMAS}
        # Of each stud hand.
        self._keys: list[int] = []
        self._step_counts: list[int] = []

    def add_stud_hand(self, key: int, replay: Replay) -> None:
        if replay.verdict == "unfinished":
            replay = Replay(replay.hand, replay.house, replay.game, replay.findings, replay.verdict)
        of = self.of
        # Most players fold early, with one card in sight.
        boards = [NAMES[board[0]] if len(board) == 1 else spell(board) for board in replay.boards]
        of["hands"].append(_hand_row(key, replay, boards))
        of["players"] += _player_rows(key, replay, boards)
        of["actions"] += replay.step_rows
        self._keys.append(key)
        self._step_counts.append(len(replay.step_rows))
        for finding in replay.findings:
            of["findings"].append((key, *finding))
        if replay.dealt_in:
            self._add_frame(key, replay.hand, replay.dealt_in, replay.dead_antes)

    def add_other_hand(self, key: int, hand: Hand) -> None:
        self.of["other_hands"].append(_other_hand_row(key, hand))
        # Without results, nothing tells who sat out.
        dealt_in = hand.other_nets or range(len(hand.seats))
        for player in sorted(dealt_in):
            seat, is_hero = hand.seats[player], player == hand.hero or player in hand.other_heroes
            anonymous, net = hand.anonymous and not is_hero, hand.other_nets.get(player)
            self.of["other_players"].append(
                (key, seat.number, seat.name, is_hero, anonymous, seat.stack, net)
            )
        self._add_frame(key, hand, dealt_in)

    def _add_frame(
        self, key: int, hand: Hand, dealt_in: Collection[int], dead_antes: bool = False
    ) -> None:
        """What a history tells whatever the game."""
        self.of["details"].append(_details_row(key, hand, dead_antes))
        if len(dealt_in) < len(hand.seats):
            for player, seat in enumerate(hand.seats):
                if player not in dealt_in:
                    self.of["idle_seats"].append((key, seat.number, seat.name, seat.stack))
        for announcement in hand.announcements:
            self.of["announcements"].append((key, *announcement))

    def tables(self) -> Tables:
        # A step is a row of the actions but for its first two columns.
        schemas = SCHEMAS | {"actions": pa.schema(list(ACTIONS)[2:])}
        tables = {name: from_rows(rows, schemas[name]) for name, rows in self.of.items()}
        steps = tables["actions"]
        columns = dict(zip(steps.column_names, steps.columns, strict=True))
        counts = np.array(self._step_counts, np.int64)
        columns["hand_key"] = np.array(self._keys, np.int64).repeat(counts)
        columns["number"] = np.arange(len(steps)) + 1 - (counts.cumsum() - counts).repeat(counts)
        return tables | {"actions": pa.table(columns, schema=ACTIONS)}


def _details_row(key: int, hand: Hand, dead_antes: bool) -> Row:
    buy_in = hand.buy_in
    return (
        key,
        hand.mixed,
        hand.table_size,
        hand.stakes.ante,
        hand.stakes.bring_in,
        dead_antes,
        hand.tournament_id,
        hand.tournament_name,
        hand.level,
        buy_in and buy_in.amount,
        buy_in and buy_in.currency,
    )


def _other_hand_row(key: int, hand: Hand) -> Row:
    return (
        key,
        hand.site,
        hand.hand_id,
        hand.other_name,
        hand.currency,
        hand.tournament,
        hand.stakes.small or None,
        hand.stakes.big or None,
        hand.table,
        hand.time,
        hand.zone_known,
        hand.file,
        hand.line,
    )


def _digest(replay: Replay, boards: list[str]) -> int:
    """Of the names, boards and amounts, so that it is the same however the hand was saved."""
    seats = replay.hand.seats
    players = "".join([seats[p].name + boards[p] for p in replay.dealt_in])
    return crc32(f"{players}{replay.put_in + replay.won}".encode())


def _hand_row(key: int, replay: Replay, boards: list[str]) -> Row:
    hand, stakes = replay.hand, replay.hand.stakes
    read = replay.verdict not in WITHOUT_RESULT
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
        len(replay.dealt_in),
        replay.pot if read else None,
        replay.rake if read else None,
        replay.rake_inferred,
        replay.all_in_street,
        None if replay.community is None else NAMES[replay.community],
        replay.house.name,
        hand.file,
        hand.line,
        _digest(replay, boards),
        hand.form,
        replay.house.toml,
        hand.context,
        hand.text,
    )


def _player_rows(key: int, replay: Replay, boards: list[str]) -> list[Row]:
    hand, at_showdown = replay.hand, replay.live if len(replay.live) > 1 else ()
    seats, heroes, anonymous = hand.seats, {hand.hero, *hand.other_heroes}, hand.anonymous
    all_open = len(replay.holes_dealt) == len(replay.dealt_in)
    # Hole cards that only some players have on record were seen because of how the hand went.
    own = replay.holes_dealt if all_open else replay.holes_dealt & heroes
    rows: list[Row] = []
    for player in replay.dealt_in:
        seat, cards = seats[player], replay.cards[player]
        is_door_only = len(cards) == 3 and cards[0] == cards[1] == HIDDEN
        put_in, won = replay.put_in[player], replay.won[player]
        showdown, is_hero = player in at_showdown, player in heroes
        high, low = _shares(replay, player) if showdown else (None, None)
        rows.append(
            (
                key,
                seat.number,
                seat.name,
                is_hero,
                anonymous and not is_hero,
                player in own,
                seat.stack,
                replay.antes[player],
                put_in,
                won,
                won - put_in,
                replay.last_street[player],
                showdown,
                high,
                low,
                boards[player],
                _DOOR_ONLY[cards[2]] if is_door_only else spell(cards),
                player not in replay.shuffled,
            )
        )
    return rows


def _shares(replay: Replay, player: int) -> tuple[float | None, float | None]:
    """The player's part of each half of the first pot that they win from, or else the main pot."""
    contested = [pot for pot in replay.pots if len(pot.eligible) > 1]
    won = [pot for pot in contested if any(player in part for part in pot.winners)]
    shares = [(player in part) / len(part) for part in (won or replay.pots)[0].winners]
    return shares[0] if shares else None, shares[1] if len(shares) > 1 else None

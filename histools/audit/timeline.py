"""Every hand of a store in its place at its table, whatever its game, verdict or the filter."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from histools.audit.results import AuditFinding
from histools.core.findings import WITHOUT_RESULT, Severity
from histools.core.model import UNKNOWN_STACK
from histools.stats.facts import Ints, Mask
from histools.store.batch import Batch, empty_batch
from histools.store.notes import Name
from histools.store.readings import label
from histools.store.store import Store
from histools.tables.schema import is_among

NOT_STATED = -1
MINUTE = 60_000
# How long a table may stand still. This is longer than the gap that ends a player's sitting.
TABLE_BREAKS_UP_AFTER = 60 * MINUTE
# A session is cut into stretches, within which a player's mood is taken to hold.
_STRETCH_HANDS = 100

# These numbers count one table's hands, so they prove whether a hand lies between two others.
# A longer number in PHH was given by a site.
_COUNTING_NUMBERS = {
    "merge": r"(?P<series>\d+)-(?P<number>\d{1,9})",
    "ongame": r"(?P<series>\w+-\d+)-(?P<number>\d{1,9})",
    "phh": r"(?P<series>)(?P<number>\d{1,6})",
    "winamax": r"(?P<series>\d+)-(?P<number>\d{1,9})-\d+",
}
_RISING_NUMBER = r"^\D{0,3}(?P<number>\d{1,18})$"
_SHARED = [
    *("hand_key", "site", "hand_id", "currency", "tournament", "table_name"),
    *("time", "file", "line", "small_bet_cents", "big_bet_cents"),
]
_OF_STUD = ["verdict", "game", "stakes_inferred", "pot_cents"]
_DETAILS = ["hand_key", "mixed", "tournament_id", "tournament_name", "level", "bring_in_cents"]
_OF_A_SEAT = ["hand_key", "seat", "player", "stack_cents"]
_OF_A_PLAYER = [*_OF_A_SEAT, "hero", "anonymous", "net_cents"]
_TABLE = ["site", "currency", "tournament_id", "tournament_name", "table_name", "series"]


class Players:
    """Gives each name a number. Names are per site."""

    def __init__(self) -> None:
        self.names: list[Name] = []
        self._numbers: dict[Name, int] = {}

    def number(self, name: Name) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self.names)
            self.names.append(name)
        return self._numbers[name]

    def numbers(self, sites: "pd.Series[Any]", players: "pd.Series[Any]") -> Ints:
        (site, site_names), (player, names) = pd.factorize(sites), pd.factorize(players)
        places, distinct = pd.factorize(player * len(site_names) + site)
        of_site, of_player = list(site_names), list(names)
        pairs = (divmod(code, len(of_site)) for code in distinct.tolist())
        numbers = [self.number(Name(of_site[s], of_player[p])) for p, s in pairs]
        return np.array(numbers, np.int32)[places]


class Seats(NamedTuple):
    """A row for each listed seat of each hand, in the order of the hands."""

    hand: Ints
    player: Ints
    seat: Ints
    stack: Ints
    net: Ints
    # Whether the stack is known before the hand, and after it.
    starts_known: Mask
    ends_known: Mask
    idle: Mask
    anonymous: Mask
    owner: Mask
    is_paid: Mask


class Timeline:
    """``hands`` is in order of table and then of play. A hand is known by its row there."""

    def __init__(self, store: Store) -> None:
        self.players = Players()
        parts = list(store.walk(self._read)) or [self._read(empty_batch())]
        hands, seats, purchases = zip(*parts, strict=True)
        del parts
        self.hands = _in_order(_as_frame(pa.concat_tables(hands)))
        self._rows = pd.Index(self.hands["hand_key"])
        self.seats = self._joined(seats, [len(part) for part in hands])
        self._first_seat = np.searchsorted(self.seats.hand, np.arange(len(self.hands) + 1))
        self._columns = {name: self.hands[name].array for name in self.hands.columns}
        # Rebuys, add-ons and top-ups.
        self.purchases: pa.Table = pa.concat_tables(purchases)

    def __getitem__(self, column: str) -> Any:
        return self.hands[column].to_numpy()

    @property
    def site(self) -> Ints:
        """For each hand, a number for its site."""
        return np.asarray(self.hands["site"].cat.codes, np.int32)

    def value(self, column: str, row: int) -> Any:
        return self._columns[column][row]

    def seats_of(self, row: int) -> slice:
        return slice(*self._first_seat[row : row + 2])

    def rows_of(self, keys: Any) -> Ints:
        """-1 for a hand that came into the store after it was read."""
        return np.asarray(self._rows.get_indexer(pd.Index(keys)), np.int32)

    def hand_id(self, row: int) -> str:
        return self.value("hand_id", row) or label(self._rows[row])

    def finding(
        self,
        code: str,
        severity: Severity,
        rows: Iterable[int],
        players: Iterable[int],
        message: str,
        other_causes: str,
        effect: float | None = None,
        p_value: float | None = None,
    ) -> AuditFinding:
        rows = list(rows)
        return AuditFinding(
            code,
            severity,
            self.value("site", rows[0]),
            tuple(map(self.hand_id, rows)),
            tuple(label(self._rows[row]) for row in rows),
            tuple(self.players.names[player].player for player in players),
            message,
            other_causes,
            effect,
            p_value,
        )

    def _read(self, batch: Batch) -> tuple[pa.Table, Seats, pa.Table]:
        players = batch.read("players", [*_OF_A_PLAYER, "won_cents", "ante_cents"])
        hands = _hands_of(batch, players)
        idle = batch.read("idle_seats", _OF_A_SEAT)
        rows = [players, batch.read("other_players", _OF_A_PLAYER), idle]
        seats = pa.concat_tables(rows, promote_options="default")
        hand = pc.index_in(seats["hand_key"], hands["hand_key"].combine_chunks()).to_numpy()
        is_idle = np.arange(len(seats)) >= len(seats) - len(idle)
        stack = seats["stack_cents"].to_numpy().copy()
        is_stated = stack != UNKNOWN_STACK
        has_net = seats["net_cents"].is_valid().to_numpy() | is_idle
        cap = hands["cap_unit"].to_numpy()[hand]
        may_be_capped = (cap > 0) & (stack % np.maximum(cap, 1) == 0)
        told = batch.read("announcements", ["hand_key", "kind", "player", "chips_cents"])
        sites = hands["site"].dictionary_encode().take(hand).to_pandas()
        return (
            hands,
            Seats(
                hand,
                self.players.numbers(sites, seats["player"].dictionary_encode().to_pandas()),
                seats["seat"].to_numpy().copy(),
                stack,
                seats["net_cents"].fill_null(0).to_numpy().copy(),
                is_stated & ~may_be_capped,
                is_stated & has_net & hands["settled"].to_numpy()[hand],
                is_idle,
                seats["anonymous"].fill_null(False).to_numpy(),
                seats["hero"].fill_null(False).to_numpy(),
                seats["won_cents"].fill_null(0).to_numpy() > 0,
            ),
            told.filter(is_among(told["kind"], ("rebuy", "add-on", "top-up"))),
        )

    def _joined(self, parts: Iterable[Seats], sizes: list[int]) -> Seats:
        row_of = np.argsort(self["as_read"]).astype(np.int32)
        starts = np.cumsum([0, *sizes])
        parts = [s._replace(hand=row_of[s.hand + n]) for s, n in zip(parts, starts, strict=False)]
        order = np.argsort(np.concatenate([part.hand for part in parts]), kind="stable")
        return Seats(*(np.concatenate(column)[order] for column in zip(*parts, strict=True)))


def _hands_of(batch: Batch, players: pa.Table) -> pa.Table:
    both = [batch.read("hands", _SHARED + _OF_STUD), batch.read("other_hands", _SHARED)]
    hands = pa.concat_tables(both, promote_options="default")
    antes = players.group_by("hand_key", use_threads=False).aggregate([("ante_cents", "max")])
    keys, findings = hands["hand_key"], batch.read("findings", ["hand_key", "code", "severity"])
    columns = {name: hands[name] for name in hands.column_names}
    for more in (batch.read("details", _DETAILS), antes):
        more = more.take(pc.index_in(keys, more["hand_key"].combine_chunks()))
        columns |= {n.removesuffix("_max"): more[n] for n in more.column_names if n != "hand_key"}

    # Where no payout is stated the referee works one out, and warns if no winner is known.
    computed = findings.filter(is_among(findings["code"], ["payout/computed"]))
    guessed = computed.filter(is_among(computed["severity"], ["warning"]))
    is_other, tournament = hands["verdict"].is_null().to_numpy(), hands["tournament"].to_numpy()
    is_legal = is_among(hands["verdict"], ["legal"]).to_numpy()
    big_blind = hands["big_bet_cents"].fill_null(0).to_numpy()
    columns |= {
        "time": hands["time"].cast(pa.int64()),
        "computed": is_among(keys, computed["hand_key"]),
        "settled": is_other | (is_legal & ~is_among(keys, guessed["hand_key"]).to_numpy()),
        # A mix's no-limit games may show a stack only up to a cap, in tens of big blinds.
        "cap_unit": 10 * big_blind * (is_other & ~tournament),
    }
    return pa.table(columns | _numbers(hands))


def _numbers(hands: pa.Table) -> dict[str, Any]:
    ids = hands["hand_id"].fill_null("")
    number = pc.struct_field(pc.extract_regex(ids, _RISING_NUMBER), "number")
    series = pa.nulls(len(hands), pa.string())
    for site in _COUNTING_NUMBERS.keys() & set(hands["site"].unique().to_pylist()):
        parts = pc.extract_regex(ids, f"^{_COUNTING_NUMBERS[site]}$")
        fits = pc.and_(pc.equal(hands["site"], site), parts.is_valid())
        number = pc.if_else(fits, pc.struct_field(parts, "number"), number)
        series = pc.if_else(fits, pc.struct_field(parts, "series"), series)
    return {"number": number.cast(pa.int64()), "series": series, "counts": series.is_valid()}


def _as_frame(table: pa.Table) -> pd.DataFrame:
    """Without nulls, so that no amount passes through a float."""
    blanks = {pa.string(): "", pa.bool_(): False, pa.int64(): NOT_STATED}
    columns = {}
    for field in table.schema:
        column = table[field.name].fill_null(blanks[field.type])
        repeats = field.type == pa.string() and field.name != "hand_id"
        columns[field.name] = (column.dictionary_encode() if repeats else column).to_pandas()
    return pd.DataFrame(columns).assign(as_read=np.arange(len(table)))


def groups_of(rows: pd.DataFrame, columns: list[str]) -> Ints:
    """A number for each distinct combination, in order of appearance."""
    return np.asarray(rows.groupby(columns, observed=True, sort=False).ngroup(), np.int64)


def _in_order(hands: pd.DataFrame) -> pd.DataFrame:
    hands["table"] = groups_of(hands, ["tournament", *_TABLE])
    hands["alone_in_file"] = ~hands["file"].duplicated(keep=False)
    _part_evenings(hands)
    # Where some hands have no number, only the time and the files give an order.
    unnumbered = hands["table"][
        (hands["number"] == NOT_STATED) & ~hands["verdict"].isin(WITHOUT_RESULT)
    ]
    hands.loc[hands["table"].isin(unnumbered), ["number", "counts"]] = NOT_STATED, False
    hands["file"] = hands["file"].cat.reorder_categories(sorted(hands["file"].cat.categories))
    hands = hands.sort_values(["table", "number", "time", "file", "line"], ignore_index=True)
    hands["is_ambiguous"] = _shares_number(hands)
    is_new = np.diff(hands["table"], prepend=-1) != 0
    hands["session"] = np.cumsum(
        is_new | (np.abs(np.diff(hands["time"], prepend=0)) > TABLE_BREAKS_UP_AFTER)
    )
    within = hands.groupby("session").cumcount().to_numpy()
    hands["stretch"] = np.cumsum(within % _STRETCH_HANDS == 0)
    return hands


def _shares_number(hands: pd.DataFrame) -> "pd.Series[bool]":
    return hands.duplicated(["table", "number"], keep=False) & (hands["number"] != NOT_STATED)


def _part_evenings(hands: pd.DataFrame) -> None:
    """A club numbers each evening's hands from 1. The day, and the file or folder, tell which."""
    again = hands[hands["table"].isin(hands["table"][_shares_number(hands)])]
    places = [
        str(PurePath(file).parent) if is_alone else file
        for file, is_alone in zip(again["file"], again["alone_in_file"], strict=True)
    ]
    evenings = again.assign(place=places, day=again["time"] // (24 * 60 * MINUTE))
    hands.loc[again.index, "table"] = len(hands) + groups_of(evenings, ["table", "place", "day"])
    hands["table"] = pd.factorize(hands["table"])[0]

"""One batch's facts as the columns of derived tables. Each gives an Arrow array, with nulls."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from histools.core.cards import ACE, HIDDEN
from histools.query.kinds import ACE_HIGH, ACE_LOW, game_number, pack
from histools.rules.games import ACE_LOW_GAMES
from histools.stats.cards_seen import CardRows, CardsSeen
from histools.stats.facts import NO_SEAT, UNKNOWN, Facts, Ints, Mask
from histools.stats.lines import Lines
from histools.stats.standing import rivals


def spaced_codes(findings: pd.DataFrame, keys: Sequence[int]) -> list[str]:
    """Each hand's finding codes, with a space on both sides of each."""
    codes: dict[int, str] = {}
    for key, code in dict.fromkeys(zip(findings["hand_key"], findings["code"], strict=True)):
        codes[key] = f"{codes.get(key, ' ')}{code} "
    return [codes.get(key, " ") for key in keys]


class Columns:
    """Arrays run parallel to the seats or to the actions, and are told apart by ``of_action``."""

    def __init__(
        self, facts: Facts, details: pa.Table, findings: pd.DataFrame, *, of_action: bool
    ) -> None:
        self.facts, self._details, self._findings = facts, details, findings
        self._rows: Ints | slice = facts.actor if of_action else slice(None)

    @cached_property
    def seen(self) -> CardsSeen:
        return CardsSeen(self.facts)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.facts)

    @cached_property
    def rival(self) -> Ints:
        return rivals(self.facts)

    @cached_property
    def has_bettor(self) -> Mask:
        return np.asarray(self.facts.bettor != NO_SEAT)

    @cached_property
    def _games(self) -> Ints:
        return self.facts.by_game(game_number)[self._rows]

    @cached_property
    def _ace_is_low(self) -> Mask:
        return self.facts.game_is(*ACE_LOW_GAMES)[self._rows]

    def seat(self, column: str, rows: Ints | None = None, known: Mask | None = None) -> pa.Array:
        values = pa.array(self.facts.seats[column])
        return values if rows is None else values.take(self.known(rows, known))

    def hand(self, column: str) -> pa.Array:
        return pa.array(self.facts.hands[column]).take(self.facts.hand_of_seat)

    def detail(self, column: str) -> pa.Array:
        keys = self._details["hand_key"].combine_chunks()
        rows = pc.index_in(pa.array(self.facts.hands["hand_key"]), keys)
        return self._details[column].take(rows).take(self.facts.hand_of_seat)

    def action(self, column: str) -> pa.Array:
        return pa.array(self.facts.actions[column])

    def codes(self) -> pa.Array:
        by_hand = spaced_codes(self._findings, self.facts.hands["hand_key"].tolist())
        return pa.array(by_hand, pa.string()).dictionary_encode().take(self.facts.hand_of_seat)

    def big_bets(self, cents: Any) -> pa.Array:
        return pa.array(cents / self.facts.seat("big_bet_cents")[self._rows])

    def known(self, values: Any, known: Mask | None) -> pa.Array:
        if known is None:
            return pa.array(values)
        # Packing the flags here is many times quicker than giving Arrow a mask.
        flags = pa.py_buffer(np.packbits(known, bitorder="little"))
        array = pa.array(values)
        return pa.Array.from_buffers(array.type, len(array), [flags, array.buffers()[1]])

    def count(self, values: Ints, kind: Any = np.int16) -> pa.Array:
        return self.known(values.astype(kind), values != UNKNOWN)

    def word(self, places: Ints, choices: Sequence[str]) -> pa.Array:
        return pa.DictionaryArray.from_arrays(self.count(places), pa.array(choices, pa.string()))

    def rank(self, ranks: Ints) -> pa.Array:
        values = ranks + 2 - ((ranks == ACE) & self._ace_is_low) * np.int8(ACE_HIGH - ACE_LOW)
        return self.known(values.astype(np.int8), ranks != UNKNOWN)

    def cards(self, cards: CardRows, known: Mask | None = None) -> pa.Array:
        known = (cards != HIDDEN).any(axis=1) if known is None else known
        return self.known(pack(cards, self._games), known)

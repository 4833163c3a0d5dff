"""A reading is one text of one hand or tournament summary, as one file has it.

Several readings share a key when a hand is copied, seen by two players, or told in two ways.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from hashlib import blake2b
from operator import attrgetter
from typing import Literal, NamedTuple, get_args
from zlib import crc32

from histools.core.findings import WITHOUT_RESULT, Verdict
from histools.core.model import Hand
from histools.formats.pieces import Summary
from histools.formats.sites import LIVE
from histools.referee.result import Replay
from histools.tournament import TournamentRecord, stated_in

# A statement is what a hand tells of its hero's tournament. It outlasts a hand that is not kept.
Kind = Literal["stud", "other", "summary", "statement"]
# The tables hold the main reading of each key, with the cards of those merged into it.
InUse = Literal["main", "merged", "conflict", "unused"]
SetAside = Literal[
    # By the user: the hand itself, or one file's telling of it.
    "removed",
    "file-removed",
    # Its file still has it, but it was mended in a copy, or another text of it was restored.
    "overruled",
    # It has left its file: for nothing, for a hand that may be another, for a mended text of
    # itself, or for the same text under another number.
    "deleted",
    "replaced",
    "outdated",
    "renumbered",
]
SET_ASIDE: tuple[str, ...] = get_args(SetAside)
TAKEN_OUT = ("removed", "file-removed")
LEFT_ITS_FILE = ("deleted", "replaced", "outdated", "renumbered")
MENDED = ("overruled", "replaced", "outdated", "renumbered")
# People write these themselves, and so also delete hands from them.
TYPED_FORMATS = ("phh", LIVE)
# Ends the context of a typed hand whose number has passed to another. It then has a key of its own.
APART = "\n# Its number has passed to another hand."


@dataclass(slots=True, eq=False)
class Reading:
    hand_key: int
    # A checksum of the text, which tells the readings of one key apart.
    digest: int
    kind: Kind
    site: str
    hand_id: str | None
    verdict: Verdict
    hero_seat: int | None
    file: str
    line: int
    format: str
    rules: str
    rules_toml: str | None
    context: str
    # A store keeps each text once, so it is None until it has been looked up.
    text: str | None
    state: InUse | SetAside = "main"
    # Its file or archive, as store/origins.py names it, and the commit that took the text from it.
    origin: str = ""
    commit: int = 0

    @property
    def in_use(self) -> bool:
        return self.state not in SET_ASIDE

    @property
    def is_whole(self) -> bool:
        return self.verdict not in WITHOUT_RESULT

    @property
    def is_in_file(self) -> bool:
        """Whether its origin had this text when it was last read."""
        return self.state not in LEFT_ITS_FILE

    @property
    def is_typed(self) -> bool:
        return self.format in TYPED_FORMATS

    @property
    def is_apart(self) -> bool:
        return self.context.endswith(APART)

    @property
    def is_whole_stud_hand(self) -> bool:
        return self.kind == "stud" and self.verdict not in WITHOUT_RESULT

    @property
    def is_hand(self) -> bool:
        return self.kind in ("stud", "other")


as_row = attrgetter(*(field.name for field in fields(Reading)))


class Entry(NamedTuple):
    """A reading, and what it says."""

    reading: Reading
    content: Replay | list[TournamentRecord]


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big", signed=True)


def hand_key(hand: Hand) -> int:
    """A hand that is cut short has the key of the whole one, if it gets as far as its number."""
    if identity := hand.content_id or hand.hand_id:
        return _hash(f"{hand.site}:{identity}")
    return _hash("unreadable:" + "".join(hand.text.split()))


def key_apart(key: int, digest: int) -> int:
    return _hash(f"apart:{key}:{digest}")


def text_id(key: int, digest: int) -> int:
    """One number for one text of one hand."""
    return key ^ digest


def hand_entry(replay: Replay) -> Entry:
    hand = replay.hand
    context = hand.context.removesuffix(APART)
    key, digest = hand_key(hand), crc32((context + hand.text).encode())
    if context != hand.context:
        key = key_apart(key, digest)
    kind: Kind = "other" if hand.skipped else "stud"
    return Entry(_reading(key, digest, kind, replay), replay)


def statement_entries(replay: Replay) -> Iterator[Entry]:
    """Most hands of a tournament state the same, and so give one and the same reading."""
    if replay.hand.tournament and replay.verdict not in WITHOUT_RESULT:
        for record in stated_in(replay.hand):
            key = _hash(repr(record._replace(time=None)))
            yield Entry(_reading(key, 0, "statement", replay), [record])


def summary_entry(summary: Summary, records: list[TournamentRecord]) -> Entry:
    site, file, line, text = summary.site, summary.file, summary.line, summary.text
    number = records[0].tournament_id if records else None
    key = _hash(repr(records))
    return Entry(
        Reading(
            key, 0, "summary", site, number, "legal", None, file, line, site, "", None, "", text
        ),
        records,
    )


def _reading(key: int, digest: int, kind: Kind, replay: Replay) -> Reading:
    hand, house = replay.hand, replay.house
    return Reading(
        key,
        digest,
        kind,
        hand.site,
        hand.hand_id,
        replay.verdict,
        None if hand.hero is None else hand.seats[hand.hero].number,
        hand.file,
        hand.line,
        hand.form,
        house.name,
        house.toml,
        hand.context,
        hand.text,
    )

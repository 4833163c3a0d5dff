"""What identifies a hand, and which hands of a batch are new."""

from dataclasses import dataclass, field
from hashlib import blake2b
from zlib import crc32

import pyarrow as pa

from histools.referee.result import Replay
from histools.tables.schema import Tables, concatenate, without

KEY_COLUMNS = ["hand_key", "digest", "verdict", "site", "hand_id"]


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big", signed=True)


def _claimed_key(site: str, hand_id: str | None) -> int:
    return _hash(f"{site}:{hand_id}")


def hand_key(replay: Replay) -> int:
    hand = replay.hand
    if replay.verdict == "unreadable":
        # It claims no key, so that it can arrive whole later.
        return _hash("unreadable:" + "".join(hand.text.split()))
    return _claimed_key(hand.site, hand.content_id or hand.hand_id)


def digest(players: list[str], numbers: list[int]) -> int:
    """Tells two hands with one key apart, but not two ways of saving the same hand."""
    return crc32(f"{''.join(players)}{numbers}".encode())


@dataclass
class Admitted:
    tables: Tables
    duplicates: int = 0
    # Where a known key came with other content: the file, the line and the hand's number.
    conflicts: list[tuple[str, int, str]] = field(default_factory=list)
    # The keys of unreadable hands that have now arrived whole.
    completes: list[int] = field(default_factory=list)


class KnownHands:
    def __init__(self) -> None:
        self._digests: dict[int, int] = {}
        # The keys of unreadable hands, by the key that each would claim if it were whole.
        self._awaited: dict[int, list[int]] = {}

    def learn(self, hands: pa.Table) -> None:
        """``hands`` has at least KEY_COLUMNS."""
        keys, digests = hands["hand_key"].to_pylist(), hands["digest"].to_pylist()
        self._digests.update(zip(keys, digests, strict=True))
        for row, claimed in _claims(hands).items():
            self._awaited.setdefault(claimed, []).append(keys[row])

    def admit(self, parts: list[Tables]) -> Admitted:
        """Drop the hands that are known, and learn the rest. No key repeats within a part."""
        result = Admitted(concatenate([]))
        kept = [self._admit(part, result) for part in parts]
        result.tables = Tables(*(without(t, result.completes) for t in concatenate(kept)))
        return result

    def _admit(self, part: Tables, result: Admitted) -> Tables:
        hands, known = part.hands, self._digests
        claims = _claims(hands)
        dropped = []
        keys = hands["hand_key"].to_pylist()
        for row, (key, content) in enumerate(zip(keys, hands["digest"].to_pylist(), strict=True)):
            if key in known or claims.get(row) in known:
                dropped.append(key)
                if row not in claims:
                    result.duplicates += 1
                    if known[key] != content:
                        file, line, number = (
                            hands[c][row].as_py() for c in ("file", "line", "hand_id")
                        )
                        result.conflicts.append((file, line, number))
                continue
            known[key] = content
            if row in claims:
                self._awaited.setdefault(claims[row], []).append(key)
            elif key in self._awaited:
                result.completes += self._awaited.pop(key)
        return Tables(*(without(table, dropped) for table in part))


def _claims(hands: pa.Table) -> dict[int, int]:
    """For each unreadable hand's row, the key that it would claim."""
    verdicts = hands["verdict"].to_pylist()
    rows = [row for row, verdict in enumerate(verdicts) if verdict == "unreadable"]
    sites, numbers = hands["site"], hands["hand_id"]
    return {row: _claimed_key(sites[row].as_py(), numbers[row].as_py()) for row in rows}

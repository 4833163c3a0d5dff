"""What became of the hands and summaries that were offered to a store."""

from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from histools.core.findings import Finding

if TYPE_CHECKING:
    from histools.tables.reading_rows import Reading


class Mention(NamedTuple):
    """Enough of a reading to name it."""

    hand_key: int
    hand_id: str | None
    file: str
    line: int

    @classmethod
    def of(cls, reading: "Reading") -> "Mention":
        return cls(reading.hand_key, reading.hand_id, reading.file, reading.line)


class Move(NamedTuple):
    """The hand that had a key is now another reading, and what is written on it must follow."""

    old_key: int
    new: "Reading"
    # Where its earlier text lies, which gets the note back if it is restored.
    kept_key: int


class Twin(NamedTuple):
    """A file that has another's typed hands under another club, date or number."""

    copy: Mention
    original: Mention
    hands: int


@dataclass
class Outcome:
    # Each whole stud hand is one of these three.
    new: int = 0
    duplicate: int = 0
    corrected: list[Mention] = field(default_factory=list)
    # Of the duplicates: those that add another player's cards, are judged anew, or are the
    # unmended text of a hand. And by origin, those that the user has taken out.
    merged: int = 0
    judged_anew: int = 0
    held_back: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    # The typed hands that counted, and that their file no longer has.
    set_aside: list[Mention] = field(default_factory=list)
    # Each hand that was changed into another, with the older copy that still counts beside it.
    doubled: list[tuple[Mention, Mention]] = field(default_factory=list)
    # By origin, the duplicates that are left in their file while their original stands.
    twins: dict[str, Twin] = field(default_factory=dict)
    # Each reading that cannot be squared with the main one, and that one.
    conflicts: list[tuple["Reading", "Reading"]] = field(default_factory=list)
    # Each legal reading that another view of its hand makes illegal, and the first error.
    contradicted: list[tuple["Reading", Finding]] = field(default_factory=list)
    new_summaries: int = 0

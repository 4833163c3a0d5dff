"""What became of the hands and summaries that were offered to a store."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from histools.findings import Finding

if TYPE_CHECKING:
    from histools.tables.readings import Reading


@dataclass
class Outcome:
    # Whole stud hands.
    new: int = 0
    duplicate: int = 0
    # Of the duplicates: those that add another player's cards, are judged anew, or stay removed.
    merged: int = 0
    judged_anew: int = 0
    still_removed: int = 0
    # The readings that replace a whole one that was mended in its file.
    corrected: list["Reading"] = field(default_factory=list)
    # Each reading that cannot be squared with the main one, and that one.
    conflicts: list[tuple["Reading", "Reading"]] = field(default_factory=list)
    # Each legal reading that another view of its hand makes illegal, and the first error.
    contradicted: list[tuple["Reading", Finding]] = field(default_factory=list)
    new_summaries: int = 0

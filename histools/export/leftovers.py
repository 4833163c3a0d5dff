"""What an earlier export has left in a folder, which would be sent along with a new one."""

import re
from collections.abc import Collection
from pathlib import Path

from histools.core.errors import HistoolsError
from histools.core.text import listed
from histools.formats.sites import FORMATS

_NOTES = r"(hand|player)_notes\.(csv|parquet)"
_NUMBERED = r"hands-\d{4,}\.phhs"
_TABLES = r"(hands|players|actions|findings)\.(csv|parquet)"
_ANY = rf"{_NOTES}|{_NUMBERED}|{_TABLES}|hands-({'|'.join(FORMATS)})\.(txt|xml|phhs)"


def outdated(folder: Path, form: str, *, notes: bool) -> list[Path]:
    """The parts of an export like this one, which goes as a whole though the new has fewer."""
    suffix = ".parquet" if form == "parquet" else ".csv"
    old_notes = [path for path in _named(folder, _NOTES) if notes and path.suffix == suffix]
    return old_notes + (_named(folder, _NUMBERED) if form == "phh" else [])


def check(
    folder: Path, written: Collection[Path], form: str, *, anonymize: bool, notes: bool
) -> None:
    """Raise if names or notes would stay beside an export that is to have none."""
    replaced = {*written, *outdated(folder, form, notes=notes)}
    private = [] if notes else _named(folder, _ANY if anonymize else _NOTES)
    if left := [path.name for path in private if path not in replaced]:
        raise HistoolsError(
            f"An earlier export has left {listed(left)} in {folder}, which may give away "
            f"{'names' if anonymize else 'your notes'}. Choose another folder with -o, or delete "
            f"{'them' if left[1:] else 'it'}{'' if anonymize else ', or add --notes'}."
        )


def _named(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.glob("*") if re.fullmatch(pattern, path.name))

"""Where each job at the table stands, kept in a file so that it outlasts the page and the app.

The files lie apart from the notes, since they hold hidden cards and change at every click.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, is_dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path
from threading import RLock
from types import NoneType, UnionType
from typing import Any, ClassVar, TypeVar, Union, get_args, get_origin, get_type_hints

from histools.core.errors import HistoolsError
from histools.core.files import rename

_FOLDER = "practice"
_lock = RLock()


@dataclass
class Sitting:
    name: ClassVar[str]
    # Changes with all that the user does, so that a click on an outdated page can be refused.
    turn: int = field(default=0, kw_only=True)


Kept = TypeVar("Kept", bound=Sitting)


class Sittings:
    """One of each kind."""

    def __init__(self, store: Path) -> None:
        self._folder = store / _FOLDER

    def load(self, kind: type[Kept]) -> Kept | None:
        """None if there is none, or if another version of histools left it."""
        try:
            with _lock:
                text = (self._folder / f"{kind.name}.json").read_bytes()
            sitting: Kept = _restored(kind, json.loads(text))
        except (FileNotFoundError, ValueError, TypeError, ArithmeticError):
            return None
        return sitting

    def begin(self, sitting: Sitting) -> None:
        """In the place of any other of its kind."""
        with _lock:
            former = self.load(type(sitting))
            sitting.turn = former.turn + 1 if former else 0
            self._save(sitting)

    @contextmanager
    def changing(self, kind: type[Kept]) -> Iterator[Kept]:
        """What fails changes nothing."""
        with _lock:
            if (sitting := self.load(kind)) is None:
                raise HistoolsError("Nothing is under way at this table. Reload the page.")
            yield sitting
            self._save(sitting)

    def _save(self, sitting: Sitting) -> None:
        unfinished = self._folder / f".{sitting.name}"
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            unfinished.write_text(json.dumps(sitting, default=_plain), "utf-8")
            rename(unfinished, self._folder / f"{sitting.name}.json")
        except OSError as error:
            raise HistoolsError(f"Cannot write to {self._folder}: {error.strerror}.") from None


def _plain(value: Any) -> object:
    if is_dataclass(value):
        return [getattr(value, each.name) for each in fields(value)]
    return str(value) if isinstance(value, Decimal) else sorted(value)


@cache
def _fields(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {name: hint for name, hint in hints.items() if get_origin(hint) is not ClassVar}


def _restored(kind: Any, data: Any) -> Any:
    """From JSON, in which tuples, sets and classes are all lists, by the type that is declared."""
    if data is None or (kind is not Decimal and isinstance(data, str | int | float)):
        return data
    origin, parts = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        return _restored(next(part for part in parts if part is not NoneType), data)
    if origin:
        is_fixed = origin is tuple and Ellipsis not in parts
        return origin(map(_restored, parts if is_fixed else parts[:1] * len(data), data))
    if kind is Decimal:
        return Decimal(data)
    pairs = zip(_fields(kind).items(), data, strict=True)
    return kind(**{name: _restored(hint, value) for (name, hint), value in pairs})

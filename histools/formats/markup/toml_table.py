"""A hand's TOML table, with the line of each field."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal
from hashlib import blake2b
from typing import Any

from histools.core.findings import UnreadableError
from histools.core.model import Hand
from histools.formats.assembly.checks import bad_line, cut_short

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_KEY = re.compile(r"""^[ \t"']*+(\w++)["']?[ \t]*+=""", re.MULTILINE)
_COMMENT_OR_STRING = re.compile(rf"""#.*|("{{3}}(?s:.*?)"{{3}}|'{{3}}(?s:.*?)'{{3}}|{_STRING})""")
# The time that tomllib takes grows with the square of a key's depth.
_DEEPEST_KEY = 32
_DEEP_KEY = re.compile(rf"(?:\.[ \t]*+(?:[\w-]++|{_STRING})[ \t]*+){{{_DEEPEST_KEY}}}")


class Table:
    """``line`` is that of the last field or string that was asked for."""

    def __init__(self, hand: Hand) -> None:
        self._hand = hand
        self._line_ends = [found.start() for found in re.finditer("\n", hand.text)]
        self._places = {key[1]: key.end() for key in reversed([*_KEY.finditer(hand.text)])}
        self.line = hand.line
        if deep := _DEEP_KEY.search(hand.text):
            self._move_to(deep.start())
            raise self._too_large(f"this key is past the limit of {_DEEPEST_KEY} parts")
        try:
            self.data = self._load()
            identity = repr(sorted((key, str(value)) for key, value in self.data.items()))
        except RecursionError:
            raise self._too_large("this hand's values are nested too deeply") from None
        except (ValueError, ArithmeticError):
            raise self._too_large("this hand holds a number that is too long") from None
        # The same for the same values, however they are laid out.
        self.digest = blake2b(identity.encode(), digest_size=6).hexdigest()

    def _load(self) -> dict[str, Any]:
        try:
            data = tomllib.loads(self._hand.text, parse_float=Decimal)
        except tomllib.TOMLDecodeError as error:
            cause, _, where = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", where)
            if line is None:
                raise cut_short(self._hand.last_line, f"the TOML stops too soon: {cause}") from None
            message = f"this is not valid TOML: {cause[:1].lower()}{cause[1:]}"
            raise bad_line(self._hand.line + int(line[1]) - 1, message) from None
        while len(data) == 1 and isinstance(inner := next(iter(data.values())), dict):
            data = inner
        return data

    def get(self, key: str, *kinds: type, required: bool = False) -> Any:
        """A field's value, or None. Another program's ``_field`` of another kind is not ours."""
        self._move_to(self._places.get(key, 0))
        if key not in self.data:
            if required:
                raise ValueError(f"the field '{key}' is missing")
        elif type(self.data[key]) in kinds:
            return self.data[key]
        elif not key.startswith("_"):
            raise ValueError(f"the field '{key}' has the wrong type of value")
        return None

    def per_player(self, key: str, count: int, *, required: bool = False) -> list[Any]:
        values = self.get(key, list, required=required)
        if values is not None and len(values) != count:
            raise ValueError(f"'{key}' has {len(values)} entries, but there are {count} players")
        return values or []

    def strings(self, key: str) -> Iterator[tuple[str, tuple[int, int]]]:
        """A required array's strings, each with where it lies in the text."""
        values = self.get(key, list, required=True)
        tokens = _COMMENT_OR_STRING.finditer(self._hand.text, self._places.get(key, 0))
        spans = (token.span() for token in tokens if token[1])
        for value in values:
            if not isinstance(value, str):
                raise ValueError(f"each of '{key}' must be text in quotes")
            span = next(spans, (0, 0))
            self._move_to(span[0])
            yield value, span

    def _move_to(self, position: int) -> None:
        self.line = self._hand.line + bisect_left(self._line_ends, position)

    def _too_large(self, message: str) -> UnreadableError:
        return UnreadableError("syntax/too-large", self.line, message)

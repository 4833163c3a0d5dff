"""Bytes to clean text. chardet names the encoding, and Python's codecs do the rest."""

import codecs
import re
import unicodedata
from itertools import islice
from typing import TypeVar, cast

from histools.core.errors import HistoolsError
from histools.formats.pieces import Piece, Summary

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_WESTERN, _CYRILLIC = "cp1252", "cp1251"
_SHORTEST_SAMPLE = 32
_LONGEST_LINE = 1 << 16
_MOST_WORDS = 1000
_FOREIGN_WORD = re.compile(
    rb"(?<![A-Za-z\x80-\xbf])[A-Za-z\x80-\xbf]*+[\xc0-\xff][A-Za-z\x80-\xff]*+"
)
_ASCII_LETTER = re.compile(rb"[A-Za-z]")

_CONTROLS = [chr(code) for code in (*range(32), 127) if chr(code) not in "\t\n\r"]
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_ODD_SPACES = "\u00a0\u202f\u2009"
# What the euro sign of Windows-1251 is in Windows-1252.
_CYRILLIC_EURO = re.compile(r"ˆ(?= ?\d)|(?<=\d)ˆ|(?<=\d )ˆ")
# Putting a run of accents in order takes time by the square of its length, so it is done in parts.
_LONG_RUN = re.compile("([^\x00-\u02ff]{200})")

_Text = TypeVar("_Text", bound=Piece | Summary)


def check_encoding(name: str) -> str:
    try:
        b" ".decode(name, errors="ignore")
    except (LookupError, ValueError):
        raise HistoolsError(f"'{name}' is not an encoding; try utf-8, cp1251 or cp1252.") from None
    return name


class Decoder:
    """Decodes a file block by block. Lines end in ``\\n``, and control characters are gone.

    A chosen encoding takes the place of a guess, so that one choice suits a whole folder: Unicode
    is read as Unicode whatever was chosen.
    """

    def __init__(self, encoding: str | None = None) -> None:
        # To choose UTF-16 is to say nothing of a file that is not.
        self._chosen = encoding if encoding and not _is_wide(encoding) else None
        self._is_unicode = self._has_begun = self._after_return = False
        self._words: dict[bytes, None] = {}
        self._held = b""
        self._use(self._chosen or _WESTERN)

    @property
    def holds_back(self) -> bool:
        """Whether the start of a line is waiting for its end."""
        return bool(self._held)

    @property
    def is_wide(self) -> bool:
        return _is_wide(self._encoding)

    def decode(self, block: bytes, *, final: bool = False) -> str:
        block, self._held = self._held + block, b""
        if not self._is_unicode:
            end = len(block) if final else self._whole_part(block)
            block, self._held = block[:end], block[end:]
            self._learn_from(block)
        # The code pages that are guessed agree on ASCII, which needs no look-up of each byte.
        is_plain = not (self._is_unicode or self._chosen) and block.isascii()
        text = block.decode("ascii") if is_plain else self._codec.decode(block, final)
        if not text:
            return ""
        after_return, self._after_return = self._after_return, text.endswith("\r")
        return clean(text.removeprefix("\n") if after_return else text)

    def mark(self, texts: list[_Text]) -> list[_Text]:
        """Give the encoding to those that may read otherwise in another."""
        return [
            cast(_Text, each._replace(code_page=self._encoding)) if self._doubts(each) else each
            for each in texts
        ]

    def _doubts(self, each: Piece | Summary) -> bool:
        if self._is_unicode:
            # Bytes that did not fit. A file that is being written may end within a character.
            return each.text.find("\ufffd", 0, -1) >= 0
        return not (self._chosen or each.text.isascii())

    def _whole_part(self, block: bytes) -> int:
        """How much of the block can be judged, as its last line may end within a character."""
        if not self._has_begun and len(block) < _SHORTEST_SAMPLE:
            return 0
        end = max(block.rfind(b"\n"), block.rfind(b"\r"), block.rfind(b">")) + 1
        if block[end:].isascii() or len(block) - end > _LONGEST_LINE:
            return len(block)
        return end if self._has_begun or end >= _SHORTEST_SAMPLE else 0

    def _learn_from(self, block: bytes) -> None:
        if sample := self._sample(block):
            found = _detect(sample)
            self._is_unicode = found in _UNICODE
            self._use(found if self._is_unicode else self._chosen or found)
        self._has_begun |= bool(block)

    def _sample(self, block: bytes) -> bytes:
        """What the library is shown: nothing, unless the block adds to what it has seen.

        A history's English would outvote one short name, so it is shown the foreign words alone:
        a few times over, or beside a little English if they are partly in English letters.
        """
        if not self._has_begun and 0 in block and block.count(0) > len(block) // 8:
            return block  # NULs cut its words to bits.
        if block.isascii():
            return b""
        known = len(self._words)
        new = (word for word in _FOREIGN_WORD.findall(block) if word not in self._words)
        for word in islice(new, _MOST_WORDS - known):
            self._words[word] = None
        if len(self._words) == known:
            return b""
        return b" ".join(
            word + b" wins the pot" if _ASCII_LETTER.search(word) else b" ".join([word] * 3)
            for word in self._words
        )

    def _use(self, encoding: str) -> None:
        self._encoding = encoding
        self._codec = codecs.getincrementaldecoder(encoding)("replace")


def _detect(sample: bytes) -> str:
    # Most histories are plain ASCII, and are spared the loading of it.
    import chardet

    encodings = [*_UNICODE, _WESTERN, _CYRILLIC]
    found = chardet.detect(sample, include_encodings=encodings, compat_names=False)
    return found["encoding"] or _WESTERN


def _is_wide(encoding: str) -> bool:
    return codecs.lookup(encoding).name.startswith(("utf-16", "utf-32"))


def clean(text: str) -> str:
    if not text.isascii():
        text = text.encode("utf-8", "replace").decode("utf-8").replace("\ufeff", "")
        if not unicodedata.is_normalized("NFC", text):
            text = "".join(unicodedata.normalize("NFC", part) for part in _LONG_RUN.split(text))
        for space in _ODD_SPACES:
            text = text.replace(space, " ")
        if "ˆ" in text:
            text = _CYRILLIC_EURO.sub("€", text)
        # Word processors and mail programs lengthen a dash between spaces.
        text = text.replace(" – ", " - ").replace(" — ", " - ")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    # Looking for each is several times quicker than translating every character.
    for control in _CONTROLS:
        if control in text:
            text = text.replace(control, "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\t", " ")

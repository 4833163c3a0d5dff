"""Bytes to clean text, however the file was saved."""

import codecs
import re
import unicodedata

from histools.errors import HistoolsError

_UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
# Where files of different encodings were joined, each kind of text gives itself away.
_WIDE_BEGINS = re.compile(
    rb"\xff\xfe(?=(?:[\n\r -~]\0){4})|\xfe\xff(?=(?:\0[\n\r -~]){4})|(?:[\n\r -~]\0){16}"
)
_NARROW_BEGINS = re.compile(rb"\xef\xbb\xbf[\n\r -~]{8}|[\n\r -~]{40}")
_SAMPLE_BYTES = 64

_CONTROLS = bytes(set(range(32)) - {9, 10, 13}) + b"\x7f"
_TAB_TO_SPACE = bytes.maketrans(b"\t", b" ")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_ODD_SPACES = "\u00a0\u202f\u2009"
# Putting a run of accents in order takes time by the square of its length, so it is done in parts.
_LONG_RUN = re.compile("([^\x00-\u02ff]{200})")

_CYRILLIC_RUN = re.compile(rb"[\xa8\xb8\xc0-\xff]{3,}")
_ACCENTED_WORD = re.compile(
    rb"[A-Za-z][\xc0-\xff]{1,2}(?![\xc0-\xff])|(?<![\xc0-\xff])[\xc0-\xff]{1,2}[A-Za-z]"
)
_SHORT_CYRILLIC = re.compile(rb"(?<![A-Za-z\xc0-\xff])[\xc0-\xff]{2}(?![A-Za-z\xc0-\xff])")


def check_encoding(name: str) -> str:
    try:
        b" ".decode(name, errors="ignore")
    except (LookupError, ValueError):
        raise HistoolsError(f"'{name}' is not an encoding; try utf-8, cp1251 or cp1252.") from None
    return name


class Decoder:
    """Decodes a file block by block. Lines end in ``\\n``, and control characters are gone."""

    def __init__(self, encoding: str | None = None) -> None:
        self._chosen = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
        self._wide: codecs.IncrementalDecoder | None = None
        self._started = False
        self._held = b""
        self._after_return = False
        self._cyrillic_evidence = 0

    @property
    def holds_back(self) -> bool:
        """Whether the start of a line is waiting for its end."""
        return bool(self._held)

    def decode(self, block: bytes, *, final: bool = False) -> str:
        if self._chosen is not None:
            try:
                text = self._chosen.decode(block, final)
            except UnicodeError:
                # Python's UTF-16 decoder insists on a byte-order mark; detection does not.
                self._chosen = None
                text = self._detect(block, final)
        else:
            text = self._detect(self._held + block, final)
        if not text:
            return ""
        after_return, self._after_return = self._after_return, text.endswith("\r")
        return clean(text.removeprefix("\n") if after_return else text)

    def _detect(self, data: bytes, final: bool) -> str:
        self._held = b""
        if not self._started:
            if len(data) < 8 and not final:
                self._held = data
                return ""
            self._started = True
            self._begin_wide(data)
        parts, start, has_nul = [], 0, b"\0" in data
        while True:
            if self._wide:
                change = _NARROW_BEGINS.search(data, start)
            else:
                change = _WIDE_BEGINS.search(data, start) if has_nul else None
            part = data[start : change.start() if change else None]
            if self._wide:
                parts.append(self._wide.decode(part, final))
            else:
                parts.append(self._narrow(part, final or bool(change)))
            if change is None:
                return "".join(parts)
            start = change.start()
            if self._wide:
                self._wide = None
            else:
                self._begin_wide(data[start : start + _SAMPLE_BYTES], default="utf-16-le")

    def _begin_wide(self, data: bytes, default: str | None = None) -> None:
        encoding = _UTF16_MARKS.get(data[:2]) or default
        sample = data[:_SAMPLE_BYTES]
        if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
            encoding = "utf-32"
        elif encoding is None and sample.strip(b"\0"):
            even, odd = sample[0::2].count(0), sample[1::2].count(0)
            if max(even, odd) > len(sample) // 8 > 2 * min(even, odd):
                encoding = "utf-16-le" if odd > even else "utf-16-be"
        if encoding:
            self._wide = codecs.getincrementaldecoder(encoding)("replace")

    def _narrow(self, data: bytes, final: bool) -> str:
        if not final and not data.isascii():
            # Hold back the last line's start, which may end within a character.
            end = max(data.rfind(b"\n"), data.rfind(b"\r"), data.rfind(b">")) + 1
            if len(data) - end < 1 << 16:
                data, self._held = data[:end], data[end:]
        try:
            return data.decode("utf-8")
        except UnicodeDecodeError:
            pass
        # Joined files may mix UTF-8 with a code page, so each line is decided apart.
        lines = [(line, _utf8(line)) for line in data.splitlines(keepends=True)]
        legacy = b"".join(line for line, text in lines if text is None)
        cyrillic = len(_CYRILLIC_RUN.findall(legacy)) + len(_SHORT_CYRILLIC.findall(legacy))
        self._cyrillic_evidence += cyrillic - len(_ACCENTED_WORD.findall(legacy))
        # The euro sign has a place of its own in each code page.
        self._cyrillic_evidence += legacy.count(b"\x88") - legacy.count(b"\x80")
        page = "cp1251" if self._cyrillic_evidence > 0 else "cp1252"
        return "".join(text or line.decode(page, "replace") for line, text in lines)


def _utf8(line: bytes) -> str | None:
    try:
        return line.decode("utf-8")
    except UnicodeDecodeError:
        return None


def clean(text: str) -> str:
    if not text.isascii():
        text = text.replace("\ufeff", "")
        if not unicodedata.is_normalized("NFC", text):
            text = "".join(unicodedata.normalize("NFC", part) for part in _LONG_RUN.split(text))
        for space in _ODD_SPACES:
            text = text.replace(space, " ")
        # Word processors and mail programs lengthen a dash between spaces.
        text = text.replace(" – ", " - ").replace(" — ", " - ")
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    data = text.encode("utf-8", "replace").translate(_TAB_TO_SPACE, _CONTROLS)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.decode("utf-8")

"""Text to pieces of one hand or summary each, found by their first lines. Nothing is parsed yet."""

import re
from collections.abc import Iterator

from histools.formats import limits
from histools.formats.live.signs import PLAYERS_LINE, evening_after_other_text, is_evening
from histools.formats.pieces import Piece, Summary
from histools.formats.repeated_hour import HourOrder
from histools.formats.sites import FORMATS, LIVE
from histools.formats.summaries import SUMMARY_SITES, find_summaries

# Each ends in an empty group that names its form. One around it would slow the search.
_OPENERS = {
    name: f"(?:{re.sub(' (?![?*+])', ' ++', form.opener)})(?P<{name}>)"
    for name, form in FORMATS.items()
    if form.opener
}
_MARKS = {form.mark for form in FORMATS.values()}
_SUMMARY_FORMS = {f"{site} summary": site for site in SUMMARY_SITES}
_TEXT_OPENER = "|".join(opener for name, opener in _OPENERS.items() if not FORMATS[name].xml)
_XML_OPENER = "|".join(opener for name, opener in _OPENERS.items() if FORMATS[name].xml)
# XML files describe their table once, above the games.
_XML_CONTEXT = r"(?:<root>(?=\s*<general>)|<session\b|<description\b)(?P<context>)"

# An e-mail may have indented or quoted the line.
_AT_LINE_START = re.compile(rf"\n[> ]*+(?:{_TEXT_OPENER})")
_PHH_OPENER = re.compile(rf"\n[> ]*+{_OPENERS['phh']}")
_ANYWHERE_IN_XML = re.compile(f"{_XML_OPENER}|{_XML_CONTEXT}")
# Not in chat, nor in TOML's comments, where each bracket would be followed to their end.
_AFTER_OTHER_TEXT = re.compile(
    rf'^(?![^\S\n]*+#)(?:(?!said,|\][^\S\n]*+#)[^\n"])*?[^\n> ]>? *+()(?:{_TEXT_OPENER})',
    re.MULTILINE,
)
_XML_HEADING = re.compile(r"<description[^>]*>|<(?:session|root).*?</general>", re.DOTALL)
_SEAT_OR_ROUND = re.compile(r"^ *Seat[ +]\d\d?\b.*\d|<round\b", re.MULTILINE)
_DATED_LINE = re.compile(r".{0,300}\d{4}/\d")
_BLANK_LINE = re.compile(r"\n[> ]*+\n\s*+")
_PHH_VARIANT = re.compile(r"""^[ "']*variant["']? *=""", re.MULTILINE)
_TOML_KEY = re.compile(r"""^[ "']*\w+["']? *=""", re.MULTILINE)
# Longer than any first line, so that one cut by the end of a block is seen whole later.
_OVERLAP = 2000


class Splitter:
    """Is fed a file's text in blocks of any size, and holds one hand, summary or typed evening."""

    def __init__(self, file: str) -> None:
        self._file = file
        # The open piece, or text outside any hand, after one character of what came before.
        self._buffer = "\n"
        # The start of a long summary, put by so that it is not searched again with each block.
        self._held: list[str] = []
        self._line = 1
        self._form: str | None = None
        self._context = ""
        self._hours = HourOrder()

    def feed(self, text: str) -> list[Piece | Summary]:
        pieces: list[Piece | Summary] = []
        buffer = self._buffer + text
        start = 1
        for position, form in _openers(buffer):
            if position <= start and self._form is not None and not self._held:
                continue
            if form == "phh" and _PHH_VARIANT.match(buffer[position : position + 30]):
                # The variant is a key like any other, and need not be a hand's first.
                before = buffer[start:position]
                if self._form == "phh" and not _PHH_VARIANT.search(before):
                    continue
                position -= _length_of_keys(before, follows_phh=self._form == "phh")
            if self._form in (None, LIVE) and self._is_typed(form, buffer, start, position):
                continue
            if self._form is None and is_evening(buffer[start:position], is_whole_file=False):
                self._form = LIVE
            if self._form is None and (like := _SUMMARY_FORMS.get(form, form)) in FORMATS:
                pieces += orphan(Piece(like, self._file, self._line, buffer[start:position]))
            self._close(buffer[start:position], pieces)
            start, self._form = position, form
        self._buffer = buffer[start - 1 :]
        if len(self._buffer) > limits.HAND_CHARACTERS + _OVERLAP:
            settled, self._buffer = self._buffer[1:-_OVERLAP], self._buffer[-_OVERLAP - 1 :]
            has_room = sum(map(len, self._held)) + len(settled) <= limits.SUMMARY_CHARACTERS
            if self._form is None and is_evening(settled, is_whole_file=False):
                self._form = LIVE
            if (self._form in _SUMMARY_FORMS or self._form == LIVE) and has_room:
                self._held.append(settled)
            else:
                self._close(settled, pieces)
                self._form = None
        return self._in_their_hours(pieces)

    def last(self) -> list[Piece | Summary]:
        """What the text so far ends in, if it is a hand or a summary. Feeding may go on."""
        text = "".join([*self._held, self._buffer[1:]])
        return self._in_their_hours(self._pieces(text, ends_file=True))

    def _in_their_hours(self, pieces: list[Piece | Summary]) -> list[Piece | Summary]:
        """The hand that is still open has its say too."""
        places = [n for n, p in enumerate(pieces) if isinstance(p, Piece) and not p.context]
        contexts = self._hours.contexts([*(pieces[n].text for n in places), self._buffer])
        for place, context in zip(places, contexts, strict=False):
            if context and isinstance(piece := pieces[place], Piece):
                pieces[place] = piece._replace(context=context)
        return pieces

    def _is_typed(self, form: str, buffer: str, start: int, position: int) -> bool:
        """A typed 'Hand #3 - Razz' begins as Winning's hands do, but those go on to a date."""
        if form != "winning" or _DATED_LINE.match(buffer, position):
            return False
        return self._form == LIVE or bool(PLAYERS_LINE.search(buffer, start, position))

    def _close(self, text: str, pieces: list[Piece | Summary]) -> None:
        if self._held:
            text, self._held = "".join([*self._held, text]), []
        if self._form == "context":
            # Every game carries it, so a long one would multiply the input.
            self._context = _heading(text)[: limits.LINE_CHARACTERS]
        pieces += self._pieces(text, ends_file=False)
        self._line += text.count("\n")

    def _pieces(self, text: str, *, ends_file: bool) -> list[Piece | Summary]:
        form = self._form
        if form is None and ends_file and is_evening(text, is_whole_file=self._line == 1):
            form = LIVE
        if form is None:
            return []
        if form == LIVE:
            return self._typed_hands(text, self._line)
        if start := evening_after_other_text(text):
            line = self._line + text.count("\n", 0, start)
            return self._pieces(text[:start], ends_file=False) + self._typed_hands(
                text[start:], line
            )
        if form in _SUMMARY_FORMS:
            summary = Summary(_SUMMARY_FORMS[form], self._file, self._line, text)
            return _with_hidden_hand(summary, ends_file=ends_file)
        if form == "context":
            heading, form = _heading(text), "merge" if text.startswith("<description") else "ipoker"
            line = self._line + heading.count("\n")
            return [*orphan(Piece(form, self._file, line, text[len(heading) :]))]
        if form == "phh" and not _PHH_VARIANT.search(text) and "starting_stacks" not in text:
            return []
        context = self._context if FORMATS[form].xml else ""
        text = text[: limits.HAND_CHARACTERS + 1]
        return [Piece(form, self._file, self._line, text, context, ends_file)]

    def _typed_hands(self, text: str, line: int) -> list[Piece | Summary]:
        # Its grammar is loaded only when it is needed.
        from histools.formats.live.evening import cut

        return [Piece(LIVE, self._file, *hand) for hand in cut(text, line)]


def _openers(buffer: str) -> list[tuple[int, str]]:
    marked = {line for mark in _MARKS for line in _lines_with(mark, buffer)}
    openers = [_AT_LINE_START.match(buffer, line) for line in marked]
    if "=" in buffer:
        # Its hands may begin with the title of a table, which has no mark.
        openers += _PHH_OPENER.finditer(buffer)
    found = {(opener.start() + 1, str(opener.lastgroup)) for opener in openers if opener}
    found |= {(position, f"{site} summary") for position, site in find_summaries(buffer)}
    if "<" in buffer:
        # Players can type a tag into the chat, but there it is never first on a line.
        tags = (tag for tag in _ANYWHERE_IN_XML.finditer(buffer) if _is_markup(buffer, tag.start()))
        found |= {(tag.start(), str(tag.lastgroup)) for tag in tags}
    return sorted(found)


def _lines_with(mark: str, buffer: str) -> Iterator[int]:
    """Where the line end before each lies."""
    end = buffer.find("\n")
    while end >= 0 and (place := buffer.find(mark, end)) >= 0:
        yield buffer.rfind("\n", end, place)
        end = buffer.find("\n", place)


def _with_hidden_hand(summary: Summary, *, ends_file: bool) -> list[Piece | Summary]:
    """Seats after a summary are of a hand that is glued to it, or whose first line is damaged."""
    site, file, line, text, _ = summary
    seat = _SEAT_OR_ROUND.search(text)
    if seat is None:
        return [summary]
    near = max(seat.start() - _OVERLAP, text.find("\n") + 1)
    if glued := _AFTER_OTHER_TEXT.search(text, near, seat.start()):
        form, cut = str(glued.lastgroup), glued.start(1)
    else:
        gaps = _BLANK_LINE.finditer(text, near, seat.start())
        form, cut = site, max((gap.end() for gap in gaps), default=seat.start())
    rest = text[cut : cut + limits.HAND_CHARACTERS + 1]
    hand = Piece(form, file, line + text.count("\n", 0, cut), rest, ends_file=ends_file)
    hands = [hand] if glued else orphan(hand)
    return [summary._replace(text=text[:cut]), *hands] if hands else [summary]


def _heading(context: str) -> str:
    heading = _XML_HEADING.match(context)
    return heading[0] if heading else context


def _length_of_keys(text: str, *, follows_phh: bool) -> int:
    """How much of the end of the text is a new hand's keys. After a hand, its first key recurs."""
    keys = list(_TOML_KEY.finditer(text))
    if follows_phh:
        keys = [key for key in keys[1:] if key[0] == keys[0][0]]
    return len(text) - keys[0].start() if keys else 0


def _is_markup(buffer: str, position: int) -> bool:
    before = buffer[max(position - 200, 0) : position].rstrip(" ")
    return not before or before[-1] in "\n>"


def orphan(outside: Piece) -> list[Piece]:
    """Text outside any hand, if it looks like one whose first line is damaged or unknown.

    It keeps its neighbour's format, whose reader will then say what it cannot read.
    """
    text, is_typed = outside.text.lstrip(), outside.form in ("phh", LIVE)
    if len(_SEAT_OR_ROUND.findall(text)) < 2 or text.count("\n") < 8 or is_typed:
        return []
    line = outside.line + outside.text.count("\n", 0, -len(text))
    return [outside._replace(line=line, text=text[: limits.HAND_CHARACTERS + 1])]


def unglue(piece: Piece) -> list[Piece]:
    """Part hands that share a line, as when files without a last line end are joined."""
    if piece.form == LIVE:
        return [piece]
    text, pieces, start = piece.text, [], 0
    while match := _AFTER_OTHER_TEXT.search(text, text.find("\n", start) + 1 or len(text)):
        first, start = text[start : match.start(1)], match.start(1)
        pieces.append(piece._replace(text=first, ends_file=False))
        line = piece.line + first.count("\n")
        piece = piece._replace(form=str(match.lastgroup), line=line, context="")
    return [*pieces, piece._replace(text=text[start:])]

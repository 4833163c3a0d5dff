"""XML fragments as small trees that keep their line numbers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from xml.parsers import expat

from histools.findings import UnreadableError
from histools.formats.checks import bad_line, check_size, cut_short
from histools.model import Hand

# Some clients write a name's ampersand as it is.
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def __getitem__(self, name: str) -> str:
        if name not in self.attributes:
            raise ValueError(f"<{self.tag}> has no {name}")
        return self.attributes[name]

    def all(self, tag: str) -> list["Element"]:
        """The descendants with this tag, in document order."""
        found, stack = [], self.children[::-1]
        while stack:
            element = stack.pop()
            if element.tag == tag:
                found.append(element)
            stack += element.children[::-1]
        return found

    def text_of(self, tag: str) -> str:
        return next((element.text.strip() for element in self.all(tag)), "")


def parse_game(hand: Hand) -> Element:
    """The hand's <game>. Whatever follows it is dropped from the hand's text."""
    game, closed, _ = hand.text.partition("</game>")
    check_size(hand, [game], long_lines=True)
    if not closed:
        raise cut_short(hand.last_line, "the <game> is never closed")
    hand.text = game + closed
    return parse(hand.text, hand.line, whole=True).children[0]


def parse(text: str, first_line: int, *, whole: bool = False) -> Element:
    """A root that holds the fragment's elements. Unless ``whole``, some may be left open.

    The fragment is parsed inside that root, where no document type can stand. So no entity can be
    declared, and none but XML's own five is ever expanded.
    """
    parser = expat.ParserCreate()
    stack = [Element("", {}, first_line)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, first_line + parser.CurrentLineNumber - 1)
        stack[-1].children.append(element)
        stack.append(element)

    def add_text(data: str) -> None:
        stack[-1].text += data

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = add_text
    try:
        ending = "</root>" if whole else ""
        parser.Parse("<root>" + _BARE_AMPERSAND.sub("&amp;", text) + ending, whole)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        if cause == expat.errors.XML_ERROR_UNDEFINED_ENTITY:
            cause = "it uses an entity, and entity expansion is refused"
        line = first_line + error.lineno - 1
        raise bad_line(line, f"the XML cannot be read: {cause}") from None
    return stack[0].children[0]


def parse_context(hand: Hand) -> Element:
    """What the file says above its games. A fault there is reported on the hand's first line."""
    try:
        return parse(hand.context, 1)
    except UnreadableError as error:
        message = f"in the file's heading, {error.finding.message}"
        raise UnreadableError(error.finding.code, hand.line, message) from None


@contextmanager
def reading(element: Element) -> Iterator[None]:
    """Report a value that cannot be read on the element's line."""
    try:
        yield
    except (ValueError, OverflowError, OSError) as error:
        raise bad_line(element.line, str(error)) from None

"""XML fragments as small trees that keep their line numbers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from xml.parsers import expat

from histools.core.events import Act, Verb
from histools.core.findings import Finding, Severity, UnreadableError
from histools.core.model import Hand
from histools.core.money import Money, plain
from histools.formats.assembly.checks import bad_line, check_size, cut_short, disagree

GAME_END = "</game>"
# Some clients write a name's ampersand as it is.
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_FIGURE_OR_CARD = re.compile(r"[1-9]|\b(?:[TJQKA][cdhs]|[CDHS][JQKA])\b")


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

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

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


def parse_game(hand: Hand, *, may_lack_its_end: bool = False) -> Element:
    """The hand's <game>. Whatever follows it is dropped from the hand's text.

    Some files lack the end tag. With ``may_lack_its_end``, the end of a round will do.
    """
    game, closed, _ = hand.text.partition(GAME_END)
    check_size(hand, [game], long_lines=True)
    if not closed and not (may_lack_its_end and game.endswith("</round>")):
        raise never_closed(hand)
    hand.text = game + closed
    return parse(game + GAME_END, hand.line, whole=True).children[0]


def never_closed(hand: Hand) -> UnreadableError:
    return cut_short(hand.last_line, "the <game> is never closed")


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
        return _parse_heading(hand.context)
    except UnreadableError as error:
        message = f"in the file's heading, {error.finding.message}"
        raise UnreadableError(error.finding.code, hand.line, message) from None


@lru_cache(maxsize=8)
def _parse_heading(text: str) -> Element:
    return parse(text, 1)


def pass_over(hand: Hand, element: Element) -> None:
    """Name an element that is not understood. It warns if it carries cards or money."""
    kind = element.get("type")
    what = f"<{element.tag}> of type {kind[:40]}" if kind else f"<{element.tag[:40]}>"
    message = f"this {what} is not understood, and was passed over"
    matters = any(_FIGURE_OR_CARD.search(element.get(name)) for name in ("sum", "amount", "cards"))
    severity: Severity = "warning" if matters else "note"
    hand.findings.append(Finding("syntax/unknown-line", severity, element.line, message))


def act_of(hand: Hand, element: Element, player: int, verb: Verb, amount: Money) -> Act:
    """An element gives its action a type and an amount, which must fit each other."""
    is_free = verb in ("fold", "check")
    if is_free != (amount == 0):
        disagree(hand, element.line, f"this {verb} has an amount of {plain(amount)}")
    return Act(player, verb, 0 if is_free else amount)


@contextmanager
def reading(element: Element) -> Iterator[None]:
    """Report a value that cannot be read on the element's line."""
    try:
        yield
    except (ValueError, OverflowError, OSError) as error:
        raise bad_line(element.line, str(error)) from None

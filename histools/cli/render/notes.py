"""Notes on hands and players."""

from collections.abc import Iterable

from histools.cli.render.terminal import say
from histools.core.model import SITE_NAMES
from histools.core.text import listed
from histools.store.notes import HandNote, Name, PlayerNote


def print_hand_note(note: HandNote) -> None:
    tags = f", tagged {listed(note.tags)}" if note.tags else ""
    _print_note(f"Hand {note.hand_id} at {SITE_NAMES[note.site]}{tags}", note.text, bool(tags))


def print_player_note(note: PlayerNote, person: Iterable[Name]) -> None:
    facts = "" if note.me is None else ", you" if note.me else ", not you"
    name = Name(note.site, note.player)
    if others := [other.in_words for other in person if other != name]:
        facts += f", who is also {listed(others)}"
    _print_note(name.in_words + facts, note.text, bool(facts))


def _print_note(heading: str, text: str, says_more: bool) -> None:
    say(heading + ("" if text or says_more else ": no note"))
    for line in text.splitlines():
        say(f"  {line}")

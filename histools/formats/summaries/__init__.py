"""Where tournament summaries begin. A reader is imported only when one of its own turns up."""

import re
from collections.abc import Iterator

# Each key names a site, and a module here with a ``read`` function.
# In 2016, Full Tilt became a name for PokerStars' tables.
_OPENERS = {
    "pokerstars": r"(?:Poker *Stars(?:\.\w+)?|Full +Tilt) +Tournament +#\d+,",
    "fulltilt": r"Full *Tilt *Poker(?:\.\w+)? +Tournament +Summary",
    "winamax": r"Winamax +Poker +- +Tournament +summary",
}
SUMMARY_SITES = tuple(_OPENERS)

_OPENER = re.compile("|".join(f"(?P<{site}>{opener})" for site, opener in _OPENERS.items()))
# What all of them share is far quicker to search for. A hand's own header has a colon before it.
_SHARED = re.compile(r"Tournament(?<!: Tournament) +(?:#\d{1,20},|[Ss]ummary)")
_LONGEST_SITE_NAME = 40
_SECOND_LINE = re.compile(r"[^\n]{0,500}\n[\n> ]{0,40}(?:Buy-In|Player +:|Freeroll|Super +Sat)")
_INDENTED = re.compile(r"\n[> ]*\Z")
_DEEPEST_INDENT = 200
ARCHIVE_HEADING = re.compile(r"<[hH]2>\s{0,9}All\s[^<]{0,40}Tournaments\s{1,9}played\s{1,9}by")


def find_summaries(text: str) -> Iterator[tuple[int, str]]:
    """Where each summary begins, with its site. ``text`` starts with a character before it."""
    if "<" in text:
        yield from ((found.start(), "pokerstars") for found in ARCHIVE_HEADING.finditer(text, 1))
    for shared in _SHARED.finditer(text) if "Tournament" in text else ():
        opener = _OPENER.search(text, max(shared.start() - _LONGEST_SITE_NAME, 1), shared.end())
        if opener is None or opener.end() != shared.end():
            continue
        start = opener.start()
        if indent := _INDENTED.search(text, max(start - _DEEPEST_INDENT, 0), start):
            yield indent.start() + 1, str(opener.lastgroup)
        # Within a line it is chat or an e-mail's subject, unless files were joined just there.
        elif _SECOND_LINE.match(text, start):
            yield start, str(opener.lastgroup)

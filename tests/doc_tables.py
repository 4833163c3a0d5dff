"""The manual's tables that come from declarations. ``python -m tests.doc_tables`` rewrites them."""

import re
from pathlib import Path

from histools.query.fields import ACTION_FIELDS, HAND_FIELDS
from histools.query.searches import READY_MADE
from histools.stats.catalogue import STATISTICS

DOCS = Path(__file__).parent.parent / "docs"


def _table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def _fields(fields):
    def values(kind):
        choices = getattr(kind, "choices", ())
        return "; ".join(choices) if 0 < len(choices) < 10 else kind.description

    rows = ([f"`{f.name}`{' †' * f.private}", values(f.kind), f.help] for f in fields.values())
    return _table(["Field", "Is", "Meaning"], rows)


TABLES = {
    "hand fields": _fields(HAND_FIELDS),
    "action fields": _fields(ACTION_FIELDS),
    "searches": _table(
        ["Name", "Finds the hands in which the player"],
        ([f"`{name}`", search.help] for name, search in READY_MADE.items()),
    ),
    "rates": _table(
        ["Rate", "Times done", "Chances"],
        ([f"`{s.name}`", s.done, s.chances] for s in STATISTICS.values()),
    ),
}


def filled(text):
    return re.sub(
        r"(?s)<!-- ([a-z ]+) -->\n.*?<!-- end -->",
        lambda match: f"<!-- {match[1]} -->\n\n{TABLES[match[1]]}\n<!-- end -->",
        text,
    )


if __name__ == "__main__":
    for page in DOCS.rglob("*.md"):
        page.write_text(filled(page.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")

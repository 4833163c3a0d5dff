"""Pages that open from disk, with their styles, scripts and hands inside."""

import json
from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from histools.present.pages import environment
from histools.present.replayer import hand_data
from histools.referee.result import Replay
from histools.store.readings import label
from histools.study.hand_odds import HandOdds
from histools.tables.reading_rows import hand_key

# Tells a page that histools wrote, and may replace, from a user's own.
GENERATOR = '<meta name="generator" content="histools">'


def render(template: str, **values: Any) -> str:
    page = environment("histools.report").get_template(template)
    return page.render(generator=Markup(GENERATOR), **values)


def size_in_page(data: object) -> int:
    """In bytes, as JSON within a script, where a few characters are escaped."""
    text = json.dumps(data, separators=(",", ":"))
    return len(text) + 5 * sum(map(text.count, "<>&'"))


def hand_page(replays: list[Replay], odds_of: Callable[[Replay], HandOdds | None]) -> str:
    hands: dict[str, Any] = {}
    for replay in replays:
        # Two histories of one hand share its label.
        name = label(hand_key(replay.hand))
        name += f"-{len(hands)}" if name in hands else ""
        hands[name] = hand_data(replay, odds_of(replay))
    return render("hand.html", hands=hands)

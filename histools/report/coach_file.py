"""Hands with the user's notes, for somebody who does not have histools."""

from collections.abc import Sequence
from typing import NamedTuple

from histools.core.progress import ProgressDisplay, no_display
from histools.present.forum import anonymized, forum_text, nameless
from histools.present.replayer import HandData, hand_data
from histools.query.view import View
from histools.referee.replay import replay as replay_hand
from histools.referee.result import Replay
from histools.report.embedded_hands import Holding, holding_in
from histools.report.hidden_names import HiddenNames
from histools.report.pages import render
from histools.study.hand_odds import LEFT_OUT_DURING_PLAY, hand_odds
from histools.study.rakes import Rakes
from histools.tables.reading_rows import hand_key


class Noted(NamedTuple):
    replay: Replay
    text: str = ""
    tags: tuple[str, ...] = ()

    @property
    def holding(self) -> Holding | None:
        """The owner's, or else the biggest winner's."""
        return holding_in(self.replay)


def shared_page(
    hands: Sequence[Noted],
    view: View,
    *,
    hide_names: bool,
    during_play: bool = False,
    display: ProgressDisplay = no_display,
) -> str:
    """One file with the replayer and the odds. It has no note on a player, and no file's name."""
    hidden, rakes = HiddenNames(view), Rakes(view)
    shown: dict[str, Noted] = {}
    data: dict[str, HandData] = {}
    with display("Working out the odds", len(hands)) as progress:
        for number, noted in enumerate(hands, 1):
            real = noted.replay
            if hide_names:
                noted, replay = _without_names(noted, hidden), anonymized(real)
            else:
                replay = replay_hand(real.hand, nameless(real.house)) if real.house.toml else real
            names = {real.name(player): replay.name(player) for player in real.dealt_in}
            kept = view.database.notes.ranges(hand_key(real.hand), names)
            ranges = {names[name]: pattern for name, pattern in kept.items()}
            rake = rakes.of_hand(real.hand)
            odds = LEFT_OUT_DURING_PLAY if during_play else hand_odds(replay, rake, ranges)
            own = hand_data(replay, odds)
            own |= {"source": "", "step": _first_to_see(own)}
            if hide_names:
                own |= {"id": str(number), "text": ["It is left out, since it has the names."]}
            shown[str(number)], data[str(number)] = noted._replace(replay=replay), own
            progress(1)
    instead = LEFT_OUT_DURING_PLAY.notes if during_play else []
    return render("shared.html", hands=data, noted=shown, retold=forum_text, instead=instead)


def shared_text(hands: Sequence[Noted], view: View) -> str:
    """For a message or a forum, and so always without the names."""
    hidden = HiddenNames(view)
    parts = (
        forum_text(each.replay)
        + (f"\n\nMy note: {hidden.within(each.text, each.replay)}" if each.text else "")
        for each in hands
    )
    return "\n\n* * *\n\n".join(parts)


def _without_names(noted: Noted, hidden: HiddenNames) -> Noted:
    text, *tags = (hidden.within(words, noted.replay) for words in (noted.text, *noted.tags))
    return noted._replace(text=text, tags=tuple(tags))


def _first_to_see(data: HandData) -> int:
    """The first decision in doubt, or else the deal."""
    return next((step for step, frame in enumerate(data["frames"]) if "mistake" in frame), 1)

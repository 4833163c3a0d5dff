"""A tournament's antes and limits follow its level."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from histools.audit.results import LEVEL_BREAK, Part, Untested
from histools.audit.timeline import NOT_STATED, Timeline, groups_of
from histools.core.money import pretty
from histools.core.text import counted, listed
from histools.stats.facts import Ints, Mask

_LIMITS = {"small_bet_cents": "small bet", "big_bet_cents": "big bet"}
_STAKES = {"ante_cents": "ante", "bring_in_cents": "bring-in", **_LIMITS}
_OTHER_CAUSES = "A mistyped level or amount, a director's ruling, or two events under one name."


def check_levels(timeline: Timeline, chosen: Mask) -> Part:
    hands = timeline.hands
    hands = hands[hands["tournament"] & (hands["verdict"] == "legal") & ~hands["is_ambiguous"]]
    stakes = hands[list(_STAKES)].copy()
    # PHH must state limits, so a converted hand may have ones that were only inferred.
    is_converted = (hands["site"] == "phh") & ~hands["counts"] & (hands["level"] == NOT_STATED)
    stakes.loc[hands["stakes_inferred"] | is_converted, ["bring_in_cents", *_LIMITS]] = NOT_STATED
    amounts, level = stakes.to_numpy(), hands["level"].to_numpy()

    findings = []
    reported: set[int] = set()
    for earlier, later in _pairs(hands):
        stated = (amounts[earlier] != NOT_STATED) & (amounts[later] != NOT_STATED)
        change = (amounts[later] - amounts[earlier]) * stated
        has_levels = (level[earlier] != NOT_STATED) & (level[later] != NOT_STATED)
        step = (level[later] - level[earlier]) * has_levels
        wrong = np.where((has_levels & (step == 0))[:, None], change != 0, change < 0)
        for pair in np.flatnonzero(wrong.any(axis=1) | (step < 0)):
            places = [earlier[pair], later[pair]]
            first, second = rows = hands.index[places].tolist()
            # One odd hand differs from the next as well, which is no news.
            if chosen[second] and not reported & {first, second}:
                reported.add(second)
                message = _message(timeline, rows, level[places], amounts[places], wrong[pair])
                findings.append(
                    timeline.finding(LEVEL_BREAK, "warning", rows, (), message, _OTHER_CAUSES)
                )
    unlevelled = int(chosen[hands.index[level == NOT_STATED]].sum())
    message = (
        f"No level is stated in {counted(unlevelled, 'tournament hand')}, so their antes and "
        "limits were only checked never to fall."
    )
    return Part(findings, [Untested(LEVEL_BREAK, message)] if unlevelled else [])


def _pairs(hands: pd.DataFrame) -> Iterator[tuple[Ints, Ints]]:
    """Each hand with its table's last of that game, then each table's first with its level's."""
    sitting = groups_of(hands, ["session", "game"])
    order = np.argsort(sitting, kind="stable")
    has_order = (hands["number"] != NOT_STATED) | (hands["time"] != NOT_STATED)
    follows = (np.diff(sitting[order]) == 0) & has_order.to_numpy()[order[1:]]
    yield order[:-1][follows], order[1:][follows]

    same_level = ["site", "tournament_id", "level", "game"]
    group = groups_of(hands, same_level)
    is_known = (hands["tournament_id"] != "") & (hands["level"] != NOT_STATED)
    firsts = np.flatnonzero(is_known & ~hands.duplicated([*same_level, "session"]))
    yield np.unique(group, return_index=True)[1][group[firsts]], firsts


def _message(timeline: Timeline, rows: list[int], levels: Ints, amounts: Any, wrong: Mask) -> str:
    earlier, later = (
        f"hand {timeline.hand_id(row)}" + (f" (level {level})" if level != NOT_STATED else "")
        for row, level in zip(rows, levels, strict=True)
    )
    changes = [
        f"the {name} goes from {pretty(int(old))} to {pretty(int(new))}"
        for name, old, new, is_wrong in zip(_STAKES.values(), *amounts, wrong, strict=True)
        if is_wrong
    ]
    return f"from {earlier} to {later}, {listed(changes) or 'the level goes back'}."

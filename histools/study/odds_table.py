"""A stored hand's odds as a table."""

from collections.abc import Mapping, Sequence

import pandas as pd

from histools.core.errors import HistoolsError
from histools.core.money import decimal, decimal_if_known
from histools.query.view import View
from histools.referee.phrases import player_named
from histools.referee.result import Replay
from histools.store import readings
from histools.study.hand_odds import DecisionOdds, hand_odds
from histools.study.hands import find_hand
from histools.study.rakes import Rakes

_EQUITIES = ("against_any", "against_ranges", "hindsight")
# So that a hand without odds gives the same columns.
_TYPES = {
    **dict.fromkeys(("step", "street"), "int64"),
    **dict.fromkeys(("player", "action", "call", "pot"), "object"),
    "needed": "float64",
    "to_showdown": "object",
    "needed_to_showdown": "float64",
    "outs": "Int64",
    **{name + part: "float64" for name in _EQUITIES for part in ("", "_margin")},
    **dict.fromkeys(("kind", "words"), "object"),
}


def odds_table(
    view: View, name: str, ranges: Mapping[str, str] | None, players: Sequence[str]
) -> pd.DataFrame:
    """A row for each decision. ``attrs["notes"]`` says what the figures rest on."""
    key = find_hand(view, name).hand_key
    ((_, replay),) = readings.find_stored(view.store, [readings.label(key)])
    if not replay.dealt_in:
        raise HistoolsError(f"Hand {name} is {replay.verdict}, so it has no odds.")
    chosen = [player_named(replay, player) for player in players]
    odds = hand_odds(replay, Rakes(view).of_hand(replay.hand), ranges, players=chosen or None)
    table = pd.DataFrame(
        [_row(replay, *item) for item in odds.decisions.items()], columns=list(_TYPES)
    ).astype(_TYPES)
    table = table.assign(hand_key=key, number=table["step"] + 1)
    table.attrs["notes"] = odds.notes
    return table


def _row(replay: Replay, step: int, decision: DecisionOdds) -> dict[str, object]:
    price, odds = decision.price, decision.odds
    row: dict[str, object] = {
        "step": step,
        "street": decision.street,
        "player": replay.name(decision.player),
        "action": replay.steps[step].action,
        "call": decimal(price.call),
        "pot": decimal(price.pot),
        "needed": price.needed,
        "to_showdown": decimal_if_known(price.to_showdown),
        "needed_to_showdown": price.needed_to_showdown,
        "outs": len({card for outs in odds.outs for card in outs.live}) if odds else None,
    }
    equities = (odds.against_any, odds.against_ranges, odds.hindsight) if odds else (None,) * 3
    for name, estimate in zip(_EQUITIES, equities, strict=True):
        row[name], row[f"{name}_margin"] = estimate or (None, None)
    row["kind"] = decision.judgement and decision.judgement.kind
    return row | {"words": "\n".join(f"{line.label}: {line.text}" for line in decision.lines)}

"""One row for each decision, holding only what the player could see when making it."""

from typing import Any

import numpy as np
import pandas as pd

from histools.stats.facts import Facts, Ints

_OF_THE_SEAT = ["site", "hand_id", "game", "currency", "big_bet_cents", "player", "hero"]


def _leading(cards: "pd.Series[str]", most: int) -> Any:
    """A matrix whose column n holds the first n cards of each text."""
    texts = cards.to_numpy(object)
    columns = (np.array(texts, f"U{3 * n - 1}").astype(object) for n in range(1, most + 1))
    return np.column_stack([np.full(len(texts), "", object), *columns])


def _joined(texts: Any, where: Any, separator: str) -> Any:
    result = np.full(len(texts), "", object)
    for column, wanted in zip(texts.T, (where & (texts != "")).T, strict=True):
        result[wanted] += (
            np.where(result[wanted] == "", "", separator).astype(object) + column[wanted]
        )
    return result


def decisions(facts: Facts) -> pd.DataFrame:
    actor, number = facts.actor, facts.action("number")
    boards = _leading(facts.seats["board"], 4)
    seen: Ints = np.minimum(facts.street - 2, 4)
    folded_at = np.full(len(facts.seats), np.inf)
    folded_at[actor[facts.did("fold")]] = number[facts.did("fold")]
    others, exists = facts.neighbours(actor)
    gone = folded_at[others] < number[:, None]
    their_boards = boards[others, seen[:, None]]

    cards = facts.seats["cards"].astype(str)
    hole = np.where(facts.game_is("stud5"), cards.str[:2], cards.str[:5])[actor]
    last = cards.str[17:].to_numpy(object)[actor]
    hole = np.where(facts.street == 7, hole + last, hole)
    community = facts.hands["community"].to_numpy(object)[facts.hand_of_action]

    table = pd.concat(
        [facts.seats[_OF_THE_SEAT].take(actor).reset_index(drop=True), facts.actions], axis=1
    ).assign(
        door=np.array(boards[actor, 1], "U1").astype(object),
        board=boards[actor, seen],
        # That an opponent's hole cards are known at all would tell how the hand ended.
        hole=pd.Series(hole).where(facts.seat("own")[actor]),
        community=pd.Series(community).where(facts.street == 7),
        opponents=_joined(their_boards, exists & ~gone, " | "),
        dead=_joined(their_boards, exists & gone, " "),
    )
    return table[["hand_key", *(name for name in table if name != "hand_key")]]

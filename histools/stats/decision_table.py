"""One row for each decision, holding only what the player could see when making it."""

from typing import Any

import numpy as np
import pandas as pd

from histools.rules.games import GAMES, LAST_BOARD_STREET, up_cards_by
from histools.stats.cards_seen import CardsSeen
from histools.stats.facts import Facts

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


def _down_cards(facts: Facts) -> Any:
    """For each action, the cards that its player has been dealt face down."""
    cards = facts.seats["cards"].astype(str).str.split().to_numpy(object)[facts.actor]
    games = map(GAMES.__getitem__, facts.seat("game")[facts.actor])
    return [
        " ".join(
            card for at, card in enumerate(held[: game.cards_by(street)]) if game.is_face_down(at)
        )
        for held, game, street in zip(cards, games, facts.street, strict=True)
    ]


def decision_table(facts: Facts) -> pd.DataFrame:
    actor, number = facts.actor, facts.action("number")
    boards = _leading(facts.seats["board"], up_cards_by(LAST_BOARD_STREET))
    seen = CardsSeen(facts).up_cards_so_far
    folded_at = np.full(len(facts.seats), np.inf)
    folded_at[actor[facts.did("fold")]] = number[facts.did("fold")]
    others, exists = facts.neighbours(actor)
    gone = folded_at[others] < number[:, None]
    their_boards = boards[others, seen[:, None]]

    community = facts.hands["community"].to_numpy(object)[facts.hand_of_action]

    table = pd.concat(
        [facts.seats[_OF_THE_SEAT].take(actor).reset_index(drop=True), facts.actions], axis=1
    ).assign(
        door=np.array(boards[actor, 1], "U1").astype(object),
        board=boards[actor, seen],
        # That an opponent's hole cards are known at all would tell how the hand ended.
        hole=pd.Series(_down_cards(facts), dtype=object).where(facts.seat("own")[actor]),
        community=pd.Series(community).where(facts.street == 7),
        opponents=_joined(their_boards, exists & ~gone, " | "),
        dead=_joined(their_boards, exists & gone, " "),
    )
    return table[["hand_key", *(name for name in table if name != "hand_key")]]

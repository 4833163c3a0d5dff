"""The hands that a page embeds, and the links to them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from histools.core.cards import spell
from histools.core.money import CHIPS, decimal
from histools.present.frames import down_cards_first, played_on
from histools.present.replayer import HandData, hand_data, step_at
from histools.referee.result import Replay
from histools.report.pages import size_in_page
from histools.rules.pots import NO_RAKE, Rake
from histools.stats.facts import UNKNOWN_CURRENCY
from histools.store.notes import Name
from histools.store.readings import label
from histools.study.hand_odds import LEFT_OUT_DURING_PLAY, HandOdds, hand_odds
from histools.study.judgements.hands import JudgedHand

_MOST_BYTES = 2_500_000
# Equities are most of what a hand costs to embed, so only so many decisions get them.
_MOST_EQUITIES, _SAMPLES = 25, 800
_NO_EQUITY = "a report has it only for your first few hands"


class Holding(NamedTuple):
    """One player's part in a hand."""

    player: str
    is_you: bool
    cards: str
    # Whether the down cards are drawn first, for want of their order.
    shuffled: bool
    net: Decimal


@dataclass
class Embedded:
    label: str
    replay: Replay
    data: HandData
    # Yours, or else that of the player for whom the hand was chosen, or the biggest winner's.
    holding: Holding | None
    reasons: list[str] = field(default_factory=list)

    @property
    def day(self) -> date | None:
        return played_on(self.replay.hand)

    @property
    def money(self) -> str:
        """The same for the hands whose amounts can be compared."""
        hand = self.replay.hand
        is_unnamed = hand.currency == CHIPS and not hand.tournament
        return f"{UNKNOWN_CURRENCY} {hand.site}" if is_unnamed else hand.currency

    @property
    def big_bets(self) -> float | None:
        big_bet = self.replay.hand.stakes.big
        return float(self.holding.net / decimal(big_bet)) if self.holding and big_bet else None

    def address(self, *, action: int | None = None, code: str = "", line: int = 0) -> str:
        """Of its start, an action, or a finding."""
        step = step_at(self.data, action=action, code=code, line=line)
        return f"#hand/{self.label}" + f"/{step}" * bool(step)

    def holding_of(self, seat: int) -> Holding | None:
        return _holding(self.replay, _player_in(self.replay, seat), is_you=False)


class EmbeddedHands:
    """Takes hands in order of importance, until there is no more room."""

    def __init__(
        self,
        yours: Collection[Name],
        rakes: Mapping[int, Rake],
        kept: Mapping[int, JudgedHand] | None,
    ) -> None:
        """During play there is no ``kept``, and no hand has odds."""
        self.by_key: dict[int, Embedded] = {}
        self._yours, self._rakes, self._kept = set(yours), rakes, kept
        self._size = self._equities = 0

    def add(self, key: int, replay: Replay, reason: str, seat: int | None = None) -> None:
        """``seat`` is the number of the one that the reason is about."""
        if key not in self.by_key and self._size < _MOST_BYTES:
            site = replay.hand.site
            you = [p for p in replay.dealt_in if Name(site, replay.name(p)) in self._yours]
            data = hand_data(replay, self._odds(key, replay, you))
            self._size += size_in_page(data)
            player = you[0] if you else _player_in(replay, seat)
            holding = _holding(replay, player, is_you=bool(you))
            self.by_key[key] = Embedded(label(key), replay, data, holding)
        if key in self.by_key and reason not in self.by_key[key].reasons:
            self.by_key[key].reasons.append(reason)

    def _odds(self, key: int, replay: Replay, you: list[int]) -> HandOdds:
        if self._kept is None:
            return LEFT_OUT_DURING_PLAY
        rake, kept = self._rakes.get(key, NO_RAKE), self._kept[key]
        if you and self._equities < _MOST_EQUITIES:
            odds = hand_odds(replay, rake, players=you, kept=kept, samples=_SAMPLES)
            self._equities += sum(bool(decision.odds) for decision in odds.decisions.values())
            return odds
        return hand_odds(replay, rake, players=(), kept=kept, why_no_equity=_NO_EQUITY)


def holding_in(replay: Replay) -> Holding | None:
    """The owner's, or else the biggest winner's."""
    if replay.hand.hero in replay.dealt_in:
        return _holding(replay, replay.hand.hero, is_you=True)
    return _holding(replay, _player_in(replay, None), is_you=False)


def _player_in(replay: Replay, seat: int | None) -> int | None:
    """Without a seat, the biggest winner."""
    seated = (p for p in replay.dealt_in if replay.hand.seats[p].number == seat)
    return next(seated, max(replay.dealt_in, key=replay.net, default=None))


def _holding(replay: Replay, player: int | None, *, is_you: bool) -> Holding | None:
    if player is None:
        return None
    cards = tuple(replay.cards[player])
    shuffled = not replay.knows_order(player) and len(cards) == 7
    cards = down_cards_first(cards) if shuffled else cards
    return Holding(replay.name(player), is_you, spell(cards), shuffled, decimal(replay.net(player)))

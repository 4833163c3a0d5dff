"""A replayed hand as a series of pictures of the table, for ``show`` and the browser replayer."""

from typing import NamedTuple

from histools.cards import HIDDEN, Card, Cards, spell
from histools.findings import Finding
from histools.model import GAME_NAMES, SITE_NAMES, Act, Muck, Show, Street
from histools.money import Money
from histools.referee.result import Replay, Step
from histools.rules import ranking
from histools.rules.games import LAST_BOARD_STREET
from histools.rules.pots import Pot
from histools.text import listed, shortened


class SeatView(NamedTuple):
    player: int
    stack: Money
    wager: Money
    # As an onlooker at the hero's shoulder sees them.
    cards: Cards
    out: bool


class Frame(NamedTuple):
    # antes, street, action, return, show or pot.
    kind: str
    line: int
    street: int
    words: str
    actor: int | None
    # The chips in the middle, without the wagers that still lie before the players.
    pot: Money
    seats: list[SeatView]
    community: Card | None
    dead: Cards
    findings: list[Finding]


def frames(replay: Replay) -> list[Frame]:
    """Empty for a hand that could not be replayed."""
    return _FrameMaker(replay).run() if replay.dealt_in else []


def caption(replay: Replay) -> str:
    """The game, stakes, site, table and time."""
    hand, stakes = replay.hand, replay.hand.stakes
    parts = [
        GAME_NAMES.get(hand.game or "", "Not a stud hand" if hand.other_game else "Unknown game")
    ]
    if stakes.no_limit:
        parts[0] += ", no limit"
    elif stakes.big:
        limits = f"{replay.money(stakes.small)}/{replay.money(stakes.big)}"
        parts[0] += f" {limits}{' (inferred)' if stakes.inferred else ''}"
    parts += [SITE_NAMES.get(hand.site, hand.site), shortened(hand.table or "", 60)]
    if hand.time:
        parts.append(f"{hand.time:%Y-%m-%d %H:%M} {'UTC' if hand.zone_known else '(zone unknown)'}")
    return ", ".join(filter(None, parts))


class _FrameMaker:
    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.frames: list[Frame] = []
        seats = replay.hand.seats
        self.stacks = [seat.stack - ante for seat, ante in zip(seats, replay.antes, strict=True)]
        self.wagers = [0] * len(seats)
        self.pot = sum(replay.antes)
        self.street = -1
        self.out: dict[int, int] = {}
        self.folded: list[int] = []
        hero = replay.hand.hero
        # Without a hero there is nobody to hide recorded cards from.
        self.open = set(replay.holes_dealt) if hero is None else {hero, *replay.hand.other_heroes}

    def run(self) -> list[Frame]:
        replay, events = self.replay, self.replay.hand.events
        self._add("antes", events[0][0], f"Antes: {replay.money(self.pot)}")
        steps = replay.steps[::-1]
        for line, event in events:
            if isinstance(event, Street):
                self._gather()
                self.street = event.number
                self._add("street", line, self._street_words())
                if not self.street and not steps:
                    self._return_uncalled(line)
            elif isinstance(event, Act):
                self._act(line, event.player, steps.pop())
                if not steps:
                    self._return_uncalled(line)
            elif isinstance(event, Show) and event.player in replay.dealt_in:
                self._gather()
                self.open.add(event.player)
                self._add("show", line, self._show_words(event.player), event.player)
            elif isinstance(event, Muck) and len(replay.live) > 1 and event.player in replay.live:
                self._gather()
                self.out[event.player] = self.street
                self._add("show", line, f"{replay.name(event.player)} mucks", event.player)
        self._pay(max(line for line, _ in events))
        self._place_findings()
        return self.frames

    def _gather(self) -> None:
        self.pot += sum(self.wagers)
        self.wagers = [0] * len(self.wagers)

    def _act(self, line: int, player: int, step: Step) -> None:
        self.stacks[player] -= step.added
        self.wagers[player] += step.added
        added, wager = self.replay.money(step.added), self.replay.money(step.wager)
        words = {
            "bring-in": f"brings in for {added}",
            "fold": "folds",
            "check": "checks",
            "call": f"calls {added}",
            "complete": f"completes to {wager}",
            "bet": f"bets {added}",
            "raise": f"raises to {wager}",
        }[step.action]
        if step.action == "fold" and player not in self.replay.live:
            self.out[player] = self.street
            self.folded.append(player)
        all_in = ", all-in" if step.added and self.stacks[player] <= 0 else ""
        self._add("action", line, f"{self.replay.name(player)} {words}{all_in}", player)

    def _return_uncalled(self, line: int) -> None:
        for player in self.replay.dealt_in:
            if amount := self.replay.returned[player]:
                self._gather()
                self.pot -= amount
                self.stacks[player] += amount
                words = (
                    f"{self.replay.money(amount)} uncalled goes back to {self.replay.name(player)}"
                )
                self._add("return", line, words, player)

    def _street_words(self) -> str:
        replay, street = self.replay, self.street
        leader = replay.leaders[street]
        if replay.all_in_street is not None and not any(s.street == street for s in replay.steps):
            why = "no more betting is possible"
        elif leader is None:
            why = "the up-cards do not tell who is first"
        else:
            board = spell(replay.boards[leader][: street + 1])
            worst = "highest" if replay.game.lowball else "lowest"
            holds = "the best board" if street else f"the {worst} card"
            does = "opens" if street else "brings in"
            if self.stacks[leader] <= 0:
                does = "is all-in, so the turn passes clockwise"
            why = f"{replay.name(leader)} has {holds}, {board}, and {does}"
        return f"{replay.game.streets[street]} street: {why}"

    def _show_words(self, player: int) -> str:
        replay = self.replay
        cards = replay.full_hand(player)
        words = f"{replay.name(player)} shows {spell(self._cards(player))}"
        if cards and self.street == len(replay.game.streets) - 1 and replay.cards_sound:
            made = (r for r in replay.game.rankings if r(cards) != ranking.NO_LOW)
            words += ": " + "; ".join(ranking.describe(cards, rank) for rank in made)
        return words

    def _pay(self, line: int) -> None:
        replay = self.replay
        self._gather()
        for number, pot in reversed(list(enumerate(replay.pots))):
            name = (
                "Pot" if len(replay.pots) == 1 else f"Side pot {number}" if number else "Main pot"
            )
            self._add("pot", line, f"{name}, {replay.money(pot.amount)}: {self._winners(pot)}")
        self.pot = 0
        self.stacks = [stack + won for stack, won in zip(self.stacks, replay.won, strict=True)]
        paid = [f"{replay.name(p)} {replay.money(won)}" for p, won in enumerate(replay.won) if won]
        rake = f"; rake {replay.money(replay.rake)}" if replay.rake else ""
        self._add("pot", line, f"Paid: {listed(paid) or 'nothing'}{rake}")

    def _winners(self, pot: Pot) -> str:
        replay = self.replay
        if not pot.winners:
            return "the cards do not tell who wins"
        parts = []
        for half, players, rank in zip(
            ("high", "low"), pot.winners, replay.game.rankings, strict=False
        ):
            for player in players:
                cards = replay.full_hand(player) if len(pot.eligible) > 1 else None
                verb = "wins" if len(players) == 1 else "ties for"
                words = f"{replay.name(player)} {verb}"
                if len(replay.game.rankings) == 2 and cards:
                    words += f" {half}"
                elif len(players) > 1:
                    words += " it"
                if cards and player in self.open:
                    five = spell(ranking.best_five(cards, rank))
                    words += f" with {ranking.describe(cards, rank)} ({five})"
                parts.append(words)
        return "; ".join(parts)

    def _cards(self, player: int) -> Cards:
        street = self.out.get(player, self.street)
        return self.replay.held(player, street, face_up=player in self.open) if street >= 0 else ()

    def _add(self, kind: str, line: int, words: str, actor: int | None = None) -> None:
        replay = self.replay
        seats = [
            SeatView(p, self.stacks[p], self.wagers[p], self._cards(p), p in self.out)
            for p in replay.dealt_in
        ]
        dead = (card for p in self.folded for card in replay.boards[p] if card != HIDDEN)
        community = replay.community if self.street > LAST_BOARD_STREET else None
        self.frames.append(
            Frame(kind, line, self.street, words, actor, self.pot, seats, community, (*dead,), [])
        )

    def _place_findings(self) -> None:
        """Each goes with its action, or else with the last frame that begins by its line."""
        actions = [frame for frame in self.frames if frame.kind == "action"]
        shows = [frame for frame in self.frames if frame.kind == "show"]
        for finding in self.replay.findings:
            place = self.frames[0]
            if finding.code.startswith("payout"):
                place = self.frames[-1]
            elif finding.code.startswith("showdown") and shows:
                place = next((frame for frame in shows if frame.line == finding.line), shows[-1])
            elif (step := self.replay.step_of(finding)) is not None:
                place = actions[step]
            else:
                for frame in self.frames[:-1]:
                    if place.line < frame.line <= finding.line and frame.kind != "pot":
                        place = frame
            place.findings.append(finding)

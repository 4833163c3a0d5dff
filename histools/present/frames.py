"""A replayed hand as a series of pictures of the table, for ``show`` and the browser replayer."""

from datetime import date
from typing import NamedTuple

from histools.core.cards import HIDDEN, Card, Cards, spell
from histools.core.events import Act, Muck, Show, Street
from histools.core.findings import Finding
from histools.core.model import GAME_NAMES, SITE_NAMES, UNKNOWN_STACK, Hand
from histools.core.money import Money
from histools.core.text import listed, shortened
from histools.present.payouts import HALVES, Payout, awards, payouts_due, payouts_made
from histools.present.wording import action_in_words, on_own_clock, zone
from histools.referee.result import Replay, Step
from histools.rules import ranking
from histools.rules.games import FIRST_STREET, LAST_BOARD_STREET, up_cards_by


class SeatView(NamedTuple):
    player: int
    stack: Money
    wager: Money
    # As an onlooker at the hero's shoulder sees them.
    cards: Cards
    out: bool
    # Their last action on this street, or "fold" or "muck" if that was their last of all.
    deed: str = ""
    # What they have been paid so far.
    won: Money = 0
    # Whether it is unknown which of their down cards came last.
    shuffled: bool = False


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
    # The actor's cards that win a pot.
    five: Cards = ()


def frames(replay: Replay) -> list[Frame]:
    """Empty for a hand that could not be replayed."""
    return _FrameMaker(replay).run() if replay.dealt_in else []


def caption(replay: Replay) -> str:
    """The game, stakes, site, table and time, which is on the user's own clock."""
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
    if hand.bare_date:
        parts.append(str(hand.bare_date))
    elif hand.time:
        time = on_own_clock(hand.time, hand.zone_known)
        parts.append(f"{time:%Y-%m-%d %H:%M} {zone(time) if hand.zone_known else '(zone unknown)'}")
    return ", ".join(filter(None, parts))


def stack_in_words(replay: Replay, seat: SeatView) -> str:
    """Empty if the history does not give the player's stack."""
    is_unknown = replay.hand.seats[seat.player].stack == UNKNOWN_STACK
    return "" if is_unknown else replay.money(seat.stack)


def down_cards_first(cards: Cards) -> Cards:
    """Seven cards, with the last beside the two that were also dealt face down."""
    return (*cards[:2], cards[-1], *cards[2:-1])


def played_on(hand: Hand) -> date | None:
    return hand.bare_date or (
        on_own_clock(hand.time, hand.zone_known).date() if hand.time else None
    )


class _FrameMaker:
    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self.frames: list[Frame] = []
        seats = replay.hand.seats
        self.stacks = [seat.stack - ante for seat, ante in zip(seats, replay.antes, strict=True)]
        self.wagers = [0] * len(seats)
        self.pot = sum(replay.antes)
        self.street = FIRST_STREET - 1
        self.out: dict[int, int] = {}
        self.folded: list[int] = []
        self.deeds: dict[int, str] = {}
        self.won = [0] * len(seats)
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
                if self.street == FIRST_STREET and not steps:
                    self._return_uncalled(line)
            elif isinstance(event, Act):
                self._act(line, event.player, steps.pop())
                if not steps:
                    self._return_uncalled(line)
            elif isinstance(event, Show) and event.player in replay.dealt_in:
                self._turn_over(line, event.player, "shows")
            elif isinstance(event, Muck) and event.player in replay.live:
                self._muck(line, event.player)
        last_line = max(line for line, _ in events)
        if replay.unfinished:
            self._add("pot", last_line, "The hand is unfinished, so nobody is paid")
        else:
            for player in filter(self._has_unseen_cards, replay.live):
                self._turn_over(self.frames[-1].line, player, "held")
            self._pay(last_line)
        self._place_findings()
        return self.frames

    def _gather(self) -> None:
        self.pot += sum(self.wagers)
        self.wagers = [0] * len(self.wagers)
        self.deeds = {player: deed for player, deed in self.deeds.items() if player in self.out}

    def _act(self, line: int, player: int, step: Step) -> None:
        self.stacks[player] -= step.added
        self.wagers[player] += step.added
        added, wager = self.replay.money(step.added), self.replay.money(step.wager)
        words = action_in_words(step.action, added, wager)
        if step.action == "fold" and player not in self.replay.live:
            self.out[player] = self.street
            self.folded.append(player)
        self.deeds[player] = step.action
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
        leader = replay.leaders[street - FIRST_STREET]
        if replay.all_in_street is not None and not any(s.street == street for s in replay.steps):
            why = "no more betting is possible"
        elif leader is None:
            why = "the up-cards do not tell who is first"
        else:
            board = spell(replay.boards[leader][: up_cards_by(street)])
            worst = "highest" if replay.game.lowball else "lowest"
            holds = "the best board" if street > FIRST_STREET else f"the {worst} card"
            does = "opens" if street > FIRST_STREET else "brings in"
            if self.stacks[leader] <= 0:
                does = "is all-in, so the turn passes clockwise"
            why = f"{replay.name(leader)} has {holds}, {board}, and {does}"
        return f"{replay.game.street_name(street)} street: {why}"

    def _has_unseen_cards(self, player: int) -> bool:
        """Whether the history records down cards that are not on view."""
        cards, game = self.replay.cards[player], self.replay.game
        down = (card for place, card in enumerate(cards) if game.is_face_down(place))
        return player not in self.open and any(card != HIDDEN for card in down)

    def _muck(self, line: int, player: int) -> None:
        is_contested, is_recorded = len(self.replay.live) > 1, self._has_unseen_cards(player)
        if is_contested:
            self.out[player], self.deeds[player] = self.street, "muck"
        if is_recorded:
            self._turn_over(line, player, "mucks")
        elif is_contested:
            self._gather()
            self._add("show", line, f"{self.replay.name(player)} mucks", player)

    def _turn_over(self, line: int, player: int, verb: str) -> None:
        replay = self.replay
        self._gather()
        self.open.add(player)
        held, cards = self._cards(player), replay.full_hand(player)
        words = f"{replay.name(player)} {verb} {spell(held)}"
        if self._is_shuffled(player):
            words = f"{replay.name(player)} {verb} {spell(down_cards_first(held))}"
            words += " (the three down cards in no known order)"
        if cards and self.street == replay.game.last_street and replay.cards_sound:
            words += ": " + "; ".join(replay.game.describe(cards))
        self._add("show", line, words, player)

    def _pay(self, last_line: int) -> None:
        replay = self.replay
        self._gather()
        made = payouts_made(replay, last_line)
        if made is None:
            self._pay_as_stated()
        for payout in made or ():
            self._hand_over(payout.player, payout.amount)
            self._add_payout(payout, "gets", made or [])
        for player, won in enumerate(replay.won):
            self._hand_over(player, won - self.won[player])
        self.pot = 0
        paid = [f"{replay.name(p)} {replay.money(won)}" for p, won in enumerate(replay.won) if won]
        rake = f"; rake {replay.money(replay.rake)}" if replay.rake else ""
        self._add("pot", last_line, f"Paid: {listed(paid) or 'nothing'}{rake}")

    def _pay_as_stated(self) -> None:
        """What the cards say, and then what the history did."""
        replay, line = self.replay, self.frames[-1].line
        due = payouts_due(replay, line)
        for number, pot in reversed(list(enumerate(replay.pots))):
            if not pot.winners:
                name = self._pot_name(number, due)
                self._add("pot", line, f"{name}: the cards do not tell who wins")
            for payout in (payout for payout in due if payout.pot == number):
                self._add_payout(payout, "is due", due)
        for line, award in awards(replay):
            self._hand_over(award.player, award.amount)
            words = f"{replay.name(award.player)} is paid {replay.money(award.amount)}"
            self._add("pot", line, words, award.player if award.player in replay.dealt_in else None)

    def _hand_over(self, player: int, amount: Money) -> None:
        self.pot -= amount
        self.stacks[player] += amount
        self.won[player] += amount

    def _pot_name(self, number: int, payouts: list[Payout]) -> str:
        """With what is paid out of it, as the history and the felt have it."""
        pots, money = self.replay.pots, self.replay.money
        name = "Pot" if len(pots) == 1 else f"Side pot {number}" if number else "Main pot"
        own = [payout for payout in payouts if payout.pot == number]
        if not (self.replay.rake and own):
            return f"{name}, {money(pots[number].amount)}{' before rake' * bool(self.replay.rake)}"
        about = "" if all(payout.is_exact for payout in own) else "about "
        return f"{name}, {about}{money(sum(payout.amount for payout in own))} after rake"

    def _add_payout(self, payout: Payout, verb: str, payouts: list[Payout]) -> None:
        replay, player = self.replay, payout.player
        five: Cards = ()
        cards = replay.full_hand(player) if len(replay.pots[payout.pot].eligible) > 1 else None
        words = f"{replay.name(player)} {'ties for' if payout.is_tie else 'wins'}"
        if len(replay.game.rankings) == 2 and cards:
            words += f" {HALVES[payout.part]}"
        elif payout.is_tie:
            words += " it"
        if cards and player in self.open and replay.cards_sound:
            rank = replay.game.rankings[payout.part]
            five = ranking.best_five(cards, rank)
            words += f" with {ranking.describe(cards, rank)} ({spell(five)})"
        amount = f"{'' if payout.is_exact else 'about '}{replay.money(payout.amount)}"
        words = f"{self._pot_name(payout.pot, payouts)}: {words}, and {verb} {amount}"
        self._add("pot", payout.line, words, player, five)

    def _cards(self, player: int) -> Cards:
        street = self.out.get(player, self.street)
        if street < FIRST_STREET:
            return ()
        return self.replay.held(player, street, face_up=player in self.open)

    def _is_shuffled(self, player: int) -> bool:
        is_in_doubt = not self.replay.knows_order(player)
        return is_in_doubt and player in self.open and len(self._cards(player)) == 7

    def _add(
        self, kind: str, line: int, words: str, actor: int | None = None, five: Cards = ()
    ) -> None:
        replay = self.replay
        seats = [
            SeatView(
                *(p, self.stacks[p], self.wagers[p], self._cards(p), p in self.out),
                *(self.deeds.get(p, ""), self.won[p], self._is_shuffled(p)),
            )
            for p in replay.dealt_in
        ]
        # At the fold itself, the cards are still shown in the seat.
        gone = (p for p in self.folded if (p, kind) != (actor, "action"))
        dead = tuple(card for p in gone for card in replay.boards[p] if card != HIDDEN)
        community = replay.community if self.street > LAST_BOARD_STREET else None
        self.frames.append(
            Frame(kind, line, self.street, words, actor, self.pot, seats, community, dead, [], five)
        )

    def _place_findings(self) -> None:
        """Each goes with its action, or else with the last frame that begins by its line."""
        actions = [frame for frame in self.frames if frame.kind == "action"]
        shows = [frame for frame in self.frames if frame.kind == "show"]
        pots = [frame for frame in self.frames if frame.kind == "pot"]
        for finding in self.replay.findings:
            place = self.frames[0]
            if finding.code.startswith(("payout", "record/unfinished")):
                place = next((f for f in pots[::-1] if f.line == finding.line), pots[-1])
            elif finding.code.startswith("showdown") and shows:
                place = next((frame for frame in shows if frame.line == finding.line), shows[-1])
            elif (step := self.replay.step_of(finding)) is not None:
                place = actions[step]
            else:
                for frame in self.frames[:-1]:
                    if place.line < frame.line <= finding.line and frame.kind != "pot":
                        place = frame
            place.findings.append(finding)

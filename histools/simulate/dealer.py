"""Plays one hand by the rules, and writes its lines."""

from collections.abc import Sequence
from random import Random

from histools.cards import DECK, Card, spell
from histools.model import Stakes, unmatched
from histools.money import Money, plain
from histools.rules.betting import Round
from histools.rules.games import LAST_BOARD_STREET, Game, community_card
from histools.rules.houses import HOUSES
from histools.rules.opening import best_boards, has_open_pair, show_order, worst_door
from histools.rules.pots import Pot, build_pots, divide, find_winners, halve, spread_rake
from histools.simulate.players import HERO, Choice, Player, choose, strength

_HOUSE = HOUSES["pokerstars"]
_RAKE_PERCENT = 4


def dollars(amount: Money) -> str:
    return f"${plain(amount)}"


class Dealer:
    """``stacks`` is changed in place."""

    def __init__(
        self,
        game: Game,
        stakes: Stakes,
        seats: Sequence[tuple[int, Player]],
        stacks: list[Money],
        random: Random,
    ) -> None:
        self.game, self.stakes, self.seats = game, stakes, seats
        self.stacks, self.random = stacks, random
        self.names = [player.name for _, player in seats]
        self.deck = random.sample(DECK, len(DECK))
        self.cards: list[list[Card]] = [[] for _ in seats]
        self.community: list[Card] = []
        self.live = list(range(len(seats)))
        self.put_in = [0] * len(seats)
        self.won = [0] * len(seats)
        self.outcomes: dict[int, str] = {}
        self.lines: list[str] = []
        self._returned = 0, 0

    def play(self) -> list[str]:
        """The hand's lines, from the seats on."""
        for (number, seated), stack in zip(self.seats, self.stacks, strict=True):
            self.lines.append(f"Seat {number}: {seated.name} ({dollars(stack)} in chips)")
        for player in self.live:
            ante = min(self.stakes.ante or 0, self.stacks[player])
            self.stacks[player] -= ante
            self._put(player, ante, f"posts the ante {dollars(ante)}")
        bettor = None
        for street in range(len(self.game.streets)):
            self._deal(street)
            round_ = self._bet(street)
            bettor = round_.bettor
            self._return_uncalled()
            if len(self.live) == 1:
                break
        self._settle(bettor)
        # Only now, so that a player who was all-in is not asked to bet again.
        self.stacks[self._returned[0]] += self._returned[1]
        return self.lines

    def _deal(self, street: int) -> None:
        down = street > LAST_BOARD_STREET
        if down and community_card(len(DECK) - len(self.deck), len(self.live))[0]:
            self.community = [self.deck.pop()]
            self.lines.append(f"*** RIVER *** [{spell(self.community)}]")
            return
        self.lines.append(
            "*** RIVER ***" if down else f"*** {self.game.streets[street]} STREET ***"
        )
        for player in self.live:
            cards = self.cards[player]
            new = [self.deck.pop() for _ in range(self.game.cards_by(street) - len(cards))]
            is_hero = self.names[player] == HERO.name
            old = cards if is_hero else self._board(player)
            if is_hero or not down:
                before = f"[{spell(old)}] " if old else ""
                seen = spell(new if is_hero else new[-1:])
                self.lines.append(f"Dealt to {self.names[player]} {before}[{seen}]")
            cards += new

    def _board(self, player: int) -> list[Card]:
        return self.cards[player][self.game.hole_cards : self.game.cards_by(LAST_BOARD_STREET)]

    def _bet(self, street: int) -> Round:
        game = self.game
        boards = {player: self._board(player) for player in self.live}
        paired = has_open_pair(game, _HOUSE, street, boards.values(), len(boards))
        round_ = Round(street, self.stakes, _HOUSE, self.stacks, self.live, open_pair=paired)
        if street:
            values = {player: game.rankings[0](board) for player, board in boards.items()}
            round_.start_at(best_boards(game, _HOUSE, boards, values)[0])
        else:
            round_.start_at(worst_door(game, boards))
        if paired and round_.waiting:
            self.lines.append("Pair on board - a double bet is allowed")
        while len(self.live) > 1 and not round_.is_over():
            self._act(round_, street, round_.waiting[0], boards)
        return round_

    def decide(self, player: int, feel: float, street: int, bets: int, facing: bool) -> Choice:
        return choose(self.seats[player][1].style, feel, street, bets, facing, self.random)

    def _act(self, round_: Round, street: int, player: int, boards: dict[int, list[Card]]) -> None:
        wager, stack, high = round_.wagers[player], self.stacks[player], round_.high
        rivals = [boards[rival] for rival in self.live if rival != player]
        feel = strength(self.game, self.cards[player] + self.community, rivals)
        choice = self.decide(player, feel, street, round_.bets, high > wager)
        if street == 0 and not high and not (choice == "bet" and feel > 0.65):
            amount = min(self.stakes.bring_in or 0, stack)
            round_.post_bring_in(player, amount, self.stakes.bring_in)
            self._put(player, amount, f"brings in for {dollars(amount)}")
        elif choice == "bet" and round_.may_raise(player):
            targets = round_.targets()
            total = min(targets[-1 if feel > 0.6 else 0], wager + stack)
            round_.wager(player, total)
            raises = f"raises {dollars(total - high)} to" if high else "bets"
            self._put(player, total - wager, f"{raises} {dollars(total)}")
            if round_.is_capped():
                self.lines.append("Betting is capped")
        elif choice == "fold":
            round_.fold(player)
            self.live.remove(player)
            self.lines.append(f"{self.names[player]}: folds")
            name = self.game.streets[street]
            where = "River" if street > LAST_BOARD_STREET else f"{name} Street"
            unbet = street == 0 and not wager
            self.outcomes[player] = f"folded on the {where}" + " (didn't bet)" * unbet
        else:
            added = round_.calls(player)[0]
            round_.call(player, added)
            self._put(player, added, f"calls {dollars(added)}" if added else "checks")

    def _put(self, player: int, added: Money, words: str) -> None:
        self.put_in[player] += added
        all_in = " and is all-in" if not self.stacks[player] else ""
        self.lines.append(f"{self.names[player]}: {words}{all_in}")

    def _return_uncalled(self) -> None:
        owner, amount = unmatched(self.put_in)
        if amount:
            self.put_in[owner] -= amount
            self.lines.append(f"Uncalled bet ({dollars(amount)}) returned to {self.names[owner]}")
            self._returned = owner, amount

    def _settle(self, bettor: int | None) -> None:
        total = sum(self.put_in)
        saw_fourth = any(len(cards) > self.game.cards_by(0) for cards in self.cards)
        rake = min(total * _RAKE_PERCENT // 100, self.stakes.big // 4, 300) * saw_fourth
        pots = [self._with_winners(pot) for pot in build_pots(self.put_in, self.live)]
        amounts = spread_rake(pots, rake)
        if len(self.live) > 1:
            self._show(pots, self.live[0] if bettor is None else bettor)
        names = ["main pot", *(f"side pot-{n}" for n in range(1, len(pots)))]
        names = {1: ["pot"], 2: ["main pot", "side pot"]}.get(len(pots), names)
        shares = halve(pots, amounts, 1, _HOUSE.odd_chip[0])
        for share in sorted(shares, key=lambda share: -share.pot):
            for player, amount in divide(share.amount, share.winners, 1).items():
                self.won[player] += amount
                self.stacks[player] += amount
                source = names[share.pot]
                self.lines.append(f"{self.names[player]} collected {dollars(amount)} from {source}")
        if len(self.live) == 1:
            self.lines.append(f"{self.names[self.live[0]]}: doesn't show hand")
            self.outcomes[self.live[0]] = f"collected ({dollars(total - rake)})"

        parts = (f" {n.capitalize()} {dollars(a)}." for n, a in zip(names, amounts, strict=True))
        detail = "".join(parts) if len(pots) > 1 else ""
        self.lines += [
            "*** SUMMARY ***",
            f"Total pot {dollars(total)}{detail} | Rake {dollars(rake)}",
        ]
        if self.community:
            self.lines.append(f"Board [{spell(self.community)}]")
        for player, (number, _) in enumerate(self.seats):
            outcome = self.outcomes.get(player) or self._showdown_outcome(player)
            self.lines.append(f"Seat {number}: {self.names[player]} {outcome}")

    def _with_winners(self, pot: Pot) -> Pot:
        if len(pot.eligible) == 1:
            return pot._replace(winners=(pot.eligible,))
        hands = {player: self.cards[player] + self.community for player in pot.eligible}
        return pot._replace(winners=find_winners(self.game, hands))

    def _show(self, pots: list[Pot], first: int) -> None:
        self.lines.append("*** SHOW DOWN ***")
        winners = {player for pot in pots for part in pot.winners for player in part}
        must_show = True
        for player in show_order(self.live, first, self.put_in):
            cards = spell(self.cards[player])
            if must_show or player in winners:
                self.lines.append(f"{self.names[player]}: shows [{cards}] ({self._named(player)})")
                must_show = must_show and player not in winners
            else:
                self.lines.append(f"{self.names[player]}: mucks hand")
                self.outcomes[player] = f"mucked [{cards}]"

    def _showdown_outcome(self, player: int) -> str:
        result = f"won ({dollars(self.won[player])})" if self.won[player] else "lost"
        return f"showed [{spell(self.cards[player])}] and {result} with {self._named(player)}"

    def _named(self, player: int) -> str:
        return "; ".join(self.game.describe(self.cards[player] + self.community))

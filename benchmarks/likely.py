"""How well likely ranges predict down cards: python -m benchmarks.likely [FOLDER]

The model is fitted to the simulator's six styles. It is measured on other deals, and on players
whose styles are drawn at random, and then on any real hands in FOLDER.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import numpy as np

import histools
from histools.core.cards import HIDDEN, Card, Cards
from histools.core.model import Stakes
from histools.odds.equity import EQUITY_GAMES
from histools.odds.ranges.likely import FIRST, MODEL, SECOND, LikelyRange, Model, likely_range
from histools.odds.ranges.starts import CLASSES_OF, class_numbers
from histools.odds.ranges.tendencies import RATES, Tendencies
from histools.referee.observations import at_the_deal, moves_of, own_cards
from histools.referee.replay import replay
from histools.referee.result import Replay
from histools.rules.games import FIRST_STREET
from histools.rules.observation import Move
from histools.simulate.dealer import Dealer
from histools.simulate.players import HERO, Player, Style, make_players
from histools.simulate.transcript import Heading, transcript

PLAYERS = 60
OF_THIRD, SLOPES = ("blur", "stray", "slow", "by_door"), ("check", "call", "bet", "raise_")


class Case(NamedTuple):
    """One player who stayed in to the end of a street, as an onlooker saw them, and the truth."""

    hand: int
    game: str
    street: int
    player: int
    shows: Cards
    moves: list[Move]
    tendencies: Tendencies
    seen: list[Card]
    down: Cards

    def likely(self, model: Model) -> LikelyRange:
        return likely_range(self.game, self.player, self.shows, self.moves, self.tendencies, model)

    @property
    def pair(self) -> int:
        return int(np.argmax((min(self.down) == FIRST) & (max(self.down) == SECOND)))

    def bits(self, model: Model) -> float:
        """The log to base 2 of how much likelier the truth is than under "any cards"."""
        chances = self.likely(model).chances(self.seen)
        return float(np.log2(chances[self.pair] * np.count_nonzero(chances)))


def cases_of(
    number: int, hand: Replay, truth: dict[int, Cards], tendencies: "Population"
) -> Iterator[Case]:
    for street in sorted({step.street for step in hand.steps}):
        moves = [move for move in moves_of(hand) if move.street <= street]
        last = {move.player: move for move in moves if move.street == street}
        for player, down in truth.items():
            view = at_the_deal(hand, street, player)
            place, shows = view.player, view.shown(view.player)
            stays = place in last and last[place].kind not in ("fold", "bring-in")
            if stays and HIDDEN not in view.boards[place]:
                seen = [card for board in view.boards for card in board]
                own = tendencies.of(hand, player)
                yield Case(number, view.setup.game, street, place, shows, moves, own, seen, down)


class Population:
    """Everyone's rates, as ``stats`` gives them."""

    def __init__(self, folder: Path) -> None:
        self._own: dict[tuple[str, ...], dict[str, tuple[int, int]]] = defaultdict(dict)
        self._field: dict[tuple[str, ...], dict[str, tuple[int, int]]] = defaultdict(dict)
        for row in histools.load(folder).stats().to_dict("records"):
            for key, counts in (
                ((row["site"], row["player"], row["game"]), self._own),
                ((row["game"],), self._field),
            ):
                for name in RATES:
                    done, chances = counts[key].get(name, (0, 0))
                    counts[key][name] = done + row[f"{name}_n"], chances + row[f"{name}_of"]

    def of(self, hand: Replay, player: int) -> Tendencies:
        game = hand.hand.game or ""
        return Tendencies(self._own[hand.hand.site, hand.name(player), game], self._field[game,])


def simulated(hands: int, players: Sequence[Player], random: Random) -> list[Case]:
    texts, dealt = [], []
    for number in range(hands):
        game = EQUITY_GAMES[number % len(EQUITY_GAMES)]
        seats = list(enumerate(random.sample(players, random.randint(4, 8)), 1))
        stakes, stacks = Stakes(100, 200, 10, 50), [9999] * len(seats)
        table, settlement = Dealer(game, stakes, seats, stacks, random).play()
        names = [(seat, player.name) for seat, player in seats]
        heading = Heading(number + 1, datetime(2025, 1, 6, 19), "Likely", names, HERO.name)
        texts.append(transcript(heading, table, settlement))
        dealt.append({player: cards[:2] for player, cards in enumerate(table.cards)})
    with TemporaryDirectory() as name:
        Path(name, "hands.txt").write_text("\n\n\n".join(texts), encoding="utf-8")
        population = Population(Path(name))
        replays = enumerate(map(replay, histools.parse(name)))
        return [case for n, hand in replays for case in cases_of(n, hand, dealt[n], population)]


def strangers(random: Random) -> list[Player]:
    ranges = ((0.2, 0.62), (0.2, 0.58), (0.38, 0.78), (0, 0.3))
    styles = (Style(*(random.uniform(*each) for each in ranges)) for _ in range(PLAYERS))
    return [Player(f"Stranger {number}", style) for number, style in enumerate(styles)]


def real(folder: Path) -> tuple[list[Case], list[Case], int]:
    """Cases whose cards were shown, those on record whatever the outcome, and how many neither."""
    population, numbers = Population(folder), Counter[object]()
    shown: list[Case] = []
    recorded: list[Case] = []
    hidden = 0
    for number, hand in enumerate(map(replay, histools.parse(folder))):
        key = (hand.hand.site, hand.hand.hand_id or number)
        numbers[key] += 1
        if hand.verdict != "legal" or hand.hand.game not in EQUITY_GAMES or numbers[key] > 1:
            continue
        for player in hand.dealt_in:
            start = own_cards(hand, player, FIRST_STREET)
            cases = list(cases_of(number, hand, {player: start[:2]}, population))
            if HIDDEN not in start:
                (recorded if player in hand.holes_dealt else shown).extend(cases)
            else:
                hidden += any(case.street == FIRST_STREET for case in cases)
    return shown, recorded, hidden


def gain(cases: Sequence[Case], bits: Iterable[float]) -> str:
    """The mean, with a 95% margin that takes each hand as one observation."""
    values = np.fromiter(bits, float)
    by_hand = np.bincount([case.hand for case in cases], values - values.mean())
    return f"{values.mean():+.2f} ± {1.96 * np.sqrt((by_hand**2).sum()) / len(values):.2f} bits"


def calibration(cases: Sequence[Case]) -> str:
    """How often the truth lies in the likeliest part of a range, and in each named class."""
    levels, covered = np.array([0.5, 0.9]), []
    said, came = [], []
    for case in cases:
        likely = case.likely(MODEL)
        chances = likely.chances(case.seen)
        own = chances[case.pair]
        above, alike = chances[chances > own].sum(), chances[chances == own].sum()
        covered.append(((levels - above) / alike).clip(0, 1))
        start = np.array([[*case.down, likely.door]])
        true = CLASSES_OF[case.game][class_numbers(case.game, start >> 2, start & 3)[0]]
        for name, chance in likely.classes(case.seen).items():
            said.append(chance)
            came.append(name == true)
    half, most = np.mean(covered, axis=0)
    bins = np.digitize(said, [0.1, 0.3, 0.5])
    classes = ", ".join(
        f"{np.mean(said, where=bins == n):.0%} came {np.mean(came, where=bins == n):.0%}"
        for n in np.unique(bins)
    )
    return f"likeliest 50% and 90% hold {half:.0%} and {most:.0%}; classes said at {classes}"


def report(title: str, cases: Sequence[Case]) -> None:
    third = [case for case in cases if case.street == FIRST_STREET]
    later = [case for case in cases if case.street > FIRST_STREET]
    print(f"{title}: {len(third):,} plays on third street and {len(later):,} later streets")
    for game in ("", *EQUITY_GAMES):
        if some := [case for case in third if case.game == game or not game]:
            print(
                f"  third, {game or 'all'} ({len(some):,}):",
                gain(some, (c.bits(MODEL) for c in some)),
            )
    if third and later:
        flat = MODEL._replace(narrowing=0)
        print("  later, all:", gain(later, (c.bits(MODEL) for c in later)))
        print("  of which narrowing:", gain(later, (c.bits(MODEL) - c.bits(flat) for c in later)))
        print("  third:", calibration(third))
        print("  later:", calibration(later))


def fitted(cases: Sequence[Case], model: Model, names: Iterable[str], step: float) -> Model:
    """Move each constant a step at a time, for as long as that predicts better."""
    is_better, best = True, np.mean([case.bits(model) for case in cases])
    while is_better:
        is_better = False
        for name in names:
            for change in (step, -step):
                value = round(getattr(model, name) + change, 2)
                if name in SLOPES or 0 < value < 1:
                    other = model._replace(**{name: value})
                    if (score := np.mean([case.bits(other) for case in cases])) > best:
                        model, best, is_better = other, score, True
    return model


@click.command()
@click.argument("folder", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--hands", default=3_000, show_default=True)
@click.option("--fit", is_flag=True, help="Print the model's constants instead.")
def main(folder: Path | None, hands: int, fit: bool) -> None:
    if fit:
        cases = simulated(hands, make_players(PLAYERS, Random(0)), Random(0))
        unshrunk = MODEL._replace(narrowing=1)
        model = fitted(
            [case for case in cases if case.street == FIRST_STREET], unshrunk, OF_THIRD, 0.1
        )
        print(
            fitted(
                [case for case in cases if case.street > FIRST_STREET][:2_000], model, SLOPES, 0.5
            )
        )
        return
    random = Random(1)
    report("Simulated strangers", simulated(hands, strangers(random), random))
    if folder:
        shown, recorded, hidden = real(folder)
        report(f"Real cards that were shown ({hidden:,} more plays stayed hidden)", shown)
        report("Real cards on record whatever the outcome", recorded)


if __name__ == "__main__":
    main()

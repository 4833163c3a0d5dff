"""Decisions to measure on, from the engine's own play among flawed versions of itself."""

from collections.abc import Iterator, Mapping
from random import Random

from histools.core.cards import DECK, Cards
from histools.core.model import Stakes
from histools.engine.position import position_of
from histools.engine.styles import FIELD
from histools.engine.valuation import Analysis
from histools.practice.record import Record
from histools.rules.houses import HOUSES
from histools.rules.observation import Observation, Setup
from histools.rules.pots import NO_RAKE, Rake
from histools.rules.table import Table


def new_table(game: str, seats: int, random: Random, rake: Rake = NO_RAKE) -> Table:
    stakes = Stakes(100, 200, random.choice([10, 15, 25]), random.choice([25, 30, 50]))
    stacks = [random.randint(600, 8_000) for _ in range(seats)]
    return Table(Setup.of(game, stakes, HOUSES["pokerstars"], stacks, rake))


def table_at(seen: Observation, hands: Mapping[int, Cards] | None = None) -> Table:
    """To play on from a decision. ``hands`` gives cards that were hidden."""
    known = {**(hands or {}), seen.player: seen.cards}
    cards = tuple(known.get(player) or seen.shown(player) for player in range(len(seen.boards)))
    return Record(seen.setup, (), "", cards, seen.moves, seen.community, seen.player).table()


def decisions(game: str, seed: int, most_seats: int = 8) -> Iterator[Observation]:
    random = Random(f"{game}/{seed}")
    while True:
        seats, rake = random.randint(2, most_seats), random.choice([NO_RAKE, Rake(450, 100)])
        table, deck = new_table(game, seats, random, rake), random.sample(DECK, len(DECK))
        styles = random.choices(range(len(FIELD)), FIELD.tolist(), k=seats)
        table.deal_from(deck)
        while not table.is_over:
            seen = table.observe()
            yield seen
            chances = Analysis(position_of(seen)).chances(styles[seen.player])
            table.apply(random.choices(list(chances), list(chances.values()))[0])
            table.deal_from(deck)

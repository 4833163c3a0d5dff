"""What review is worth, and how long it takes: python -m benchmarks.review worth|speed|corpus"""

from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

import histools
from benchmarks.review.players import FLAWS, SOUND, TABLES
from benchmarks.review.speed import measure as measure_speed
from benchmarks.review.truth import Figures
from benchmarks.review.worth import Sample, measure
from histools.core.model import MAIN_GAMES
from histools.dataset import view_of
from histools.engine.arena import STREETS
from histools.engine.network import Network, shipped
from histools.study.review import Listed, review

_NINETY_FIVE, _NOTHING = 1.96, 1e-3
_PLAYERS = FLAWS | {"sound": SOUND}


class _Cell(NamedTuple):
    table: str
    player: str
    game: str


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--decisions", default=150, help="For each flaw, table and game.")
@click.option("--player", "players", multiple=True, type=click.Choice(list(_PLAYERS)))
@click.option("--table", "tables", multiple=True, type=click.Choice(list(TABLES)))
@click.option("--weights", type=Path, help="A folder of other weights, for the players.")
@click.option("--true-cards", is_flag=True, help="Play on from the one true deal: far noisier.")
@click.option("--seed", default=0)
def worth(
    decisions: int,
    players: tuple[str, ...],
    tables: tuple[str, ...],
    weights: Path | None,
    true_cards: bool,
    seed: int,
) -> None:
    """In big bets per 100 hands, with 95% margins."""
    found: dict[_Cell, Sample] = {}

    def tell(title: str, **wanted: str) -> None:
        """Of all the flaws, unless a player is named."""
        cells = [c for c in found if wanted.items() <= c._asdict().items()]
        _tell(title, (found[c] for c in cells if "player" in wanted or c.player in FLAWS))

    for table, player in product(tables or TABLES, players or _PLAYERS):
        for game in MAIN_GAMES:
            network = Network.load(weights / f"{game}.npz") if weights else shipped(game)
            seats = _PLAYERS[player], TABLES[table]
            found[_Cell(table, player, game)] = measure(
                network, game, *seats, decisions, seed + len(found), true_cards=true_cards
            )
        tell(f"{player}, among {table}", table=table, player=player)
    for field, values in zip(_Cell._fields, zip(*found, strict=True), strict=True):
        print(f"By {field}:")
        for value in dict.fromkeys(values):
            tell(value, **{field: value})
    print("By street:")
    for street in STREETS:
        flawed = (sample for cell, sample in found.items() if cell.player in FLAWS)
        _tell(str(street), (Sample(*np.array(s)[:, s.street == street]) for s in flawed))
    tell("All flaws")


@main.command()
@click.option("--hands", default=1_000)
def speed(hands: int) -> None:
    """Whole commands, from start-up, on simulated hands in a store."""
    for doing, seconds, replayed in measure_speed(hands):
        print(f"{doing}, {hands:,} hands: {seconds:.1f} s, PokerKit's time for {replayed:,.0f}")


@main.command()
@click.argument("folder", type=Path)
@click.option("--top", default=30)
def corpus(folder: Path, top: int) -> None:
    """The share of the owners' decisions that is judged, and the costliest to read."""
    found = review(view_of(histools.load(folder)).narrowed(hero=True), None, Listed(top=top))
    for row in found.decisions.itertuples():
        print(f"{row.cost_bb:5.2f} {row.label} {row.game} {row.street} [{row.cards}] {row.why}")
    share = found.judged / found.count_of(Listed(every=True))
    print(found.summary, f"That is {share:.1%} of them.", *found.notes, sep="\n")


def _tell(name: str, samples: Iterable[Sample]) -> None:
    if not (parts := list(samples)):
        return
    _, loses, claimed, worth, flagged = np.hstack(parts) / len(parts)
    words = f"{name:<34} flags {flagged.sum():4.1f}, loses {_sum(loses)}, worth {_sum(worth)}"
    if abs(loses.sum()) > _NOTHING:
        words += f", wins back {_ratio(worth, loses)}, claims {_ratio(claimed, worth)} of its worth"
    else:
        words += f", claims {claimed.sum():.1f}"
    print(words, flush=True)


def _sum(parts: Figures) -> str:
    return f"{parts.sum():5.1f} ±{_NINETY_FIVE * parts.std() * np.sqrt(len(parts)):4.1f}"


def _ratio(above: Figures, below: Figures) -> str:
    ratio = above.sum() / below.sum()
    margin = _NINETY_FIVE * np.linalg.norm(above - ratio * below) / abs(below.sum())
    return f"{ratio:4.0%} ±{100 * margin:3.0f}"


if __name__ == "__main__":
    main()

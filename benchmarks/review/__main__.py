"""What review is worth, and how long it takes: python -m benchmarks.review worth|speed|corpus"""

from collections.abc import Iterable
from pathlib import Path

import click
import numpy as np

import histools
from benchmarks.review.players import FLAWS, SOUND, TABLES
from benchmarks.review.speed import measure as measure_speed
from benchmarks.review.truth import Figures
from benchmarks.review.worth import Sample, measure
from histools.dataset import view_of
from histools.engine.arena import ENGINE_GAMES, STREETS
from histools.engine.network import Network, shipped
from histools.study.review import Listed, review

_NINETY_FIVE = 1.96


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--decisions", default=150, help="For each flaw, table and game.")
@click.option("--table", "tables", multiple=True, type=click.Choice(list(TABLES)))
@click.option("--weights", type=Path, help="A folder of other weights, for the players.")
@click.option("--true-cards", is_flag=True, help="Play on from the one true deal: far noisier.")
@click.option("--seed", default=0)
def worth(
    decisions: int, tables: tuple[str, ...], weights: Path | None, true_cards: bool, seed: int
) -> None:
    """In big bets per 100 hands, with 95% margins."""
    networks = {
        game: Network.load(weights / f"{game}.npz") if weights else shipped(game)
        for game in ENGINE_GAMES
    }
    found: dict[tuple[str, str, str], Sample] = {}
    for table in tables or TABLES:
        for name, flaw in {**FLAWS, "sound": SOUND}.items():
            for game, network in networks.items():
                sample = measure(
                    network,
                    game,
                    flaw,
                    TABLES[table],
                    decisions,
                    seed + len(found),
                    true_cards=true_cards,
                )
                found[table, name, game] = sample
            _tell(f"{name}, among {table}", (found[table, name, game] for game in networks))
        _tell(
            f"ALL FLAWS, among {table}",
            (s for k, s in found.items() if k[0] == table and k[1] in FLAWS),
        )
    for name in (*FLAWS, "sound"):
        _tell(f"{name}, at all tables", (s for key, s in found.items() if key[1] == name))
    flawed = {key: sample for key, sample in found.items() if key[1] in FLAWS}
    for game in ENGINE_GAMES:
        _tell(f"all flaws in {game}", (s for key, s in flawed.items() if key[2] == game))
    for street in STREETS:
        parts = (Sample(*np.array(s)[:, s.street == street]) for s in flawed.values())
        _tell(f"all flaws on street {street}", parts)
    _tell("ALL FLAWS, at all tables", flawed.values())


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
    parts = list(samples)
    _, loses, claimed, worth, flagged = np.hstack(parts) / len(parts)
    words = f"{name:<34} flags {flagged.sum():4.1f}, loses {_sum(loses)}, worth {_sum(worth)}"
    if loses.any():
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

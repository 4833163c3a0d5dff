"""What review is worth, and how long it takes: python -m benchmarks.review worth|speed|corpus"""

import pickle
from itertools import product
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray

import histools
from benchmarks.margins import margin_of
from benchmarks.review.players import FLAWS, SOUND, TABLES, Networks, weights_argument
from benchmarks.review.speed import measure as measure_speed
from benchmarks.review.truth import Figures
from benchmarks.review.worth import sample_of, trial_of
from histools.core.model import MAIN_GAMES
from histools.dataset import view_of
from histools.odds.means import Z_95
from histools.study.review import Listed, review

_NOTHING = 1e-3
_Names = NDArray[np.str_]


@click.group()
def main() -> None:
    pass


@main.command()
@weights_argument
@click.option("--decisions", default=1_500, help="For each table and game.")
@click.option("--seed", default=0)
@click.option("--keep", type=Path, help="Keep the true values in this folder, for the next run.")
def worth(networks: Networks, decisions: int, seed: int, keep: Path | None) -> None:
    """In big bets per 100 hands, with 95% margins. WEIGHTS is a folder, for the players."""
    parts, tables, games, streets = [], [], [], []
    for number, (table, game) in enumerate(product(TABLES, MAIN_GAMES)):
        kept = keep and keep / f"{table}-{game}-{decisions}-{seed}.pickle"
        if kept and kept.exists():
            trial = pickle.loads(kept.read_bytes())
        else:
            network, players = networks[game], [*FLAWS.values(), SOUND]
            trial = trial_of(network, game, players, TABLES[table], decisions, 9 * seed + number)
            if kept:
                kept.write_bytes(pickle.dumps(trial))
        parts.append(sample_of(trial))
        tables += [table] * decisions
        games += [game] * decisions
        streets += [str(seen.street) for seen in trial.seen]
    _tell_all(np.concatenate(parts, axis=-1) / len(parts), *map(np.array, (tables, games, streets)))


def _tell_all(figures: Figures, tables: _Names, games: _Names, streets: _Names) -> None:
    """``figures`` is by figure, player and decision."""
    flawed = figures[:, :-1].mean(axis=1)
    players = zip([*FLAWS, "sound"], figures.swapaxes(0, 1), strict=True)
    for player, own in [*players, ("all flaws", flawed)]:
        _tell(player, own)
        for table in TABLES:
            _tell(f"  among {table}", len(TABLES) * own[:, tables == table])
    for game in MAIN_GAMES:
        _tell(f"  in {game}", len(MAIN_GAMES) * flawed[:, games == game])
    for street in np.unique(streets):
        _tell(f"  on street {street}", flawed[:, streets == street])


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


def _tell(name: str, figures: Figures) -> None:
    loses, claimed, worth, flagged = figures
    words = f"{name:<16} flags {flagged.sum():4.1f}, loses {_sum(loses)}, worth {_sum(worth)}"
    if abs(loses.sum()) > _NOTHING:
        words += f", wins back {_ratio(worth, loses)}, claims {_ratio(claimed, worth)} of its worth"
    else:
        words += f", claims {claimed.sum():.1f}"
    print(words, flush=True)


def _sum(parts: Figures) -> str:
    return f"{parts.sum():5.1f} ±{margin_of(parts) * len(parts):4.1f}"


def _ratio(above: Figures, below: Figures) -> str:
    ratio = above.sum() / below.sum()
    margin = Z_95 * np.linalg.norm(above - ratio * below) / abs(below.sum())
    return f"{ratio:4.0%} ±{100 * margin:3.0f}"


if __name__ == "__main__":
    main()

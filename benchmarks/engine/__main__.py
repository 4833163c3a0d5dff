"""python -m benchmarks.engine COMMAND. See also ``training.best_response``."""

import time
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

import click
import numpy as np

import histools
from benchmarks.engine.last_street import counted_values, some_holdings
from benchmarks.engine.matches import against_style, against_weights
from benchmarks.engine.positions import decisions
from benchmarks.engine.ranges import scores
from benchmarks.margins import per_100
from histools.core.model import MAIN_GAMES
from histools.engine.arena import SEVENTH, STREETS
from histools.engine.network import Network
from histools.engine.position import position_of, positions_of
from histools.engine.valuation import Analysis, rolled_out, valuations
from histools.rules.observation import AGGRESSIVE, Observation
from histools.simulate.players import STYLES

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEAR_BEST = 0.1

games = click.option("--game", "games", multiple=True, default=MAIN_GAMES)


@click.group()
def main() -> None:
    """Winnings are in big bets per 100 hands, with a 95% margin."""


@main.command()
@games
@click.option("--hands", default=4_000, show_default=True)
def styles(games: tuple[str, ...], hands: int) -> None:
    """Against each of the simulator's styles, half of the hands heads-up and half six-handed."""
    for game in games:
        for name, style in STYLES.items():
            nets = [against_style(game, style, seats, hands // 2) for seats in (2, 6)]
            print(game, name, per_100(np.concatenate(nets)), flush=True)


@main.command()
@click.argument("game", type=click.Choice(MAIN_GAMES))
@click.argument("weights", nargs=-1, type=_FILE)
@click.option("--hands", default=30_000, show_default=True)
def versus(game: str, weights: tuple[Path, ...], hands: int) -> None:
    """Against other weights, at tables of two, three and six."""
    for path in weights:
        other = Network.load(path)
        nets = [against_weights(game, other, seats, hands // 3) for seats in (2, 3, 6)]
        print(game, per_100(np.concatenate(nets)), "against", other.recipe, flush=True)


@main.command()
@games
@click.option("--each", default=40, show_default=True, help="Decisions on each street.")
@click.option("--deals", default=3_000, show_default=True)
def values(games: tuple[str, ...], each: int, deals: int) -> None:
    """The quick look's error as a share of the scale, and the advice against long roll-outs."""
    for game in games:
        for street, positions in _by_street(game, each).items():
            squares, shortfalls, inside, lost = [], [], [], []
            for seen in positions:
                analysis = Analysis(position_of(seen))
                quick, truth = (
                    analysis.quick_look(),
                    rolled_out(game, [analysis.deals(deals, seed=1)])[0],
                )
                scale = 1 + seen.pot / seen.setup.stakes.big
                squares.append(
                    (np.square(quick.means - truth.means) - truth.errors**2)[:2] / scale**2
                )
                if seen.to_call:
                    shortfalls.append((truth.means[1] - quick.means[1]) / scale)
                valuation, true = analysis.valuation(), analysis.told(truth)
                pairs = [
                    p for p in zip(valuation.choices, true.choices, strict=True) if p[1].margin
                ]
                inside += [abs(a.value - b.value) <= np.hypot(a.margin, b.margin) for a, b in pairs]
                taken = true.choices[valuation.choices.index(valuation.best)]
                lost.append(true.best.value - taken.value)
            call, gain = np.sqrt(np.mean(squares, axis=0).clip(0))
            print(
                f"{game} {street}: quick look off by {call:.3f} for a call and {gain:.3f} for a "
                f"raise, and short by {np.mean(shortfalls):+.3f} for raising a bet; "
                f"{np.mean(inside):.0%} of values within their margins; "
                f"the best action gives up {np.mean(lost):.3f} big bets",
                flush=True,
            )


def _by_street(game: str, each: int) -> dict[int, list[Observation]]:
    found: dict[int, list[Observation]] = defaultdict(list)
    random = Random(0)
    for seen in decisions(game, 0):
        may_raise = seen.legal[-1].kind in AGGRESSIVE
        if may_raise and len(found[seen.street]) < each and random.random() < seen.street**2 / 50:
            found[seen.street].append(seen)
        if all(len(found[street]) == each for street in STREETS):
            break
    return dict(sorted(found.items()))


@main.command("last-street")
@games
@click.option("--positions", default=20, show_default=True)
def last_street(games: tuple[str, ...], positions: int) -> None:
    """Heads-up seventh streets against an independent count, for ranges of 20 holdings."""
    for game in games:
        random, misses = Random(game), []
        for seen in islice(_last_streets(game), positions):
            listed = some_holdings(seen, 20, random)
            truth = counted_values(seen, listed)
            choices = (
                Analysis(position_of(seen), dict.fromkeys(seen.rivals, listed)).valuation().choices
            )
            misses += [abs(choice.value - truth[choice.action]) for choice in choices]
        print(f"{game}: {len(misses)} values, the furthest off by {max(misses):.3f} big bets")


def _last_streets(game: str) -> Iterator[Observation]:
    return (s for s in decisions(game, 1, 3) if s.street == SEVENTH and len(s.rivals) == 1)


@main.command()
@games
@click.option("--positions", default=400, show_default=True)
def speed(games: tuple[str, ...], positions: int) -> None:
    """CPU time for a decision, over all the decisions of hands at tables of two to eight."""
    for game in games:
        observations = list(islice(decisions(game, 2), positions))
        started = time.process_time()
        found = positions_of(observations)
        valued = valuations([Analysis(each) for each in found if not isinstance(each, str)])
        mean, alone = (time.process_time() - started) / len(valued), []
        for seen in observations[::10]:
            started = time.process_time()
            Analysis(position_of(seen)).valuation()
            alone.append(time.process_time() - started)
        print(
            f"{game}: {1_000 * mean:.1f} ms each, at most {1_000 * max(alone):.0f} ms alone;",
            dict(Counter(valuation.method for valuation in valued)),
        )


@main.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
def ranges(folder: Path) -> None:
    """How well ranges predict the down cards of the real hands in FOLDER."""
    print(*scores(folder), sep="\n")


@main.command()
@click.argument("file", type=_FILE)
def book(file: Path) -> None:
    """PHH positions whose ``_sound`` lists actions, of which one should be best or nearly."""
    tables, right = tomllib.loads(file.read_text(encoding="utf-8")).values(), 0
    for table, advice in zip(tables, histools.advise(file), strict=True):
        words = " ".join(table["_sound"]).replace("bet", "bet complete").split()
        best = max(option.value_bb for option in advice.options)
        sound = max(option.value_bb for option in advice.options if option.action in words)
        right += sound >= best - _NEAR_BEST
        if sound < best:
            print(f"{advice.hand_id}: {advice.best} is better by {best - sound:.2f}")
    print(f"{right} of {len(tables)} right")


if __name__ == "__main__":
    main()

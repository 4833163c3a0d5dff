"""python -m benchmarks.coaching ranks|styles|habits|luck"""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import add
from pathlib import Path
from random import Random

import click
import numpy as np
from xxhash import xxh32_intdigest

import histools
from benchmarks.coaching.leaks import LEAKS, ORDINARY
from benchmarks.coaching.pool import Pool, histories
from benchmarks.coaching.standings import Standing, agreement
from benchmarks.coaching.styles import FIELDS, standings_among
from benchmarks.engine.positions import new_table
from benchmarks.margins import per_100
from benchmarks.review.hands import SEATS, play
from benchmarks.review.players import FLAWS, SOUND, TABLES, Flaw, Networks, seated, weights_argument
from histools.core.model import MAIN_GAMES
from histools.engine.arena import Arena, shuffled_decks
from histools.engine.luck import card_luck
from histools.engine.position import terms_of
from histools.engine.strategies import draws_for, play_out
from histools.query.groups import Groups
from histools.referee.observations import last_deal
from histools.referee.replay import replay
from histools.simulate.sittings import simulate
from histools.study.coaching.error_rates import error_sums, with_rates
from histools.study.coaching.habits import habits as find_habits

_TRIAL_HANDS = 2_000
_TABLES = {"ordinary": ORDINARY, **TABLES}
_store = click.option("--store", type=Path, help="Keep the judged hands here, for the next run.")


@click.group()
def main() -> None:
    pass


def _pool(
    networks: Networks, store: Path | None, deals: int, tables: list[Flaw], seed: int
) -> Pool:
    scratch = click.get_current_context().with_resource(tempfile.TemporaryDirectory())
    return Pool(store or Path(scratch) / "store", deals, networks, tables, seed)


@main.command()
@weights_argument
@click.option("--deals", default=400, help="Judged, for each player, game and seed.")
@click.option("--played", default=8_000, help="For the true win rate, for each player and game.")
@click.option("--seed", "seeds", default=[0], multiple=True, help="Several are added up.")
@_store
def ranks(
    networks: Networks, deals: int, played: int, seeds: tuple[int, ...], store: Path | None
) -> None:
    """Error rates beside true losses, in big bets per 100 hands, at each kind of table in turn."""
    players = {"sound": SOUND, "ordinary": ORDINARY}
    for name, flaw in FLAWS.items():
        halved = [lapse._replace(share=lapse.share / 2) for lapse in flaw.lapses]
        players |= {f"{name}, a little": Flaw(halved), name: flaw}
    pools = [
        _pool(networks, store and store / str(seed), deals, [*_TABLES.values()], seed)
        for seed in seeds
    ]
    turns = {table: slice(turn, None, len(_TABLES)) for turn, table in enumerate(_TABLES)}
    standings, of_sound = defaultdict(list), _nets(networks, SOUND, played)
    for name, flaw in players.items():
        numbers = {pool: np.array([*pool.play(flaw).values()]) for pool in pools}
        nets = _nets(networks, flaw, played)
        for table, turn in {"all": slice(None), **turns}.items():
            views = (pool.judged(own[:, turn].ravel().tolist()) for pool, own in numbers.items())
            sums = reduce(add, (error_sums(view, Groups(None)) for view in views))
            losses = (of_sound - nets)[:, turn].ravel()
            standings[table].append(standing := Standing(name, with_rates(sums).iloc[0], losses))
            label = name if table == "all" else f"  among {table}"
            print(f"{label:<26} {standing}", flush=True)
    for table, own in standings.items():
        print(f"{table:<10}{agreement(own)}")


def _nets(networks: Networks, hero: Flaw, hands: int) -> np.ndarray:
    """By game and deal. Every player gets the same deals and the same draws."""
    nets = []
    for game in MAIN_GAMES:
        random, chance = Random(game), np.random.default_rng(1)
        sizes = random.choices(SEATS, k=hands)
        terms = terms_of([new_table(game, size, random).setup for size in sizes])
        arena = Arena.deal(game, terms, shuffled_decks(hands, chance))
        strategy = seated(networks[game], [hero], [*_TABLES.values()])
        nets.append(play_out(arena, strategy, draws_for(arena, chance))[0])
    return np.array(nets)


@main.command()
@click.argument("opponents", type=click.Choice([*FIELDS]))
@click.option("--deals", default=2_000, help="Judged, for each player and game.")
@click.option("--played", default=40_000, help="For the true win rate, for each player and game.")
def styles(opponents: str, deals: int, played: int) -> None:
    """The same as ranks for the simulator's styles, among the engine or among each other."""
    standings = []
    for standing in standings_among(FIELDS[opponents], deals, played):
        standings.append(standing)
        print(f"{standing.name:<10}{standing}", flush=True)
    print(agreement(standings))


@main.command()
@weights_argument
@click.option("--trials", default=3, help="For each leak, on hands of their own.")
@click.option("--seed", default=0)
@_store
def habits(networks: Networks, trials: int, seed: int, store: Path | None) -> None:
    """Whether the top habit of 2,000 hands, of the three games in turn, is the planted leak."""
    pool = _pool(networks, store, -(-trials * _TRIAL_HANDS // len(MAIN_GAMES)), [ORDINARY], seed)
    ordinary, named = pool.play(ORDINARY), 0
    for name, leak in LEAKS.items():
        by_game = ordinary | pool.play(leak.flaw, leak.games)
        numbers = [number for deal in zip(*by_game.values(), strict=True) for number in deal]
        print(name)
        for start in range(0, trials * _TRIAL_HANDS, _TRIAL_HANDS):
            top = find_habits(pool.judged(numbers[start : start + _TRIAL_HANDS])).found[0]
            named += (is_named := leak.is_named_by(top))
            print(
                f"  {'yes' if is_named else 'NO '} {top.cost_per_100:4.1f} {top.name}", flush=True
            )
    print(f"named in {named} of {trials * len(LEAKS)} trials")


@main.command()
@weights_argument
@click.option("--hands", default=3_000, help="For each game and kind of table.")
def luck(networks: Networks, hands: int) -> None:
    """Its mean in big bets per 100 hands, and the share of the variance that it removes."""
    every = []
    for game in MAIN_GAMES:
        for table, text in _tables(networks, game, hands):
            replays = list(map(replay, histools.parse(text=text)))
            began = time.process_time()
            deals = [last_deal(each, min(each.holes_dealt)) for each in replays]
            lucks = [sum(each or ()) for each in card_luck(list(filter(None, deals)))]
            each_ms = 1000 * (time.process_time() - began) / hands
            nets = [each.net(*each.holes_dealt) / each.hand.stakes.big for each in replays]
            every.append(np.array([nets, lucks]))
            print(
                f"{game:<6}{table:<16}{_of_luck(*every[-1])}, {each_ms:.1f} ms a hand", flush=True
            )
    print(f"{'all':<22}{_of_luck(*np.hstack(every))}")


def _tables(networks: Networks, game: str, hands: int) -> Iterator[tuple[str, str]]:
    yield "rules of thumb", "".join(sitting.text for sitting in simulate(hands, 1, game))
    for name, others in {"ordinary": ORDINARY, "loose": TABLES["loose"]}.items():
        seed = xxh32_intdigest(f"{game}/{name}".encode())
        played = play(game, seated(networks[game], [ORDINARY], [others]), hands, seed)
        yield name, histories(map(played.finished, range(hands)))


def _of_luck(nets: np.ndarray, lucks: np.ndarray) -> str:
    return f"mean {per_100(lucks)}, removes {1 - (nets - lucks).var() / nets.var():.0%}"


if __name__ == "__main__":
    main()

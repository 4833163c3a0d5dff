"""The audit: its false alarms in honest games, the hands it needs for each fault, its speed."""

import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import click

import histools
from benchmarks import faults
from benchmarks.memory import peak_megabytes
from histools.audit import Audit, AuditFinding
from histools.rules.observation import Observation
from histools.simulate.dealer import Dealer
from histools.simulate.players import HERO, STYLES, Choice, Player, Style, make_players
from histools.simulate.sittings import simulate

# How many honest games there are of each length, in every 200.
HONEST_GAMES = {500: 140, 1_500: 48, 5_000: 10, 15_000: 2}
CLUB = 8
EXTREMES = [
    Style(0.0, 0.0, 0.0, 0.9),
    Style(0.0, 0.0, 2.0, 0.0),
    Style(0.7, 0.7, 0.8, 0.0),
    Style(0.1, 0.8, 0.5, 0.6),
]


class MoodyDealer(Dealer):
    """Honest players whose mood changes with the sitting, and who bet less into the tight."""

    def decide(self, seen: Observation, feel: float) -> Choice:
        player = seen.player
        mood = Random(f"{self.names[player]}{[number for number, _ in self.seats]}{self.names}")
        respect = max(self.seats[rival][1].style.enters for rival in seen.rivals)
        feel += mood.uniform(-0.15, 0.15) - 0.3 * (respect - 0.4)
        return super().decide(seen, feel)


def unequal_players(random: Random) -> list[Player]:
    """A small club, so that each pair meets often, with styles from the usual to the absurd."""
    odd = [Style(*(random.uniform(0, top) for top in (0.7, 0.7, 0.9, 0.5))) for _ in range(4)]
    styles = [*STYLES.values(), *EXTREMES, *odd]
    club = [HERO, *make_players(random.choice((2, 3, 5, 7, 7, 11)), random)]
    return [player._replace(style=random.choice(styles)) for player in club]


def hands_of(
    count: int, seed: int, players: list[Player], dealer: Callable[..., Dealer]
) -> Iterator[str]:
    for sitting in simulate(count, seed, players=players, dealer=dealer):
        yield from sitting.hands


def audit_of(hands: list[str]) -> Audit:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hands.txt")
        path.write_text("\n\n\n".join(hands), encoding="utf-8")
        return histools.load(path).audit()


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--games", default=200)
@click.option("--seed", default=0)
def honest(games: int, seed: int) -> None:
    """Count the games with a finding, where nobody cheats. Every other game has moody players."""
    lengths = [length for length, count in HONEST_GAMES.items() for _ in range(count)]
    seen: Counter[str] = Counter()
    for game in range(games):
        length, own_seed = lengths[game * len(lengths) // games], seed + game
        players, dealer = unequal_players(Random(own_seed)), (Dealer, MoodyDealer)[game % 2]
        result = audit_of(list(hands_of(length, own_seed, players, dealer)))
        kinds = {
            "statistical warning" if finding.p_value else f"{finding.code} {finding.severity}"
            for finding in result.findings
        }
        seen.update([*kinds, f"luck {result.luck[0].verdict}"])
        for finding in result.findings:
            click.echo(f"game {game}, {length:,} hands: {finding.code}: {finding.message}")
    for kind in sorted({"statistical warning", "audit/stack-break error", *seen}):
        click.echo(f"{seen[kind]:>4} of {games} games: {kind}")


class Planted(NamedTuple):
    # From the names of two players.
    fault: Callable[[str, str], faults.Fault]
    # Whether a finding is the right one, given those names.
    is_found: Callable[[AuditFinding, str, str], bool]
    lengths: tuple[int, ...]


def _says(code: str, words: str = "") -> Callable[[AuditFinding, str, str], bool]:
    return lambda finding, *_: finding.code == f"audit/{code}" and words in finding.message


PLANTED = {
    "stack": Planted(lambda *_: faults.StackChanged(2), _says("stack-break"), (2, 100)),
    "deck": Planted(lambda *_: faults.DeckReused(2), _says("repeated-deal"), (2, 500)),
    "card": Planted(
        lambda *_: faults.CardShort("7d"), _says("uneven-deal", "the 7d"), (50, 75, 100, 150, 200)
    ),
    "seat": Planted(
        lambda *_: faults.FavouredSeat(3, 0.2),
        _says("uneven-deal", "seat 3"),
        (100, 200, 300, 500, 750, 1_000),
    ),
    "soft": Planted(
        faults.SoftPair,
        lambda f, *pair: f.code == "audit/soft-play" and set(f.players) == set(pair),
        (1_000, 1_500, 2_000, 3_000, 4_500),
    ),
    "dump": Planted(
        lambda giver, taker: faults.Dump(giver, taker, 0.3),
        lambda f, *pair: f.code == "audit/chip-dumping" and f.players == pair,
        (500, 1_000, 1_500, 2_000, 3_000, 4_500),
    ),
}


@main.command()
@click.argument("names", nargs=-1, type=click.Choice(list(PLANTED)))
@click.option("--runs", default=20)
@click.option("--seed", default=0)
def power(names: tuple[str, ...], runs: int, seed: int) -> None:
    """Plant each fault in a club of eight, and deal on until nine runs in ten find it."""
    for name in names or PLANTED:
        planted, games = PLANTED[name], []
        for run in range(seed, seed + runs):
            random = Random(run)
            club = [HERO, *make_players(CLUB - 1, random)]
            pair = [player.name for player in random.sample(club, 2)]
            dealer = faults.Crooked(planted.fault(*pair))
            games.append((pair, hands_of(planted.lengths[-1], run, club, dealer), list[str]()))
        for length in planted.lengths:
            found = wronged = 0
            for pair, to_come, dealt in games:
                dealt += islice(to_come, length - len(dealt))
                findings = audit_of(dealt).findings
                found += any(planted.is_found(finding, *pair) for finding in findings)
                of_pairs = (
                    f for f in findings if f.code in ("audit/soft-play", "audit/chip-dumping")
                )
                wronged += any(set(finding.players) != set(pair) for finding in of_pairs)
            click.echo(
                f"{name}, {length:,} hands: found in {found} of {runs}; "
                f"an innocent pair named in {wronged}"
            )
            # A fault in one hand gets no easier to find among more.
            if found >= 0.9 * runs and name not in ("stack", "deck"):
                break


@main.command()
@click.argument("store", type=click.Path(exists=True, file_okay=False))
def speed(store: str) -> None:
    """The CPU time and memory of one audit of a store. Needs Linux or macOS."""
    command = [sys.executable, "-m", "histools", "audit", "--store", store]
    _, _, usage = os.wait4(subprocess.Popen(command).pid, 0)
    megabytes = peak_megabytes(usage.ru_maxrss)
    click.echo(f"{usage.ru_utime + usage.ru_stime:.1f} CPU seconds, {megabytes:,.0f} MB")


if __name__ == "__main__":
    main()

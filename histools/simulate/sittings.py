"""Sittings at simulated tables, one file each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

from histools.core.files import replacing
from histools.core.model import MAIN_GAMES, Stakes
from histools.core.progress import Progress
from histools.simulate.dealer import Dealer
from histools.simulate.players import HERO, Player, make_players
from histools.simulate.transcript import Heading, transcript

# Longer runs climb to more of these.
_STAKES = [
    Stakes(small, 2 * small, ante, bring_in)
    for small, ante, bring_in in (
        *((100, 10, 50), (200, 25, 100), (50, 5, 25), (25, 5, 10), (500, 50, 200), (10, 2, 5)),
        *((1000, 100, 300), (4, 1, 2), (300, 25, 100), (3000, 500, 1000), (10000, 2000, 3000)),
    )
]
_FIRST_DAY = datetime(2025, 1, 6, 19, 0)


class Sitting(NamedTuple):
    file_name: str
    hands: list[str]

    @property
    def text(self) -> str:
        return "".join(hand + "\n\n\n" for hand in self.hands)


def simulate(
    hands: int,
    seed: int = 0,
    game: str | None = None,
    players: Sequence[Player] = (),
    dealer: Callable[..., Dealer] = Dealer,
) -> Iterator[Sitting]:
    """The same arguments always give the same hands. Larger runs meet more players."""
    random = Random(f"{seed}/{game}/{hands}")
    pool = list(players) or [HERO, *make_players(min(11 + hands // 400, 5000), random)]
    levels = _STAKES[: 2 + hands // 2000]
    # Runs get number ranges of their own, so that they can share a store.
    number = random.randrange(10**6, 10**7) * 10**8
    # Sittings come closer together in long runs, which stay within a few years.
    pause = timedelta(hours=max(min(200_000 / hands, 96), 2.5))
    for index in range(hands):
        count = min(random.randint(35, 90), hands)
        name = game or MAIN_GAMES[index % len(MAIN_GAMES)]
        start = _FIRST_DAY + index * pause + timedelta(minutes=random.randrange(30))
        table = f"Simulated {seed}-{index + 1}"
        size = min(random.choice((2, 4, 5, 6, 6, 7, 7, 8, 8, 8)), len(pool))
        # The first player of the pool sits at every table.
        seated = [pool[0], *random.sample(pool[1:], size - 1)]
        texts = _play(
            name,
            random.choice(levels),
            table,
            seated,
            range(number, number + count),
            start,
            random,
            dealer,
        )
        yield Sitting(f"simulated-{seed}-{index + 1:05}-{name}.txt", list(texts))
        number, hands = number + count, hands - count
        if not hands:
            return


def save(
    sittings: Iterable[Sitting], folder: Path, progress: Progress = lambda _: None
) -> list[Path]:
    """A file for each, all or none."""
    files = []
    with replacing(folder) as stage:
        for sitting in sittings:
            (stage / sitting.file_name).write_text(sitting.text, encoding="utf-8", newline="\n")
            files.append(folder / sitting.file_name)
            progress(len(sitting.hands))
    return files


def _play(
    game: str,
    stakes: Stakes,
    table: str,
    players: list[Player],
    numbers: range,
    time: datetime,
    random: Random,
    dealer: Callable[..., Dealer],
) -> Iterator[str]:
    seats = sorted(zip(random.sample(range(1, 9), len(players)), players, strict=True))
    stacks = [0] * len(seats)
    names = [(seat, player.name) for seat, player in seats]
    for number in numbers:
        for index, stack in enumerate(stacks):
            if not stack or (stack < 3 * stakes.big and random.random() < 0.2):
                stacks[index] = max(stack, random.randint(2 * stakes.big, 30 * stakes.big))
        time += timedelta(seconds=random.randint(35, 100))
        played = dealer(game, stakes, seats, stacks, random).play()
        yield transcript(Heading(number, time, table, names, HERO.name), *played)

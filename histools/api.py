"""The public functions, on which the commands are built too."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import partial
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from histools import tally_words
from histools.core.errors import HistoolsError, check_count
from histools.core.findings import VERDICTS, Finding, Verdict
from histools.core.model import GAME_NAMES, Hand
from histools.core.money import Money, decimal
from histools.core.progress import ProgressDisplay, no_display
from histools.formats.files.decoder import check_encoding
from histools.formats.files.guesses import IN_PYTHON, Guesses
from histools.formats.files.sources import find_sources
from histools.formats.pieces import Piece
from histools.formats.read import PassedOver, read_piece, split_source, split_text
from histools.ingest.chunks import nothing_found, replay_pieces
from histools.ingest.importer import Importer, Tally
from histools.ingest.loader import run_import, temporary_store, text_as_source
from histools.migrations.gate import up_to_date
from histools.referee.result import Replay
from histools.rules.house_file import find_house
from histools.rules.houses import House
from histools.store.store import Store

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from histools.dataset import Dataset
    from histools.study.advice import Advice

PathName = str | os.PathLike[str]
Paths = PathName | Iterable[PathName]
_Read = TypeVar("_Read")


class PlayerResult(NamedTuple):
    seat: int
    name: str
    net: Decimal


class OtherGame(NamedTuple):
    """A skipped hand's game. ``players`` is empty where their results are not read."""

    name: str | None
    mixed: bool
    players: tuple[PlayerResult, ...]


@dataclass(frozen=True, slots=True)
class Result:
    """The verdict on one hand. What a hand without a result does not tell is left empty."""

    file: str
    line: int
    site: str
    hand_id: str | None
    game: str | None
    verdict: Verdict
    pot: Decimal | None
    rake: Decimal | None
    players: tuple[PlayerResult, ...]
    findings: tuple[Finding, ...]
    # In UTC, or as printed and without a zone if that is not known.
    time: datetime | None = None
    currency: str | None = None
    tournament: bool = False
    tournament_id: str | None = None
    other_game: OtherGame | None = None


class Imported(NamedTuple):
    """How many hands an import met. Illegal ones are stored, so they are also new or duplicate."""

    new: int
    duplicate: int
    corrected: int
    illegal: int
    unreadable: int
    unfinished: int
    skipped: int
    summaries: int
    # What the command says beside the counts.
    notes: list[str]


def result_of(replayed: Replay) -> Result:
    hand = replayed.hand
    dealt_in = [] if replayed.unfinished else replayed.dealt_in
    read = bool(dealt_in)
    return Result(
        hand.file,
        hand.line,
        hand.site,
        hand.hand_id,
        hand.game,
        replayed.verdict,
        decimal(replayed.pot) if read else None,
        decimal(replayed.rake) if read else None,
        _player_results(hand, {player: replayed.net(player) for player in dealt_in}),
        tuple(replayed.findings),
        hand.time if hand.zone_known else hand.time and hand.time.replace(tzinfo=None),
        None if replayed.verdict == "unreadable" else hand.currency,
        hand.tournament,
        hand.tournament_id,
        OtherGame(hand.other_name, hand.mixed, _player_results(hand, hand.other_nets))
        if hand.other_game
        else None,
    )


def _player_results(hand: Hand, nets: dict[int, Money]) -> tuple[PlayerResult, ...]:
    seats = hand.seats
    return tuple(
        PlayerResult(seats[p].number, seats[p].name, decimal(nets[p])) for p in sorted(nets)
    )


def parse(
    paths: Paths = (), *, text: str | None = None, encoding: str | None = None
) -> Iterator[Hand]:
    """Every hand in the files, folders or archives, and then in ``text``, one at a time."""
    hands = (hand for piece in _pieces(paths, text, encoding) for hand in read_piece(piece))
    return _telling_of_guesses(hands, lambda hand: hand)


def validate(
    paths: Paths = (),
    *,
    text: str | None = None,
    rules: PathName | None = None,
    encoding: str | None = None,
) -> Iterator[Result]:
    """Judge every hand, by its own site's rules or by ``rules``: a house's name or a TOML file."""
    house = _house(rules)
    replays = replay_pieces(_pieces(paths, text, encoding), house)
    return (result_of(each) for each in _telling_of_guesses(replays, attrgetter("hand")))


def advise(
    paths: Paths = (),
    *,
    text: str | None = None,
    ranges: Mapping[str, str] | None = None,
    rake: str | None = None,
    rules: PathName | None = None,
    encoding: str | None = None,
) -> list["Advice"]:
    """What each action is worth, in typed or PHH hands that stop at a player's turn."""
    from histools.odds.ranges.patterns import parse_ranges
    from histools.study.advice import advice_on, check_opponents, parse_rake

    patterns, terms = parse_ranges(ranges), parse_rake(rake)
    replays = replay_pieces(_pieces(paths, text, encoding), _house(rules))
    advice = []
    for answer in advice_on(replays, patterns, terms):
        if isinstance(answer, HistoolsError):
            raise answer
        advice.append(answer)
    check_opponents(patterns, advice)
    return advice


def load(
    paths: Paths = (),
    *,
    text: str | None = None,
    rules: PathName | None = None,
    encoding: str | None = None,
    jobs: int | None = 1,
) -> "Dataset":
    """Read hand histories for study, and leave the store alone."""
    store = temporary_store()
    _import(store, paths, text, rules, encoding, jobs)
    return dataset_of(store)


def import_hands(
    paths: Paths = (),
    *,
    text: str | None = None,
    store: PathName | None = None,
    rules: PathName | None = None,
    encoding: str | None = None,
    jobs: int | None = 1,
) -> Imported:
    """Check hands and keep them in a store, by default the one that ``open_store`` opens."""
    tally = _import(_store(store), paths, text, rules, encoding, jobs)
    return Imported(
        tally.new,
        tally.duplicate,
        len(tally.corrected),
        **{name: tally.verdicts[name] for name in VERDICTS if name != "legal"},
        summaries=tally.summaries,
        notes=[*tally_words.faults(tally), *tally_words.changes(tally)],
    )


def _import(
    store: Store,
    paths: Paths,
    text: str | None,
    rules: PathName | None,
    encoding: str | None,
    jobs: int | None,
) -> Tally:
    check_count("jobs", jobs, least=1)
    importer = Importer(store, _house(rules), encoding and check_encoding(encoding))
    sources = [source for path in _listed(paths) for source in importer.register.find(path)]
    with text_as_source(importer, text) as given:
        run_import(importer, importer.changed(sources) + given, jobs)
    importer.require_hands()
    _warn(importer.tally.passed_over, depth=2)
    _warn_of_guesses(importer.tally.guesses, depth=2)
    return importer.tally


def export_hands(
    dataset: "Dataset",
    folder: PathName,
    format: str,
    *,
    anonymize: bool = False,
    notes: bool = False,
) -> list[Path]:
    """Write the hands as ``phh`` or ``text``, or their tables as ``csv`` or ``parquet``."""
    from histools.dataset import view_of, warn_of_gaps
    from histools.export.exporter import FORMS, export
    from histools.query.filters import known
    from histools.study.caveats import why_empty

    known(format, FORMS, "a format")
    view = warn_of_gaps(view_of(dataset))
    if view.is_empty():
        raise HistoolsError(str(why_empty(view)))
    exported = export(view, format, Path(_expanded(folder)), anonymize=anonymize, notes=notes)
    for sentence in exported.omissions():
        warnings.warn(sentence, stacklevel=2)
    return exported.files


def simulate_hands(
    hands: int,
    folder: PathName,
    *,
    seed: int = 0,
    game: str | None = None,
    engine: str | None = None,
    engine_opponents: str | None = None,
) -> list[Path]:
    """Deal legal sample hands into a folder. The same arguments always give the same files."""
    from histools.engine.opponent import EngineDealer
    from histools.engine.styles import STYLE_NAMES
    from histools.query.filters import known
    from histools.simulate import sittings

    check_count("hands", hands, least=1)
    known(game, GAME_NAMES, "a game")
    known(filter(None, [engine, engine_opponents]), STYLE_NAMES, "a style of the engine")
    dealer = partial(EngineDealer, hero=engine, others=engine_opponents)
    dealt = sittings.simulate(hands, seed, game, dealer=dealer)
    return sittings.save(dealt, Path(_expanded(folder)))


def open_store(folder: PathName | None = None) -> "Dataset":
    """The store in ``folder``, else in ``HISTOOLS_STORE``, else in the user's data folder."""
    store = _store(folder).require()
    store.log()
    return dataset_of(store)


def _store(folder: PathName | None) -> Store:
    return up_to_date(folder and _expanded(folder), partial(warnings.warn, stacklevel=5))


def dataset_of(store: Store, display: ProgressDisplay = no_display) -> "Dataset":
    from histools.dataset import Dataset, database_for
    from histools.query.view import View

    return Dataset(View(database_for(store, display)))


def chart(dataset: "Dataset", name: str) -> "Figure":
    """One of the report's charts, for one game and currency, and for one player or the hero."""
    from histools.dataset import view_of
    from histools.report.standalone import single_chart

    return single_chart(view_of(dataset), name)


def _pieces(paths: Paths, text: str | None, encoding: str | None) -> Iterator[Piece]:
    """A wrong path or encoding is raised at once, and not when the first hand is asked for."""
    sources = find_sources(_listed(paths))
    encoding = encoding and check_encoding(encoding)

    def pieces() -> Iterator[Piece]:
        in_files = (item for source in sources for item in split_source(source, encoding))
        passed_over, found = [], False
        for item in chain(in_files, () if text is None else split_text(text)):
            if isinstance(item, PassedOver):
                passed_over.append(item)
            else:
                found = True
                yield item
        if not found:
            raise nothing_found(passed_over)
        _warn(passed_over)

    return pieces()


def _telling_of_guesses(read: Iterable[_Read], hand_of: Callable[[_Read], Hand]) -> Iterator[_Read]:
    guesses = Guesses()
    for each in read:
        guesses.add_hand(hand_of(each))
        yield each
    _warn_of_guesses(guesses)


def _listed(paths: Paths) -> list[str]:
    return list(map(_expanded, [paths] if isinstance(paths, str | os.PathLike) else paths))


def _house(rules: PathName | None) -> House | None:
    return None if rules is None else find_house(_expanded(rules))


def _expanded(path: PathName) -> str:
    """No shell has done this for a script. A file whose name begins with ``~`` is that file."""
    name = os.fspath(path)
    is_at_home = name.startswith("~") and not os.path.lexists(name)
    return os.path.expanduser(name) if is_at_home else name  # noqa: PTH111 - Path would respell it


def _warn(passed_over: list[PassedOver], depth: int = 1) -> None:
    """``depth`` is how many of the package's calls lead here from the user's line."""
    for file in passed_over:
        if file.serious:
            warnings.warn(str(file), stacklevel=depth + 2)


def _warn_of_guesses(guesses: Guesses, depth: int = 1) -> None:
    if guesses.bear_on_names:
        warnings.warn(" ".join(guesses.sentences(IN_PYTHON)), UnicodeWarning, stacklevel=depth + 2)

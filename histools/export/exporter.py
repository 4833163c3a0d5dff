"""Exporting the chosen hands to a folder."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from histools.core.errors import HistoolsError
from histools.core.files import replacing
from histools.core.text import counted
from histools.export import leftovers
from histools.export.original import OriginalWriter, file_suffix
from histools.export.phh import obstacle, to_phh
from histools.export.spreadsheet import write_csv
from histools.present.forum import forum_text
from histools.present.wording import file_name
from histools.query.view import View
from histools.store.readings import label
from histools.study import annotations
from histools.tables.schema import distinct, only

FORMS = ("phh", "text", "csv", "parquet")
_HANDS_PER_FILE = 5_000
_MOST_HANDS_NAMED = 50
# The digest is a checksum of the names and cards, against which a name could be tried.
_TELLING = ("table_name", "time", "file", "digest", "message", "rules")
_NULLABLE = {pa.int8(): pd.Int8Dtype(), pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}


@dataclass
class Exported:
    hands: int = 0
    files: list[Path] = field(default_factory=list)
    # The numbers of the hands that were left out, by the reason.
    left_out: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def omissions(self) -> Iterator[str]:
        for reason, numbers in self.left_out.items():
            named = numbers[:_MOST_HANDS_NAMED] + ["..."] * (len(numbers) > _MOST_HANDS_NAMED)
            yield f"Left out {counted(len(numbers), 'hand')}, because {reason}: {', '.join(named)}"


class Aliases:
    """Numbers the players as they appear, so that nothing of a name can be recovered."""

    def __init__(self) -> None:
        self._given: dict[tuple[str, str], str] = {}

    def __call__(self, site: str, name: str) -> str:
        return self._given.setdefault((site, name), f"Player {len(self._given) + 1}")


def export(view: View, form: str, folder: Path, *, anonymize: bool, notes: bool) -> Exported:
    if anonymize and notes:
        raise HistoolsError("Notes name hands and players, so --notes cannot go with --anonymize.")
    aliases = Aliases() if anonymize else None
    with replacing(folder, outdated=leftovers.outdated(folder, form, notes=notes)) as stage:
        if form == "phh":
            result = _export_phh(view, stage, aliases)
        elif form == "text":
            result = _export_forum_text(view, stage) if anonymize else _export_original(view, stage)
        else:
            result = _export_tables(view, form, stage, aliases)
        if notes:
            _export_notes(view, "parquet" if form == "parquet" else "csv", stage)
        result.files = [folder / path.name for path in sorted(stage.iterdir())]
        leftovers.check(folder, result.files, form, anonymize=anonymize, notes=notes)
        _spare_histories(view, result.files)
    return result


def _spare_histories(view: View, targets: Sequence[Path]) -> None:
    read = view.store.sources()
    for path in (path for path in targets if path.exists() and str(path.resolve()) in read):
        raise HistoolsError(f"{path} is one of your histories; choose another folder with -o.")


def _export_phh(view: View, folder: Path, aliases: Aliases | None) -> Exported:
    result = Exported()
    with ExitStack() as files:
        for _, replay in view.replays():
            if reason := obstacle(replay):
                result.left_out[reason].append(replay.hand.hand_id or "")
                continue
            if result.hands % _HANDS_PER_FILE == 0:
                files.close()
                path = folder / f"hands-{result.hands // _HANDS_PER_FILE + 1:04}.phhs"
                file = files.enter_context(path.open("w", encoding="utf-8", newline="\n"))
            result.hands += 1
            file.write(to_phh(replay, str(result.hands), aliases) + "\n")
    return result


def _export_original(view: View, folder: Path) -> Exported:
    result = Exported()
    writers: dict[str, OriginalWriter] = {}
    with ExitStack() as files:
        for _, replay in view.replays():
            form = replay.hand.form
            if form not in writers:
                path = folder / f"hands-{form}.{file_suffix(form)}"
                file = files.enter_context(path.open("w", encoding="utf-8", newline="\n"))
                writers[form] = files.enter_context(closing(OriginalWriter(file, form)))
            writers[form].write(replay.hand)
            result.hands += 1
    return result


def _export_forum_text(view: View, folder: Path) -> Exported:
    """A site's own text cannot be made anonymous for sure: chat and table names give it away."""
    result = Exported()
    with (folder / "hands.txt").open("w", encoding="utf-8", newline="\n") as file:
        for _, replay in view.replays():
            file.write(f"{forum_text(replay)}\n\n\n")
            result.hands += 1
    return result


def _export_notes(view: View, form: str, folder: Path) -> None:
    """What is written on the chosen hands, and on those who play in them."""
    on_hands, on_players = annotations.hand_notes(view), annotations.player_notes(view)
    if on_hands.empty and on_players.empty:
        return
    keys: set[int] = set()
    names: set[tuple[str, ...]] = set()
    for batch in view.rows("players", hand_columns=["hand_key", "site"]):
        keys.update(only(batch["hands"], on_hands["hand_key"].tolist())["hand_key"].to_pylist())
        seats = batch["players"].select(["hand_key", "player"]).join(batch["hands"], "hand_key")
        names.update(distinct(seats.select(["site", "player"])))
    plays = [name in names for name in on_players[["site", "player"]].itertuples(False, None)]
    tables = {
        "hand_notes": on_hands[on_hands["hand_key"].isin(keys)],
        "player_notes": on_players.loc[plays],
    }
    for name, notes in tables.items():
        if len(notes):
            with ExitStack() as files:
                table = pa.Table.from_pandas(notes, preserve_index=False)
                _table_writer(folder / f"{name}.{form}", table.schema, files)(table)


def _export_tables(view: View, form: str, folder: Path, aliases: Aliases | None) -> Exported:
    result = Exported()
    writers: dict[str, Callable[[pa.Table], None]] = {}
    with ExitStack() as files:
        for batch in view.rows("players", "actions", "findings"):
            batch = _anonymous(batch, aliases, result.hands) if aliases else _without_folders(batch)
            result.hands += batch["hands"].num_rows
            for name, table in batch.items():
                if name not in writers:
                    writers[name] = _table_writer(folder / f"{name}.{form}", table.schema, files)
                writers[name](table)
    return result


def _table_writer(path: Path, schema: pa.Schema, files: ExitStack) -> Callable[[pa.Table], None]:
    if path.suffix == ".parquet":
        writer = files.enter_context(pq.ParquetWriter(path, schema, compression="zstd"))
        return lambda table: writer.write_table(table)
    # The mark tells Excel that this is UTF-8.
    file = files.enter_context(path.open("w", encoding="utf-8-sig", newline=""))
    return partial(_append_csv, file)


def _append_csv(file: IO[str], table: pa.Table) -> None:
    frame = table.to_pandas(types_mapper=_NULLABLE.get)
    # As text, because a spreadsheet would round a number of 19 digits.
    if "hand_key" in frame:
        frame["hand_key"] = frame["hand_key"].map(label)
    write_csv(frame, file, header=not file.tell())


def _without_folders(batch: dict[str, pa.Table]) -> dict[str, pa.Table]:
    hands = batch["hands"]
    names = pa.array(map(cache(file_name), hands["file"].to_pylist()), pa.string(), size=len(hands))
    return batch | {"hands": hands.set_column(hands.column_names.index("file"), "file", names)}


def _anonymous(batch: dict[str, pa.Table], aliases: Aliases, done: int) -> dict[str, pa.Table]:
    """Without names, and without the numbers, times, files and messages that lead to them."""
    hands, players = batch["hands"], batch["players"]
    keys = hands["hand_key"].to_pylist()
    site_of = dict(zip(keys, hands["site"].to_pylist(), strict=True))
    number_of = {key: done + place for place, key in enumerate(keys, 1)}
    pairs = zip(players["hand_key"].to_pylist(), players["player"].to_pylist(), strict=True)
    changes: dict[str, Sequence[object]] = {
        "player": [aliases(site_of[key], name) for key, name in pairs],
        "hand_id": [str(number) for number in number_of.values()],
    }
    result = {}
    for name, table in batch.items():
        changes["hand_key"] = [number_of[key] for key in table["hand_key"].to_pylist()]
        for column in {*table.column_names} & {*changes, *_TELLING}:
            kind = table.schema.field(column)
            values = pa.array(changes.get(column, [None] * len(table)), kind.type)
            table = table.set_column(table.column_names.index(column), kind, values)
        result[name] = table
    return result

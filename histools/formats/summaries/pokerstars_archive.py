"""The web page of all a player's tournaments that PokerStars sends on request: a row an entry."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from html.parser import HTMLParser

from histools.core.money import Money, parse_money
from histools.core.text import shortened
from histools.formats.assembly.checks import bad_line, cut_short
from histools.formats.pieces import Summary
from histools.formats.summaries.reader import number
from histools.formats.text import headers
from histools.formats.text.amounts import Amount
from histools.tournament.records import TournamentRecord, total

_OWNER = re.compile(r"played by '(.+)'")
_NEEDED = ("Date/Time", "Tourney", "Game", "Currency", "Buy-In", "Rake", "Place", "Prize")
_TIMES = ("%m/%d/%Y %I:%M:%S %p", "%m/%d/%Y %I:%M %p", "%Y/%m/%d %H:%M:%S", "%Y-%m-%d %H:%M:%S")
_PLAY_MONEY = ("PM", "PLAY", "Play Money")
QUALIFIED = "qualified for the target tournament"


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.heading = ""
        # Each with its line, counted from 1.
        self.rows: list[tuple[int, list[str]]] = []
        self.is_closed = False
        self._within = ""

    def handle_starttag(self, tag: str, _attributes: object) -> None:
        if tag == "tr":
            self.rows.append((self.getpos()[0], []))
        elif tag in ("td", "th") and self.rows:
            self.rows[-1][1].append("")
        if tag in ("h2", "tr", "td", "th"):
            self._within = tag

    def handle_endtag(self, tag: str) -> None:
        self.is_closed |= tag == "table"
        if tag == self._within:
            self._within = ""

    def handle_data(self, data: str) -> None:
        if self._within == "h2":
            self.heading += data
        elif self._within in ("td", "th") and self.rows:
            self.rows[-1][1][-1] += data


def read(summary: Summary) -> list[TournamentRecord]:
    page = _Page()
    page.feed(summary.text)
    owner = _OWNER.search(" ".join(page.heading.split()))
    if not (owner and page.rows and page.is_closed):
        raise cut_short(summary.line, "this list of tournaments lacks its player or its end")
    titles: list[str] = []
    found: dict[str, TournamentRecord] = {}
    tickets = []
    for line, row in page.rows:
        cells = [" ".join(cell.split()) for cell in row]
        if "Tourney" in cells:
            titles = cells
        elif len(cells) > 1 and not cells[0].startswith("Total"):
            try:
                entry, target = _entry(owner[1], _by_title(titles, cells))
                found[entry.tournament_id] = _with(found.get(entry.tournament_id), entry)
            except ValueError as error:
                raise bad_line(summary.line + line - 1, shortened(str(error), 200)) from None
            tickets += [ticket_to(target, entry)] if target else []
    return [*found.values(), *tickets]


def ticket_to(
    target: str, satellite: TournamentRecord, price: Amount | None = None
) -> TournamentRecord:
    return TournamentRecord(satellite.site, satellite.tournament_id, None, "ticket")._replace(
        hand_id=target,
        prize=price.value if price else None,
        prize_currency=price.currency() if price else None,
        prize_in_kind=QUALIFIED,
    )


def _by_title(titles: list[str], cells: list[str]) -> dict[str, str]:
    if lacking := [title for title in _NEEDED if title not in titles]:
        raise ValueError(f"this list has no column '{lacking[0]}'")
    if len(cells) != len(titles):
        raise ValueError(f"this row has {len(cells)} cells under {len(titles)} titles")
    return {title.replace(" ", ""): cell for title, cell in zip(titles, cells, strict=True)}


def _entry(player: str, row: dict[str, str]) -> tuple[TournamentRecord, str]:
    """Also gives the tournament to which the entry won a seat, if it did."""
    if not re.fullmatch(r"\d{1,20}", row["Tourney"]):
        raise ValueError(f"'{row['Tourney']}' is not a tournament's number")
    currency = Amount(0, "" if row["Currency"] in _PLAY_MONEY else row["Currency"]).currency()
    prize, _, points = row["Prize"].partition("+")
    target = row.get("TargetID", "") if row.get("Qualified", "").lower() not in ("", "no") else ""
    place = _count(row["Place"])
    record = TournamentRecord("pokerstars", row["Tourney"], player, "summary")._replace(
        game=row["Game"],
        has_stud=headers.mix_has_stud(row["Game"]),
        time=_time(row["Date/Time"]),
        currency=currency,
        buy_in=_money(row["Buy-In"]) + _money(row["Rake"]),
        fee=_money(row["Rake"]),
        entrants=_count(row.get("Entries", "")),
        place=place,
        prize=_money(prize) if place or _money(prize) else None,
        prize_currency=currency,
        prize_in_kind=" + ".join(filter(None, (points.strip(), target and QUALIFIED))) or None,
        bounties=_money(row["BountyAwarded"]) if "BountyAwarded" in row else None,
        entries=1,
        extras_cost=_money(row.get("ReBuysAddOns", "")),
    )
    return record, target


def _with(earlier: TournamentRecord | None, entry: TournamentRecord) -> TournamentRecord:
    """A player who entered again has a row for each entry."""
    if earlier is None:
        return entry
    both = earlier, entry
    return earlier._replace(
        place=min(filter(None, (each.place for each in both)), default=None),
        prize=total(each.prize for each in both),
        prize_in_kind=" + ".join(filter(None, (each.prize_in_kind for each in both))) or None,
        bounties=total(each.bounties for each in both),
        entries=(earlier.entries or 0) + 1,
        extras_cost=total(each.extras_cost for each in both),
    )


def _money(cell: str) -> Money:
    return 0 if cell.strip() in ("", "Freeroll") else parse_money(cell.strip())


def _count(cell: str) -> int | None:
    """A place that is not known is written as -1."""
    if cell and not re.fullmatch(r"-?[\d,.]{1,9}", cell):
        raise ValueError(f"'{cell}' is not a number")
    return max(number(cell or "0"), 0) or None


def _time(cell: str) -> datetime:
    """The page names no zone, so its times are kept as printed."""
    for form in _TIMES:
        with suppress(ValueError):
            return datetime.strptime(cell, form).replace(tzinfo=UTC)
    raise ValueError(f"'{cell}' is not a time such as 5/24/2025 3:07:35 PM")

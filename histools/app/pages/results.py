"""Sessions, typed evenings, tournaments, and the table that the user sits at."""

import sys

import pandas as pd
from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from histools.app.choice import Choice
from histools.app.context import Paging, chosen, in_rows, patient, render, room
from histools.app.remarks import Remarks, explained, remarks
from histools.formats.sites import LIVE
from histools.practice.evenings import Evenings
from histools.present.wording import records
from histools.store.origins import drop_of
from histools.study.caveats import whose, why_no_tournament
from histools.study.coaching.error_rates import OWN_CARDS, with_own_cards
from histools.study.judgements.backlog import backlog
from histools.study.money import sessions, settlement, tournaments
from histools.study.money.results import tournament_returns
from histools.study.players import table_mates

pages = Blueprint("results", __name__)

# A session has a row for each, and hardly more than these.
_KINDS_OF_MONEY = 6
_SUMS = ["cost", "net"]


@pages.get("/sessions")
@patient
def list_sessions() -> ResponseReturnValue:
    view = chosen()
    # Only as far as this page, since all-in luck takes a pass over the hands.
    wanted = Paging.of(sys.maxsize).rows.stop + 1
    table = sessions.sessions(view, wanted)
    page, undated = Paging.of(len(table)), sessions.undated(view)
    return render(
        "sessions.html",
        rows=records(table.iloc[page.rows]),
        page=page,
        mistakes=f"{OWN_CARDS} and any(grade >= mistake)",
        has_more=len(table) == wanted,
        undated=undated,
        backlog=backlog(with_own_cards(view)),
        has_evenings=settlement.has_evenings(view),
        remarks=remarks(view, is_empty=table.empty and not undated),
    )


@pages.get("/evenings")
@patient
def list_evenings() -> ResponseReturnValue:
    evenings = settlement.by_evening(records(settlement.settle(room().view())))[::-1]
    page = Paging.of(len(evenings))
    own_files = Evenings(room().home.folder)
    return render(
        "evenings.html",
        evenings=evenings[page.rows],
        page=page,
        dispute=settlement.dispute,
        saved_here={str(own_files.folder / name): name for name in own_files.names()},
        drop_of=drop_of,
        yours={name.player for name in room().view().your_names() if name.site == LIVE},
    )


@pages.get("/tournaments")
@patient
def list_tournaments() -> ResponseReturnValue:
    view, all_games = in_rows(), "all_games" in request.args
    found = tournaments.results(view, all_games=all_games)
    if settled := request.args.get("settled"):
        found = [r for r in found if r.entries and (r.net is None) == (settled == "no")]
    group, table = request.args.get("group"), _grouped(tournaments.as_table(found))
    returns = _grouped(tournament_returns(view, found))
    table = table[table["group"] == group] if group else table
    page = Paging.of(len(table))
    rows, hands = records(table.iloc[page.rows]), tournaments.hands_by_tournament(view)
    has_several = len(returns.drop_duplicates(["site", "player"])) > 1
    # Two owners are never added up.
    is_one_person = view.filter.hero and view.identities().has_said_who
    sums = table.dropna(subset="net").groupby("currency", as_index=False)[_SUMS].sum()
    return render(
        "tournaments.html",
        rows=[
            row | {"hands": hands(row["site"], row["tournament_id"], row["player"])} for row in rows
        ],
        sums=records(sums) if is_one_person or not has_several else [],
        returns=records(returns),
        has_several=has_several,
        is_one_person=is_one_person,
        behind=view.names_behind(),
        group=group,
        page=page,
        all_games=all_games,
        why_none="" if found else explained(why_no_tournament(view)),
        remarks=Remarks([], "", list(whose(view))),
    )


def _grouped(table: pd.DataFrame) -> pd.DataFrame:
    """With a name for each game and buy-in, by which a return leads to its tournaments."""
    kinds = records(table[["game", "currency", "buy_in"]])
    return table.assign(group=["-".join(map(str, kind.values())) for kind in kinds])


@pages.get("/table")
@patient
def table() -> ResponseReturnValue:
    """Plain figures and the user's notes, which is all that sites allow during play."""
    view = room().view()
    newest = records(sessions.sessions(view.narrowed(hero=True), _KINDS_OF_MONEY, with_luck=False))
    return render(
        "table.html",
        seating=table_mates.last_seating(view),
        totals=[row for row in newest if row["session"] == newest[0]["session"]],
        unfiltered=Choice({}),
        notes=view.identities().notes_by_name(),
    )

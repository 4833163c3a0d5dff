"""How often a player entered a tournament, and which records tell how each entry ended."""

from histools.tournament.records import FROM_SUMMARIES, Records, TournamentRecord, of_kind


class Entries:
    """Of one player's records, the weightiest first."""

    def __init__(self, own: Records) -> None:
        # One record for each entry that ended, or one summary for all of them.
        self.stated = _stated_endings(of_kind(own, *FROM_SUMMARIES))
        self.announced = _distinct(of_kind(own, "finish"))
        by_hands = max(
            len(self.announced) + _plays_on(own, self.announced),
            *(record.entries or 0 for record in own if record.kind == "entry"),
            0,
        )
        counted = [1 if record.entries is None else record.entries for record in own]
        # A summary without a name does not outweigh one that says that its owner only watched.
        only_watched = 0 in counted and all(r.player is None and not r.place for r in own)
        self.count = 0 if only_watched else max(*counted, len(self.stated), by_hands)

        # A summary that was written before the last entry was bought cannot tell how that ended.
        if self.stated and max(len(self.stated), self.stated[0].entries or 0) >= by_hands:
            self.endings = self.stated
        else:
            self.endings = self.announced if len(self.announced) >= by_hands else []


def _plays_on(own: Records, finishes: Records) -> bool:
    """Whether the player is in a hand after their last finish, and so has entered again."""
    ends = [record.time for record in finishes if record.time and record.hand_id]
    played = (r.time for r in own if r.time and r.kind not in FROM_SUMMARIES)
    return bool(ends) and len(ends) == len(finishes) and max(played) > max(ends)


def _distinct(endings: Records) -> Records:
    """One record for each entry that ended. While others register late, a place can recur."""
    by_entry: dict[tuple[int | None, str | None], TournamentRecord] = {}
    for record in endings:
        by_entry.setdefault((record.place, record.hand_id), record)
    return list(by_entry.values())


def _stated_endings(summaries: Records) -> Records:
    latest = max((record.entries or 0 for record in summaries), default=0)
    ended = [r for r in summaries if (r.place or r.prize) and (r.entries or latest) == latest]
    return _distinct(of_kind(ended, "entry-summary")) or ended[:1]

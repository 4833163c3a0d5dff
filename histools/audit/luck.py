""" "Am I running bad?": a player's starts, catches and all-ins beside what chance would give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from histools.audit import draws
from histools.audit.chance import usual_range
from histools.audit.deals import Deals
from histools.audit.records import only
from histools.audit.results import Luck, LuckMeasure, LuckVerdict
from histools.core.text import counted, listed
from histools.stats.facts import Facts, Ints, Mask
from histools.stats.intervals import Z_95, Floats
from histools.stats.tally import THIN_SAMPLE

# An expression for the hands that each measure is taken from, and what those are.
HANDS_MEASURED = {
    "starting hands": ("", "All these hands"),
    "catches": ("saw_4th", "The hands that went past third street"),
    "all-ins": ("showdown", "The showdowns, which include these"),
}
_MEASURES = 3
_VERDICT_WORDS = {
    "bad": "That is unlucky.",
    "good": "That is lucky.",
    "normal": "That is ordinary.",
    "unknown": "That is too few to tell.",
}


class AllIns(NamedTuple):
    """A row for each all-in with cards to come. Shares are of the most that could be won."""

    hand: Ints
    player: Ints
    won: Floats
    # NaN where cards stayed hidden, or the game has no equity.
    expected: Floats
    big_bets: Floats


def read_all_ins(facts: Facts, hands: Ints, players: Ints, luck_cents: Floats) -> AllIns:
    """Those of the selected players."""
    is_all_in = facts.hands["all_in_street"].notna().to_numpy()[facts.hand_of_seat]
    rows = np.flatnonzero(facts.selected & facts.seat("showdown") & is_all_in)
    put_in, (others, exist) = facts.seat("put_in_cents"), facts.neighbours(rows)
    own, won = put_in[rows], facts.seat("won_cents")[rows]
    expected = won - luck_cents[rows]
    matched = own + (np.minimum(put_in[others], own[:, None]) * exist).sum(axis=1)
    # Dead antes can be won without being matched.
    most = np.fmax(np.maximum(matched, won), np.fmax(expected, 1))
    return AllIns(
        hands[facts.hand_of_seat[rows]],
        players[rows],
        won / most,
        expected / most,
        most / facts.seat("big_bet_cents")[rows],
    )


def weigh_luck(name: str | None, players: Sequence[int], deals: Deals, all_ins: AllIns) -> Luck:
    """``players`` are all the names that count as this one."""
    deals = only(deals, np.isin(deals.player, players).any(axis=1))

    def own(drawn: draws.Draws) -> tuple[Mask, Floats]:
        is_own = np.isin(deals.player[drawn.deal, drawn.place], players)
        return drawn.hit[is_own], drawn.chance[is_own].astype(float)

    starts = _measure("starting hands", *own(draws.strong_starts(deals)), "{} of {} were strong")
    catches = _measure(
        "catches",
        *own(draws.catches(deals)),
        "{} of {} helped, where it mattered who got which card",
    )
    own_all_ins = only(all_ins, np.isin(all_ins.player, players))
    measures = [m for m in (starts, catches, _all_ins(own_all_ins)) if m.chances]
    verdict, answer = _answer(name, measures)
    lacking = [
        words
        for measure, words in (
            (starts, "Starting hands are not judged: the down cards are not always on record."),
            (catches, "Catches are not judged: no street with everyone's up-cards told anything."),
        )
        if not measure.chances
    ]
    if hidden := int(np.isnan(own_all_ins.expected).sum()):
        lacking.append(
            f"Left out: {counted(hidden, 'all-in')} that could not be valued. Cards stay hidden "
            "mostly when they lose, so the rest may be a biased sample."
        )
    return Luck(name, verdict, " ".join([answer, *lacking]), tuple(measures))


def _verdict(observed: float, expected: float, chances: int, share: float = 0.95) -> LuckVerdict:
    low, high = usual_range(expected, chances, share)
    if low <= observed <= high:
        return "normal" if chances >= THIN_SAMPLE else "unknown"
    return "bad" if observed < low else "good"


def _measure(name: str, hits: Mask | Floats, chances: Floats, wording: str) -> LuckMeasure:
    observed, expected, count = float(hits.sum()), float(chances.sum()), len(hits)
    (low, high), verdict = usual_range(expected, count), _verdict(observed, expected, count)
    seen = wording.format(f"{observed:,.1f}".removesuffix(".0"), f"{count:,}")
    message = (
        f"{seen}. Chance gives {expected:,.1f}, and 95 times in 100 from {low:,} to {high:,}. "
        f"{_VERDICT_WORDS[verdict]}"
    )
    return LuckMeasure(name, count, observed, expected, low, high, verdict, message)


def _all_ins(all_ins: AllIns) -> LuckMeasure:
    _, _, won, expected, size = only(all_ins, ~np.isnan(all_ins.expected))
    measure = _measure("all-ins", won, expected, "{} of {} pots were won, counting shares")
    spread = Z_95 * np.sqrt((size**2 * expected * (1 - expected)).sum())
    money = (
        f" The luck came to {((won - expected) * size).sum():+z,.1f} big bets, where up to about "
        f"{spread:,.1f} either way is usual."
    )
    return measure._replace(message=measure.message + money)


def _answer(name: str | None, measures: list[LuckMeasure]) -> tuple[LuckVerdict, str]:
    """One of three measures is often unusual, so the whole asks more of each."""
    whose, share = f"{name}'s" if name else "your", 1 - 0.05 / _MEASURES
    strict = {m.name: _verdict(m.observed, m.expected, m.chances, share) for m in measures}
    bad, good = ([n for n, v in strict.items() if v == side] for side in ("bad", "good"))
    if bad and good:
        return "normal", f"In part: {whose} {listed(bad)} ran bad, but the {listed(good)} ran good."
    if bad or good:
        word, side = ("Yes", "worse") if bad else ("No", "better")
        return "bad" if bad else "good", (
            f"{word}: {whose} {listed(bad or good)} ran {side} than chance usually gives. One "
            "player in twenty is so far from the average, and it says nothing of hands to come."
        )
    if not (judged := [m.name for m in measures if m.verdict != "unknown"]):
        return (
            "unknown",
            f"Too few hands to say: it takes {THIN_SAMPLE} starts, catches or all-ins.",
        )
    if unusual := [m.name for m in measures if m.verdict in ("bad", "good")]:
        return "normal", (
            f"Not clearly: {whose} {listed(unusual)} were unusual, but one of three measures "
            "often is."
        )
    return "normal", f"No: {whose} {listed(judged)} are within what chance usually gives."

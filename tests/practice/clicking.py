"""Seeded random use of the entry table, with the rare things made common."""

from histools.core.cards import HIDDEN, card
from histools.core.errors import HistoolsError
from histools.core.model import GAME_NAMES
from histools.practice.entry import Entry
from histools.practice.seating import Seating
from histools.practice.transcript import Evening, heading, refereed, transcript
from histools.referee.observations import moves_of
from histools.rules.observation import AGGRESSIVE

FORM = {"club": "Oak", "day": "2026-03-06", "game": "stud", "currency": "chips", "you": "0"}
FORM |= {"small": "10", "big": "20", "ante": "1", "bring_in": "3"}
NAMES = ["Me", "Ann", "Mary Lou", "Player 4", "O'Neil", "Иван", "Bob", "Bobby"]
STACKS = ["1", "2", "4", "7", "13", "18", "25", "41", "70", "300", *[""] * 10]


def seating(names=NAMES[:3], stacks=(), **changes):
    rows = zip(names, [*stacks, *[""] * 8], strict=False)
    return Seating.typed(FORM | changes, list(rows))


def click(entry, *words):
    """Cards by name, actions by kind, and ``rest`` for the street's other cards."""
    for word in words:
        if word == "rest":
            entry.leave_unknown()
        elif word in (kinds := [action.kind for action in entry.hand.table().legal]):
            entry.act(kinds.index(word))
        else:
            entry.give(card(word))
    return entry


def entry_of(words, **changes):
    return click(Entry.of(seating(**changes)), *words.split())


def judged(hand, you=None, counts=()):
    """The referee's replay of the hand, as it is written down."""
    lines = heading(Evening("Oak", "2026-03-06"), hand, counts)
    (replay,) = refereed("\n".join([*lines, "Hand 1", transcript(hand, you)]))
    return replay


def check_with_the_referee(hand, you=None, counts=()):
    replay = judged(hand, you, counts)
    assert [f for f in replay.findings if f.severity != "note"] == [], replay.hand.text
    assert replay.verdict == "legal", replay.hand.text
    assert [move[:5] for move in moves_of(replay)] == [move[:5] for move in hand.moves]
    assert list(map(replay.net, replay.dealt_in)) == hand.settlement().nets, replay.hand.text


def any_seating(random):
    count = random.choice((2, 2, 3, 3, 4, 6, 8))
    stakes = random.choice(({}, {"ante": "0"}, {"ante": "0.25", "currency": "EUR"}))
    game = random.choice([*GAME_NAMES, "stud", "stud8", "stud8", "razz"])
    stacks = random.choices(random.choice((STACKS, [""])), k=count)
    you = random.choice(("0", "1", ""))
    return seating(random.sample(NAMES, count), stacks, game=game, you=you, **stakes)


def entered(random, seated, folds=(0, 0.3, 1)):
    """A hand that is clicked through to its end."""
    entry = Entry.of(seated)
    habits = random.choice((0, 0, 0.2, 1)), random.choice(folds), random.choice((0.1, 0.6))
    for _ in range(1000):
        if (need := entry.need).kind == "nothing":
            return entry
        try:
            _click(entry, need, random, *habits)
        except HistoolsError:
            # Only what the page lets one try without knowing the answer may be refused.
            assert need.kind == "shown", entry.text
    raise AssertionError(f"This hand cannot be finished:\n{entry.text}")


def _click(entry, need, random, unknown, folds, bets):
    table = entry.hand.table()
    card = HIDDEN if random.random() < unknown else random.choice(entry.hand.unseen or [HIDDEN])
    if need.kind == "card" and unknown == 1:
        entry.leave_unknown()
    elif need.kind == "shown" and random.random() < 0.1:
        entry.muck()
    elif need.kind in ("card", "shown"):
        is_shared = table.may_deal_community and random.random() < 0.5
        entry.give(card, is_shared=is_shared)
    elif need.kind == "opener":
        entry.open_with(random.choice(need.players))
    elif need.kind == "winner":
        count = random.choice((1, 1, len(need.players), not need.may_be_nobody))
        entry.award(tuple(random.sample(need.players, count)))
    elif not entry.hand.is_counted(table.to_act) and random.random() < 0.03:
        if most := table.legal[-1].added:
            entry.go_all_in(random.randrange(100, most + 100, 100) if most >= 100 else most)
    else:
        weights = [
            ({"fold": folds} | dict.fromkeys(AGGRESSIVE, bets)).get(a.kind, 1) for a in table.legal
        ]
        entry.act(*random.choices(range(len(weights)), weights))

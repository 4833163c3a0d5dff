"""A made-up evening with plain mistakes and plain right plays, whatever the engine's weights."""

HEADING = "Club: Oak\nDate: 2026-03-06\nGame: Stud\nLimits: 10/20\nAnte: 1\nBring-in: 3\n"
HEADING += "Players: Me, Ann, Bob\n"
ROLLED_UP = """Me ({0}s {0}d) {0}h, Ann 2c, Bob 9d
Ann brings in, Bob completes, Me folds, Ann folds
Bob wins
"""
TRASH = """Me (7s 3d) 4h, Ann 2c, Bob {0}d
Ann brings in, Bob completes, Me folds, Ann folds
Bob wins
"""
MISTAKES = [ROLLED_UP.format(rank) for rank in "AKQ"]
RIGHT = [TRASH.format("A")]


def evening(hands=(*MISTAKES, *RIGHT), heading=HEADING):
    return heading + "".join(f"\nHand {number}\n{play}" for number, play in enumerate(hands, 1))

"""Bounds on input, far above real use. ``docs/reference/sites.md`` states them for users."""

LINE_CHARACTERS = 10_000
HAND_CHARACTERS = 200_000
SEATS = 10
# Room for the standings of half a million players.
SUMMARY_CHARACTERS = 20_000_000

ARCHIVE_DEPTH = 4
# An archive may expand to this many times its size, or to the floor if that is more.
EXPANSION_RATIO = 250
EXPANSION_FLOOR = 100_000_000

"""Moved to ``referee.wording``."""

from histools.referee.wording import player_named as player_named

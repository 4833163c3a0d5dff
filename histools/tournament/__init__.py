"""Tournament results: what each summary and hand states, and what they come to together."""

from histools.tournament.combining import TournamentResult, combine
from histools.tournament.records import TournamentRecord, stated_in

__all__ = ["TournamentRecord", "TournamentResult", "combine", "stated_in"]

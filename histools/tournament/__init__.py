"""Tournament results: what each summary and hand states, and what they come to together."""

from histools.tournament.records import TournamentRecord, stated_in
from histools.tournament.standings import TournamentResult, combine

__all__ = ["TournamentRecord", "TournamentResult", "combine", "stated_in"]

"""A rough reading of any site's text, which shares no code with the readers.

It finds the statements (lines, XML elements or PHH actions), and in them the players and cards.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

RANKS = "23456789TJQKA"

_ELEMENT = r"<(?:game|players|round|description) [^<>]*>|<\w+ [^<>]*/>|<(\w+)[^<>]*>[^<>\n]*</\1>"
_PHH_PART = r"""(["'])(?:d d[hb]|p\d+) [^"']*\1|^(?!actions)\w+ *=.*"""
_STATEMENT = {"ipoker": _ELEMENT, "merge": _ELEMENT, "phh": _PHH_PART}

DEALS_TELL_STREETS = ("bovada", "kingsclub", "phh", "winning_2016")

_SEATED = {
    "ipoker": r'<player [^<>]*name="([^"]+)"',
    "merge": r'<player seat="(\d+)"',
    "phh": r"d dh (p\d+)",
    "bovada": r"^(Seat\+\d)(?=.* in chips)",
}
_TEXT_SEAT = (
    r"^Seat \d+ ?[:-] (.+?) \( *[^\w()]*(?:\d[^()]*|new player *)\)(?:\.|,? is sit.*| out of.*)? *$"
)
_NAMED = {
    "ipoker": r'(?:(?<=name=")|(?<=player="))(?:{})(?=")',
    "merge": r'(?:(?<=player seat=")|(?<=player="))(?:{})(?=")',
}
_CARD = {
    "ipoker": r"(?<=[> ])[CDHS](?:10|[2-9JQKA])(?=[ <])",
    "phh": r"(?:(?<= )|(?<=[2-9TJQKA?][cdhs?]))[2-9TJQKA][cdhs](?=(?:[2-9TJQKA?][cdhs?])*['\" ])",
}
_TEXT_CARD = r'(?<=[\[ ,":-])(?:10|[2-9TJQKA])[cdhs](?=[^\["<>]*[\]"])(?![a-z])'

_NOTICE = (
    r'said, "|\(Observer\)|type="(?:CHAT|PLAYER_OUT|SIT_OUT|SIT_IN|RABBIT|LEAVE|[89])"'
    r"|^@: (?!folds|checks|calls|bets|raises|brings|posts|shows|mucks|doesn|completes|.* in chips)"
    r"|seconds left|time bank|timed out|connected|has (?:returned|requested|left|joined)"
    r"|joins the|leaves the|sits down|stands up|was removed|will be allowed|^\S+ adds "
    r"|^@:? (?:is sitting out|sits out|sitting out|is feeling)|Table (?:enter|leave|deposit)"
    r"|Seat (?:sit|stand|re-join)|: (?:Sit ?out|Stand|Re-join|Leave|Enter)"
    r"|finished (?:the tournament|in)|wins the tournament|Ranking|Prize"
)
# A statement's role is the first that fits its shape.
_ROLES = {
    "notice": _NOTICE,
    "label": r"SHOW ?DOWN \*|(?i:summary)|ANTE/BLINDS|^-+$|^Betting is capped|deck is reshuffled",
    "ante": r'(?i:\bantes?)\b(?!\()|"ANTE"|type="15"',
    "deal": (
        r"Dealt to|Dealing to|Pocket|Card dealt|received (?:a )?card|d d[hb] "
        r"|<cards (?!.*(?:SHOWN|MUCKED))"
    ),
    "street": r"^\*\*|^Dealing|<round",
    "remark": r"^@ shows ?(?![ \[])",
    "return": r"Uncalled|uncalled portion|returned",
    "show": r'(?i:\bshows|showdown)|doesn.t show \[|"SHOWN?"|"MUCKED"| sm \S',
    "muck": r'(?i:\bmucks|does(?: not|n.t) show)|"MUCK"| sm\b',
    "payout": r"(?i:collect|\bwins\b|ties for|hand result)|<winner",
    "action": (
        r"(?i:\b(?:folds?|checks|calls?|bets|raises|completes|bring|all-?in))"
        r"""|<action|<event|^["']@"""
    ),
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}


@dataclass(frozen=True)
class Statement:
    """``shape`` is the text with each name as @ and each card as %."""

    start: int
    text: str
    shape: str
    # One of _ROLES, or head, seat or summary.
    role: str
    player: str | None
    cards: tuple[str, ...]

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.shape))


class History:
    def __init__(self, form: str, text: str) -> None:
        self.form, self.text = form, text
        seated = re.findall(_SEATED.get(form, _TEXT_SEAT), self._before_play(), re.MULTILINE)
        self.players: list[str] = list(dict.fromkeys(seated))
        names = "|".join(map(re.escape, sorted(self.players, key=len, reverse=True)))
        self.name = re.compile(_NAMED.get(form, r"(?<!\w)(?:{})(?!\w)").format(names))
        self.card = re.compile(_CARD.get(form, _TEXT_CARD))

    def _before_play(self) -> str:
        play = None if self.form in _SEATED else re.search(r"(?i)summary", self.text)
        return self.text[: play.start()] if play else self.text

    @cached_property
    def statements(self) -> list[Statement]:
        found, part = [], "head"
        for match in re.finditer(_STATEMENT.get(self.form, r"\S.*"), self.text, re.MULTILINE):
            text = match[0].rstrip()
            shape = self.card.sub("%", self.name.sub("@", text))
            role = self._role(shape, part)
            if role not in ("head", "notice", "remark") and part != "summary":
                part = "summary" if role == "label" and "summary" in shape.lower() else "play"
            named = self.name.search(text)
            cards = tuple(map(self.plain, self.card.findall(text)))
            found.append(Statement(match.start(), text, shape, role, named and named[0], cards))
        return found

    def _role(self, shape: str, part: str) -> str:
        if re.match(r"\w+ *=", shape):
            return "summary" if shape.startswith(("finishing", "winnings")) else "head"
        if part == "summary":
            return "label" if re.search("^Game ended|End of hand", shape) else "summary"
        if re.match(r"Seat \d+ ?[:-] .*\(|@.* in chips|<player ", shape):
            return "seat"
        if part == "head" and not re.match(r"""["']d dh""", shape):
            return "head"
        return next((role for role, found in _PATTERNS.items() if found.search(shape)), "remark")

    def plain(self, card: str) -> str:
        """As in ``Td``, however the site writes it."""
        card = card.replace("10", "T")
        return card[1] + card[0].lower() if self.form == "ipoker" else card

    def spelt(self, card: str) -> str:
        return card[1].upper() + card[0].replace("T", "10") if self.form == "ipoker" else card

    def having(self, *roles: str, player: str | None = None) -> list[Statement]:
        return [s for s in self.statements if s.role in roles and player in (None, s.player)]

    def says(self, pattern: str, player: str | None = None, *roles: str) -> bool:
        statements = self.having(*roles, player=player) if roles else self.statements
        return any(statement.says(pattern) for statement in statements)

    def is_all_in(self, player: str) -> bool:
        bets_all = self.says(r'chips="([^"]+)".* bet="\1"', player, "seat")
        return bets_all or self.says(r'(?i)all.?in|type="7"', player, "ante", "action")

    def has_all_in(self) -> bool:
        return any(map(self.is_all_in, self.players))

    def street_of(self, statement: Statement) -> int:
        """0 for the first. A street begins at its heading, or else with cards after a bet."""
        earlier = [s for s in self.statements if s.start <= statement.start]
        if self.form == "merge":
            return sum(s.says('<round id="(FO|FI|SI|SE)') for s in earlier)
        if self.form == "ipoker":
            return max(sum(s.role == "street" for s in earlier) - 3, 0)
        marker = "street" if self.form not in DEALS_TELL_STREETS else "deal"
        roles = [s.role for s in earlier if s.role in (marker, "action")]
        if marker == "street":
            return max(roles.count(marker) - 1, 0)
        return sum(pair == ("action", "deal") for pair in pairwise(roles))

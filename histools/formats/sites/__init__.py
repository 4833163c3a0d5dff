"""The formats that can be read. A reader is imported only when one of its hands turns up."""

from typing import NamedTuple


class Format(NamedTuple):
    site: str
    # How a hand begins, as a regular expression in which a space stands for one or more.
    opener: str
    # Something in every such line, which is far quicker to look for.
    mark: str = "#"
    xml: bool = False


# Typed in plain words. Its hands have no opener of their own: they are cut from their evening.
LIVE = "live"

# Each key names a module here with a ``read`` function. Of two that fit, the first counts.
FORMATS = {
    "pokerstars": Format(
        "pokerstars",
        r"P(?i:oker\s*Stars(?:\.\w+)?(?: (?:Home|Zoom|Game|Hand))+) #\d+:"
        # In 2016, Full Tilt became a name for PokerStars' tables.
        r"|Full Tilt(?: (?:Home|Rush|Game|Hand))+ #\d+:",
    ),
    "fulltilt": Format("fulltilt", r"Full\s*Tilt\s*Poker(?:\.\w+)? (?:Game|Hand) #\d+"),
    "winning": Format("winning", r"Hand #\d+ - |Game Hand #\d+ - "),
    "winning_2016": Format("winning", r"Game started at: \d", "started"),
    "winamax": Format("winamax", r"Winamax Poker - [^\n]{1,300}HandId", "Winamax"),
    "kingsclub": Format("kingsclub", r"#\d+: (?:Limit|No|Pot)\b"),
    "partypoker": Format("partypoker", r"\*\*\*\*\* Hand History [Ff]or Game \w", "History"),
    "bovada": Format("bovada", r"(?:Bovada|Bodog|Ignition)(?:(?:\.| )?\w+)? Hand #\d+"),
    "everleaf": Format("everleaf", r"Everleaf Gaming(?: - [^\n#]{1,60}-)? Game #\d+"),
    "ongame": Format("ongame", r"\*\*\*\*\* History for hand \w", "History"),
    "absolute": Format("absolute", r"Stage #[A-Z]?\d+(?::| Tourney)"),
    "ipoker": Format("ipoker", r"<game\s+gamecode=", xml=True),
    "merge": Format("merge", r"<game\s+id=", xml=True),
    "phh": Format(
        "phh",
        r"""variant\s*=\s*["']|["']variant["']\s*=|\[[^\[\],\n]{1,200}\](?=(?:\s|#.*\n)*\w+\s*=)""",
    ),
    LIVE: Format("live", ""),
    "translated": Format(
        "pokerstars",
        r"(?:PokerStars[-\s](?!Tourn|Turn)|Partie|Main|Mano|Mão|Jogo|Partita|Раздача|Игра|Rozdanie)"
        r"(?=[^\n]{0,80}(?:\d{8}))(?:(?<=PokerStars.)|(?=[^\n]{0,40}PokerStars))"
        r"[^\n\d]{0,40}\d{8,}(?: de PokerStars)?\s?:",
        "PokerStars",
    ),
}

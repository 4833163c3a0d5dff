"""Where the poker clients usually keep their histories."""

import os
from pathlib import Path
from typing import NamedTuple

# By site: the variable that names a Windows folder, or ~ for the home folder, and a pattern.
_USUAL_PLACES = {
    "pokerstars": [
        (top, f"{middle}PokerStars*/{kind}")
        for top, middle in (("LOCALAPPDATA", ""), ("~", "Library/Application Support/"))
        for kind in ("HandHistory", "TournSummary")
    ],
    "winamax": [
        ("APPDATA", "winamax/documents/accounts/*/history"),
        ("~", "Documents/Winamax Poker/accounts/*/history"),
        ("~", "Library/Application Support/winamax/documents/accounts/*/history"),
    ],
    "winning": [
        ("SystemDrive", "ACR Poker/handHistory"),
        ("SystemDrive", "AmericasCardroom/handHistory"),
        ("SystemDrive", "BlackChipPoker/handHistory"),
        ("~", "Downloads/AmericasCardroom/handHistory"),
    ],
    "partypoker": [("SystemDrive", "Programs/PartyGaming/PartyPoker/HandHistory")],
    "bovada": [("~", f"{brand}*/Hand History") for brand in ("Bovada", "Ignition", "Bodog")],
    "ipoker": [("LOCALAPPDATA", "*/data/*/History/Data")],
    "fulltilt": [("~", "Documents/HandHistory")],
}


class ClientFolder(NamedTuple):
    site: str
    path: str


def usual_folders() -> list[ClientFolder]:
    """Those that exist on this computer. Nothing in them is read."""
    return [
        ClientFolder(site, str(path))
        for site, places in _USUAL_PLACES.items()
        for variable, pattern in places
        if (top := _top(variable))
        for path in sorted(top.glob(pattern))
        if path.is_dir()
    ]


def _top(variable: str) -> Path | None:
    if variable == "~":
        return Path.home()
    # Without the separator, C: would be that drive's current folder.
    return Path(os.environ[variable] + os.sep) if os.environ.get(variable) else None

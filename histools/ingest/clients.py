"""The poker clients: where they usually keep their histories, and which are running."""

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import psutil
from platformdirs import user_documents_path

# By site: the variable that names a Windows folder, ~ for the home folder or Documents,
# and a pattern.
_USUAL_PLACES = {
    "pokerstars": [
        (top, f"{middle}PokerStars*/{kind}")
        for top, middle in (("LOCALAPPDATA", ""), ("~", "Library/Application Support/"))
        for kind in ("HandHistory", "TournSummary")
    ],
    "winamax": [
        ("APPDATA", "winamax/documents/accounts/*/history"),
        ("Documents", "Winamax Poker/accounts/*/history"),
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
    "fulltilt": [("Documents", "HandHistory")],
}

_STARS_LICENCES = "BE BG CH CZ DE DK EE ES EU FR GR IT MI NJ ON PA PT RO SE UK"
# By client: the whole names of its processes, without case, spaces or ".exe". Updaters and helpers
# outlive a client, and other programs share a name such as "lobby", so neither kind belongs here.
_PROCESSES = {
    "PokerStars": ["pokerstars", *(f"pokerstars{end}" for end in _STARS_LICENCES.lower().split())],
    "Winamax": ["winamax", "winamaxpoker"],
    "ACR Poker": ["acrpoker", "americascardroom"],
    "Black Chip Poker": ["blackchippoker"],
    "PartyPoker": ["partygaming", "partypoker"],
    "Bovada": ["bovadapoker"],
    "Ignition": ["ignitioncasino", "ignitionpoker"],
    "Bodog": ["bodogpoker"],
    "An iPoker client": ["pokerclient"],
    "Full Tilt": ["fulltiltpoker"],
    "KingsClub": ["kingsclubpkr"],
    "GGPoker": ["ggnet", "ggpoker"],
    "888poker": ["888poker"],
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
        for top in _tops(variable)
        for path in sorted(top.glob(pattern))
        if path.is_dir()
    ]


def running_clients() -> list[str]:
    running = {name.lower().replace(" ", "").removesuffix(".exe") for name in process_names()}
    return [client for client, names in _PROCESSES.items() if running.intersection(names)]


def process_names() -> list[str]:
    return [_name(process) for process in psutil.process_iter()]


def _name(process: psutil.Process) -> str:
    """Empty if it has ended, or may not be asked."""
    with suppress(psutil.Error, OSError, IndexError):
        try:
            return process.name()
        except OSError:
            # Wine tells no names, but it does tell command lines.
            return PureWindowsPath(process.cmdline()[0]).name
    return ""


def _tops(variable: str) -> list[Path]:
    home = Path.home()
    if variable == "~":
        return [home]
    if variable == "Documents":
        # OneDrive takes the folder over, and a client may have written to it before that or after.
        synced = sorted(home.glob("OneDrive*/Documents"))
        return list(dict.fromkeys([user_documents_path(), home / "Documents", *synced]))
    # Without the separator, C: would be that drive's current folder.
    return [Path(os.environ[variable] + os.sep)] if os.environ.get(variable) else []

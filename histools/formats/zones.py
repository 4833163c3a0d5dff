"""The time zones that histories name. A label that has two meanings, such as AST, is left out."""

import re
from datetime import timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

# Labels that clients print all year round, whatever the clocks there are doing.
_REGIONS = {
    "ET": "America/New_York",
    "CT": "America/Chicago",
    "MT": "America/Denver",
    "PT": "America/Los_Angeles",
    "AKT": "America/Anchorage",
    "AT": "America/Halifax",
    "NT": "America/St_Johns",
    "BRT": "America/Sao_Paulo",
    "ART": "America/Argentina/Buenos_Aires",
    "WET": "Europe/Lisbon",
    "CET": "Europe/Berlin",
    "EET": "Europe/Helsinki",
    "MSK": "Europe/Moscow",
    "YEKT": "Asia/Yekaterinburg",
    "AWT": "Australia/Perth",
    "AET": "Australia/Sydney",
    "NZT": "Pacific/Auckland",
}
# Strictly these mean winter time, so in the hour that repeats, the second is the likelier.
WINTER_LABELS = frozenset({"WET", "CET", "EET", "MSK", "YEKT", "BRT"})

_LABELS_BY_HOURS_AHEAD = {
    -10: "HST HT",
    -9: "AKST",
    -8: "PST AKDT",
    -7: "MST PDT",
    -6: "CST MDT",
    -5: "EST CDT COT PET",
    -4: "EDT",
    -3.5: "NST",
    -2.5: "NDT",
    -2: "BRST",
    0: "UTC GMT WEZ",
    1: "WEST WESZ BST MEZ WAT",
    2: "CEST MESZ OEZ SAST",
    3: "EEST OESZ TRT IDT",
    4: "MSD MSKS GST",
    6: "YEKST",
    7: "ICT WIB",
    8: "CCT AWST HKT SGT PHT MYT",
    9: "JST KST",
    9.5: "ACST",
    10: "AEST",
    10.5: "ACDT",
    11: "AEDT",
    12: "NZST",
    13: "NZDT",
}
_HOURS_AHEAD = {
    label: hours for hours, labels in _LABELS_BY_HOURS_AHEAD.items() for label in labels.split()
}
# IST is also Irish and Israeli time, but these clients offer a fixed list of zones.
_SITES_OWN = {
    ("pokerstars", "IST"): "Asia/Kolkata",
    ("fulltilt", "IST"): "Asia/Kolkata",
    ("pokerstars", "ACT"): "Australia/Adelaide",
}


@lru_cache(maxsize=64)
def zone_named(name: str | None, site: str = "") -> tzinfo | None:
    """The zone of a label, an offset or an IANA name. None if it is unknown or ambiguous."""
    if not name:
        return None
    if name in _HOURS_AHEAD:
        return timezone(timedelta(hours=_HOURS_AHEAD[name]))
    if offset := re.fullmatch(r"(?:GMT|UTC)([-+])([01]?\d):?([0-5]\d)?", name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(ahead if offset[1] == "+" else -ahead)
    region = _SITES_OWN.get((site, name)) or _REGIONS.get(name, name)
    try:
        # The computer's own files, such as localtime, lie among the zones, but have no capital.
        return ZoneInfo(region) if region[0].isupper() else None
    except (KeyError, ValueError, OSError):
        return None

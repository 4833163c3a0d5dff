"""The ways in which an ordinary file gets saved."""

import gzip
import io
import re
import zipfile


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


ANY_FILE = {
    **{
        e: lambda t, e=e: t.encode(e)
        for e in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
    },
    "windows line ends": lambda t: t.replace("\n", "\r\n"),
    "old mac line ends": lambda t: t.replace("\n", "\r"),
    "no blank lines": lambda t: re.sub(r"\n+", "\n", t),
    "extra blank lines": lambda t: t.replace("\n", "\n\n"),
    "no last line end": str.rstrip,
    "squeezed spaces": lambda t: re.sub(" +", " ", t),
    "trailing spaces": lambda t: t.replace("\n", " \t\n"),
    "indented": lambda t: re.sub(r"(?m)^", "  ", t),
    "nul bytes": lambda t: f"\0{t}\0\n",
    "gzip": lambda t: gzip.compress(t.encode()),
    "zip in a zip": lambda t: zipped(inner=zipped(hands=gzip.compress(t.encode())), note="hello"),
}
TEXT_FILE = {
    "e-mail": lambda t: f"From: Ann\n\nHi, I lost $50 with [As Kd]:\n\n{t}\nHe calls $2!\nAnn\n",
    "quoted": lambda t: "Bob wrote:\n" + re.sub(r"(?m)^", "> ", t),
    "decimal commas": lambda t: re.sub(r"(\d)\.(\d\d)\b", r"\1,\2", t),
    "typeset": lambda t: t.replace(" - ", " – ").replace("'", "’"),
    "coloured": lambda t: re.sub(r"(?m)^.+$", "\x1b[1;32m\\g<0>\x1b[0m", t),
    "no-break spaces": lambda t: t.replace(" ", "\u00a0"),
    "doubled spaces": lambda t: t.replace(" ", "  "),
    "spaced stakes": lambda t: (
        re.sub(r"(1(?:\.00)?€?)/([$€]?2)", r"\1 / \2", t, count=1)
        if "1/2" in t[:40] or "/$2" in t or "/€2" in t or "1€/2" in t
        else t
    ),
}

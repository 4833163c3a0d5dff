"""A page that needs no file, template or key, for when the app itself cannot answer."""

_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">
{head}<title>histools</title>
<main style="max-width: 32em; margin: 20vh auto; padding: 1em; font: 17px/1.5 system-ui">
<h1>{title}</h1>{body}</main></html>"""


def bare_page(title: str, body: str, head: str = "") -> bytes:
    """Nothing is escaped, so none of it may be a user's text."""
    return _PAGE.format(title=title, body=body, head=head).encode()

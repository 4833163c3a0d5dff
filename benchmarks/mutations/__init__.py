"""Edits to the text of legal hands, to see which ones the referee lets pass."""

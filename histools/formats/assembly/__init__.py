"""Putting a hand together from what any reader has found, and following its chips."""

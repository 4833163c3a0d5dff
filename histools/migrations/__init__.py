"""Bringing a store of an older format to today's, which is the only one that is ever read."""

"""Flags and expressions become one predicate, and one engine runs it."""

"""Flags and expressions become one predicate, and one database runs it."""

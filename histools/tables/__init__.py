"""Replayed hands as Arrow tables."""

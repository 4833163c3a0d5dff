"""Trains the engine's networks by self-play. See docs/training.md."""

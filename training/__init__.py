"""Trains the engine's networks by self-play. See docs/developers/training.md."""

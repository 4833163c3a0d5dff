"""Deals seeded, legal sample hands, and writes them as PokerStars would."""

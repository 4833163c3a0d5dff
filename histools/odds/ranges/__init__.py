"""What a player may hold: patterns that are typed, and the ranges that their play makes likely."""

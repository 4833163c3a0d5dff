"""What a player may hold: patterns that are typed, and the holdings that they allow."""

"""What every other package is built from: cards, money, a hand and its events, and errors."""

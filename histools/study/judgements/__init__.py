"""The engine's judgement of each decision that was made: giving it, keeping it and reading it."""

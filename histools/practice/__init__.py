"""The table to practise at: drills, play against the engine, what if, and entering a hand."""

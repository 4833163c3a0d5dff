"""Questions about people: who they are, how they play, and what they have shown."""

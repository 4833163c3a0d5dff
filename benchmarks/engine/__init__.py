"""How well the engine plays, and how far its values can be trusted."""

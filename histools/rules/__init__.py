"""The rules of stud: games and houses as data, and the replay that enforces them."""

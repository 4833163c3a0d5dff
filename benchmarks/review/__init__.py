"""What following review is worth, and how long it takes."""

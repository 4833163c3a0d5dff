"""The games as such, and where houses differ. Nothing here knows a hand history."""

"""Card patterns, ranges, equity and the review of decisions. Nothing here knows the store."""

"""Statistics, as pure functions of DataFrames. Counts add up, so batches are taken in turn."""

"""What many judgements add up to: error rates, luck, habits and leaks."""

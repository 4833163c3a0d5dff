"""Each question once, answered as plain data."""

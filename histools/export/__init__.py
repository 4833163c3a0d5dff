"""Writing hands and tables for other programs."""

"""Measurements of histools. Each module is a command: ``python -m benchmarks.NAME``."""

"""Measurements of histools. Most modules are commands: ``python -m benchmarks.NAME``."""

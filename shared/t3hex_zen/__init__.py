"""Zen, the engine."""

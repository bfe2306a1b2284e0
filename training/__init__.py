"""Trains Zen's network, and proves its book. It is not part of the distribution."""

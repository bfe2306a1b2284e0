"""Trains Zen's network by self-play. It is not part of the distribution."""

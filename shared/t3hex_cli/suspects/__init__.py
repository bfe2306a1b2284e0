"""Looks through the rated games for signs of cheating."""

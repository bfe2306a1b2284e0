"""Challenges that name their opponent, and the bots that are online to take them."""

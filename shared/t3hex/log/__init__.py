"""A game as its log: the events, the functions that decide and fold them, and their stored form."""

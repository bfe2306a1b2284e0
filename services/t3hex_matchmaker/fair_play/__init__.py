"""What keeps the pools fair: the limit on wins that could be farmed, and the wait after no-shows."""

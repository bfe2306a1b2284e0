"""Events on Redis streams, and their consumers."""

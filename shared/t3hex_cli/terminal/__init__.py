"""Games in a terminal: drawn, typed into, and printed as JSON."""

"""Games that are written as a list of moves: typed, or in PGN, JSON or the forms of Ludii and Six."""

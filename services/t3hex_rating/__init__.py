"""The rating service: ratings, their history and the leaderboards."""

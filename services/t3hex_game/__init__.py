"""The game service: referees every game, and is the only writer of the logs."""

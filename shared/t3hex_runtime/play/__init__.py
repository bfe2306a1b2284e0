"""The route from a client's stream to each game's home replica, and back."""

"""The bot service: makes Zen's moves, through the same call as a person, and analyses for players."""

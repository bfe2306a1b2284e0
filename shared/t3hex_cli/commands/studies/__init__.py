"""The commands that analyse, export and audit games, and that run engines."""

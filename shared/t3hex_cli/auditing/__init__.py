"""The two audits as commands: of given games, and of a whole server."""

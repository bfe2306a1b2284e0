"""The gateway: one address for every public service."""

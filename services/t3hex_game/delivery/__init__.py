"""Sends committed events to watchers and to the Redis streams."""

"""The keys that seal logs and derive dice."""

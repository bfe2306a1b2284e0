"""Runs the whole stack on one machine: PostgreSQL, Redis and the services, as child processes."""

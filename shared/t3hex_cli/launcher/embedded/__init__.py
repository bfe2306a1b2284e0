"""The embedded PostgreSQL, Redis and Caddy."""

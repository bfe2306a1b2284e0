"""The logs in PostgreSQL, and the cache of them."""

"""PostgreSQL connection pools and schema migrations."""

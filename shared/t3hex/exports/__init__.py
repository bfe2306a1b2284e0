"""The JSON-lines files that leave the server: logs, public keys, receipts and signed statements."""

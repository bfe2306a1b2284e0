"""An outsider's audit of a whole server, from its public ledger."""

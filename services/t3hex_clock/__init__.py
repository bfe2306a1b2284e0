"""The clock service: keeps every deadline, and claims a timeout when one passes."""

"""The web port: the public API by the Connect protocol, and the page."""
